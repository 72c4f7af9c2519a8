package editor

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/lookalike"
	"adze/internal/base/workspace"
)

// checkNewName refuses to make a file under a name that a model cannot have meant.
func (c *Change) checkNewName(p workspace.Path) error {
	if !c.guardsModel() {
		return nil
	}
	if meant := meantPath(p.Given); meant != "" {
		first, _, _ := strings.Cut(filepath.ToSlash(p.Given), "/")
		if _, err := c.ws.Stat(first); err != nil {
			return fault.New(fault.Invalid, "%s would make a folder named %s, so nothing was changed; %s; if that folder is meant, pass --force", p.Given, first, meant)
		}
	}
	for path := p.Real; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		name := filepath.Base(path)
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

// meantPath advises on a path that starts with a URL's scheme or a shell's variable. It is "" for any other.
// A small letter after $ starts no variable here, since some web frameworks name folders so.
func meantPath(name string) string {
	first, rest, inFolder := strings.Cut(filepath.ToSlash(name), "/")
	variable := strings.Trim(first, "${}%()")
	switch {
	case !inFolder:
		return ""
	case strings.EqualFold(first, "file:"):
		if u, err := url.Parse(name); err == nil && (u.Host == "" || u.Host == "localhost") {
			return "give the path " + u.Path + " in place of its URL"
		}
		return "give a path in place of the URL"
	case len(first) > len("C:") && strings.HasSuffix(first, ":") && strings.HasPrefix(rest, "/"):
		return "give a path in place of the URL"
	case variable == "HOME" && variable != first:
		return "variables are not expanded, so write ~/" + rest
	case variable != "" && strings.ContainsAny(first[:1], "$%") && (variable == strings.ToUpper(variable) || strings.ContainsAny(first, "{(:")):
		return "variables are not expanded, so write the path out"
	}
	return ""
}
