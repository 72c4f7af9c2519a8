package editor

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"adze/internal/base/fault"
	"adze/internal/base/lookalike"
	"adze/internal/base/workspace"
)

// checkNewName refuses to make a file under a name that a model cannot have meant.
func (c *Change) checkNewName(p workspace.Path) error {
	if !c.guardsModel() {
		return nil
	}
	for path := p.Real; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		name := filepath.Base(path)
		if advice := adviseOn(p.Given, name, path != p.Real); advice != "" {
			return fault.New(fault.Invalid, "%s would make a folder or file named %s, so nothing was changed; %s; if that name is meant, pass --force", p.Given, name, advice)
		}
		if !strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r > 0x7f }) {
			continue
		}
		twin := c.lookalikesIn(filepath.Dir(path))[lookalike.Key(name)]
		if _, err := c.ws.Literal(filepath.Join(filepath.Dir(path), twin)); twin != "" && err == nil {
			return fault.New(fault.Exists, "%s was not made, because %s exists, which is %s; use that name; to have both, pass --force", p.Given, twin, lookalike.Explain(twin))
		}
	}
	return nil
}

// lookalikesIn returns the names in a folder, by how they look.
func (c *Change) lookalikesIn(dir string) map[string]string {
	if c.lookalikes[dir] == nil {
		c.lookalikes[dir] = map[string]string{}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			c.lookalikes[dir][lookalike.Key(entry.Name())] = entry.Name()
		}
	}
	return c.lookalikes[dir]
}

// adviseOn says what to write in place of path, if its part name is a URL's scheme or something that a shell
// would expand. It is "" for any other. Web frameworks name files and folders $slug, so a variable is in capitals,
// or is bracketed and stands first, where only a folder's path makes sense.
func adviseOn(path, name string, isFolder bool) string {
	_, rest, _ := strings.Cut(path, name)
	variable := strings.Trim(name, "${}%()")
	isVariable := strings.HasPrefix(name, "$") || len(name) > 2 && name[0] == '%' && strings.HasSuffix(name, "%")
	isFirst := strings.HasPrefix(strings.TrimPrefix(path, "./"), name)
	isBracketed := strings.HasPrefix(name, "${") || strings.HasPrefix(name, "$(") || name[0] == '`' || isVariable && name[0] == '%'
	switch {
	case startsWithDrive(name) && (isFolder || len(name) > len("C:")):
		return "this system has no drive letters, so give a path of its own"
	case isVariable && variable == "HOME":
		return "variables are not expanded, so write ~" + rest
	case !isFolder:
		return ""
	case strings.EqualFold(name, "file:"):
		if u, err := url.Parse(name + rest); err == nil && (u.Host == "" || u.Host == "localhost") {
			return "give the path " + u.Path + " in place of its URL"
		}
		return "give a path in place of the URL"
	case strings.HasSuffix(name, ":") && strings.HasPrefix(rest, "//"):
		return "give a path in place of the URL"
	case isVariable && variable != "" && variable == strings.ToUpper(variable), isBracketed && isFirst, strings.HasPrefix(name, "$env:"):
		return "variables are not expanded, so write the path out"
	case len(name) > 1 && name[0] == '~' && strings.HasPrefix(path, name):
		return "only ~/ is expanded, so write the path out"
	}
	return ""
}

// startsWithDrive reports whether name is C:, or starts as C:\ does.
func startsWithDrive(name string) bool {
	drive, _, _ := strings.Cut(name, `\`)
	return len(drive) == 2 && drive[1] == ':' && unicode.IsLetter(rune(drive[0]))
}
