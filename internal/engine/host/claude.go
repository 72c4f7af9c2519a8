package host

import (
	"path/filepath"
	"strings"
)

const claudePrefix = "mcp__" + serverName + "__"

func claudeUserSettings() string { return userPath("CLAUDE_CONFIG_DIR", ".claude", "settings.json") }

func claudeEdits(p Place, s *Server) ([]Edit, error) {
	servers := editJSON(p.pick(userPath("CLAUDE_CONFIG_DIR", "", ".claude.json"), ".mcp.json"), func(d *document) {
		d.checkOwnEntry(keys{"mcpServers", serverName}, "args")
		if s == nil {
			d.remove(keys{"mcpServers"}, is(serverName))
			return
		}
		d.setText(keys{"mcpServers", serverName, "type"}, "stdio")
		setCommand(d, s)
	})
	settings := editJSON(p.pick(claudeUserSettings(), ".claude/settings.json"), func(d *document) {
		allowed, enabled := keys{"permissions", "allow"}, keys{"enabledMcpjsonServers"}
		if s == nil {
			d.remove(enabled, is(serverName))
			d.remove(allowed, startsWith(claudePrefix))
			return
		}
		d.include(allowed, prefixed(claudePrefix, s.Reading)...)
		if !p.User {
			d.include(enabled, serverName)
		}
	})
	return []Edit{servers, settings}, nil
}

// setCommand writes the entry that Claude Code and Gemini CLI share.
func setCommand(d *document, s *Server) {
	d.setText(keys{"mcpServers", serverName, "command"}, s.Command[0])
	d.setTexts(keys{"mcpServers", serverName, "args"}, s.Command[1:])
}

func claudeRules(p Place, r *Rules) error {
	paths := []string{"/etc/claude-code/managed-settings.json", "/Library/Application Support/ClaudeCode/managed-settings.json", claudeUserSettings()}
	for _, dir := range p.upward() {
		paths = append(paths, filepath.Join(dir, ".claude", "settings.json"), filepath.Join(dir, ".claude", "settings.local.json"))
	}
	for _, path := range paths {
		d, err := readJSON(path)
		if err != nil {
			return err
		}
		project := filepath.Dir(filepath.Dir(path))
		for _, rule := range d.texts(keys{"permissions", "deny"}) {
			r.addClaudeDenial(rule, project)
		}
		for _, rule := range d.texts(keys{"permissions", "ask"}) {
			if strings.HasPrefix(rule, "Read(") { // adze's reads are allowed, so it would not ask
				r.addClaudeDenial(rule, project)
			}
		}
	}
	return nil
}

// addClaudeDenial takes a rule such as Read(./secrets/**), Bash(git push:*) or Edit.
func (r *Rules) addClaudeDenial(rule, project string) {
	name, pattern, _ := strings.Cut(strings.TrimSuffix(rule, ")"), "(")
	whole := pattern == "" || pattern == "*"
	switch name {
	case "Bash":
		r.denyCommand(pattern)
	case "Read":
		r.NoReading = r.NoReading || whole
		r.DenyPaths = append(r.DenyPaths, claudePaths(pattern, project)...)
	case "Edit", "Write", "MultiEdit":
		r.NoEditing = r.NoEditing || whole
		r.ReadOnlyPaths = append(r.ReadOnlyPaths, claudePaths(pattern, project)...)
	case "Grep":
		r.NoGrep = r.NoGrep || whole
	case "Glob":
		r.NoGlob = r.NoGlob || whole
	case "LS":
		r.NoList = r.NoList || whole
	}
}

// claudePaths turns the pattern of a rule into a list of denied paths.
func claudePaths(pattern, project string) []string {
	switch {
	case pattern == "":
		return nil
	case strings.HasPrefix(pattern, "//"): // absolute
		return []string{"", pattern[1:]}
	case strings.HasPrefix(pattern, "/"): // from the folder that the settings are for
		return []string{"", pattern, filepath.ToSlash(project) + pattern}
	}
	return []string{"", strings.TrimPrefix(pattern, "./")}
}
