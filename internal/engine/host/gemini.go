package host

import (
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"adze/internal/base/ignore"
)

const geminiPrefix = "mcp_" + serverName + "_"

func geminiUserSettings() string { return userPath("GEMINI_CLI_HOME", "", ".gemini/settings.json") }

// geminiEdits trusts a server that only reads. Trust would skip the prompt for any other tool too, so beside those, the ones that read are allowed one by one.
func geminiEdits(p Place, s *Server) ([]Edit, error) {
	allowed, entry := keys{"tools", "allowed"}, keys{"mcpServers", serverName}
	onlyReads := s != nil && len(s.Editing)+len(s.Running) == 0
	edit := editJSON(p.pick(geminiUserSettings(), ".gemini/settings.json"), func(d *document) {
		switch {
		case s == nil:
			d.remove(allowed, startsWith(geminiPrefix))
			d.remove(keys{"mcpServers"}, is(serverName))
		case onlyReads:
			setCommand(d, s)
			d.slot(append(entry, "trust")).Value = hujson.Bool(true)
		default:
			setCommand(d, s)
			d.remove(entry, is("trust"))
			d.include(allowed, prefixed(geminiPrefix, s.Reading)...)
		}
	})
	if s == nil || onlyReads || p.User {
		return []Edit{edit}, nil
	}
	user, err := readJSON(geminiUserSettings())
	if err == nil && user.texts(allowed) != nil {
		edit.Note = "In this project, its tools.allowed takes the place of yours. To keep one list, use --user instead."
	}
	return []Edit{edit}, err
}

func geminiRules(p Place, r *Rules) error {
	ignored, err := readSettings(filepath.Join(p.Project, ".geminiignore")) // its own read_file refuses these
	if err != nil {
		return err
	}
	r.DenyPaths = append(r.DenyPaths, "")
	for line := range strings.Lines(string(ignored)) {
		rule := strings.TrimSpace(line)
		if rule != "" && rule[0] != '#' && new(ignore.Set).Add(rule, ignore.Options{Strict: true}) == nil {
			r.DenyPaths = append(r.DenyPaths, rule)
		}
	}
	for _, path := range []string{"/etc/gemini-cli/settings.json", geminiUserSettings(), filepath.Join(p.Project, ".gemini", "settings.json")} {
		d, err := readJSON(path)
		if err != nil {
			return err
		}
		for _, excluded := range d.texts(keys{"tools", "exclude"}) {
			switch name, pattern, _ := strings.Cut(strings.TrimSuffix(excluded, ")"), "("); name {
			case "run_shell_command":
				r.denyCommand(pattern)
			case "write_file", "replace":
				r.NoEditing = true
			}
		}
	}
	return nil
}
