package host

import (
	"fmt"
	"slices"

	"github.com/tailscale/hujson"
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
		d.checkOwnEntry(entry, "args")
		// Gemini CLI reads the user's folder of policies and no other, or else just the listed paths.
		switch {
		case !needsPolicy && slices.Equal(d.texts(policyPaths), []string{geminiUserPolicies, listed}):
			d.remove(policyPaths, func(string) bool { return true })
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
