package host

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"adze/internal/base/ignore"
)

func geminiUserSettings() string { return userPath("GEMINI_CLI_HOME", "", ".gemini/settings.json") }

const (
	geminiPolicy       = ".gemini/policies/" + serverName + ".toml"
	geminiUserPolicies = "~/.gemini/policies"
)

// geminiEdits trusts a server that only reads. Trust would skip the prompt for any other tool too,
// so beside those, a policy allows the ones that read.
func geminiEdits(p Place, s *Server) ([]Edit, error) {
	user, err := readJSON(geminiUserSettings())
	if err != nil {
		return nil, err
	}
	entry, policyPaths := keys{"mcpServers", serverName}, keys{"policyPaths"}
	needsPolicy := s != nil && len(s.Editing)+len(s.Running) > 0
	listed := geminiPolicy
	if p.User {
		listed = "~/" + geminiPolicy
	}
	settings := editJSON(p.pick(geminiUserSettings(), ".gemini/settings.json"), func(d *document) {
		// Gemini CLI reads the user's folder of policies and no other, or else just the listed paths.
		switch {
		case !needsPolicy && slices.Equal(d.texts(policyPaths), []string{geminiUserPolicies, listed}):
			d.remove(nil, is(policyPaths[0]))
		case !needsPolicy:
			d.remove(policyPaths, is(listed))
		case len(d.texts(policyPaths))+len(user.texts(policyPaths)) > 0:
			d.include(policyPaths, listed)
		case !p.User:
			d.include(policyPaths, geminiUserPolicies, listed)
		}
		if s == nil {
			d.remove(keys{"mcpServers"}, is(serverName))
			return
		}
		setCommand(d, s)
		if needsPolicy {
			d.remove(entry, is("trust"))
		} else {
			d.slot(append(entry, "trust")).Value = hujson.Bool(true)
		}
	})
	policy := Edit{Path: p.pick(userPath("GEMINI_CLI_HOME", "", geminiPolicy), geminiPolicy), Apply: func([]byte) ([]byte, error) {
		if !needsPolicy {
			return nil, nil
		}
		return fmt.Appendf(nil, "# Written by adze setup. These tools only read.\n[[rule]]\nmcpName = %q\ntoolName = %s\ndecision = \"allow\"\npriority = 1\n",
			serverName, arrayTOML(s.Reading)), nil
	}}
	return []Edit{settings, policy}, nil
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
			case "read_file":
				r.NoReading = true
			case "write_file", "replace":
				r.NoEditing = true
			}
		}
	}
	return nil
}
