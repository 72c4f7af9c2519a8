package host

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const opencodePrefix = serverName + "_"

// What OpenCode does with a call.
const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

func opencodeUserFolder() string { return userPath("XDG_CONFIG_HOME", ".config", "opencode") }

// opencodeConfigs returns the files that OpenCode merges for a project, the last winning.
func opencodeConfigs(p Place) ([]*document, error) {
	dirs := []string{opencodeUserFolder()}
	if !p.User {
		dirs = slices.Concat(dirs, p.upward(), []string{filepath.Join(p.Project, ".opencode")})
	}
	var configs []*document
	for _, dir := range dirs {
		for _, name := range []string{"opencode.json", "opencode.jsonc"} {
			d, err := readJSON(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			configs = append(configs, d)
		}
	}
	return configs, nil
}

// opencodeAction returns what the configs do with a tool within a scope, which is the top or one agent, or "" if they are silent.
// Rules that depend on a path or a command count as ask if any is strict, since OpenCode cannot apply them to a server's tool.
func opencodeAction(configs []*document, scope keys, tool string) string {
	action := ""
	for _, d := range configs {
		if d.text(append(slices.Clip(scope), "tools", tool)) == "false" {
			action = deny
		}
		permission := append(slices.Clip(scope), "permission")
		action = cmp.Or(d.text(permission), action)
		for _, name := range d.names(permission) {
			if matched, _ := path.Match(name, tool); !matched {
				continue
			}
			rules := append(slices.Clip(permission), name)
			action = cmp.Or(d.text(rules), action)
			if slices.ContainsFunc(d.names(rules), func(pattern string) bool { return d.text(append(slices.Clip(rules), pattern)) != allow }) {
				action = ask
			}
		}
	}
	return action
}

func opencodeEdits(p Place, s *Server) ([]Edit, error) {
	configs, err := opencodeConfigs(p)
	if err != nil {
		return nil, err
	}
	file := p.pick(filepath.Join(opencodeUserFolder(), "opencode.json"), "opencode.json")
	if _, err := os.Lstat(file + "c"); err == nil {
		file += "c"
	}
	return []Edit{editJSON(file, func(d *document) {
		if s == nil {
			for _, agent := range d.names(keys{"agent"}) {
				d.remove(keys{"agent", agent, "permission"}, startsWith(opencodePrefix))
			}
			d.remove(keys{"permission"}, startsWith(opencodePrefix))
			d.remove(keys{"mcp"}, is(serverName))
			return
		}
		d.setText(keys{"mcp", serverName, "type"}, "local")
		d.setTexts(keys{"mcp", serverName, "command"}, s.Command)
		setOpencodePermissions(d, configs, s)
	})}, nil
}

// setOpencodePermissions has each tool that changes things treated as its built-in counterpart is.
// OpenCode never asks for a server's tool, in plan mode either, unless a rule names it.
func setOpencodePermissions(d *document, configs []*document, s *Server) {
	set := func(scope keys, tools []string, action string) {
		permission := append(slices.Clip(scope), "permission")
		for _, tool := range prefixed(opencodePrefix, tools) {
			rule := append(slices.Clip(permission), tool)
			if d.find(rule) != nil || d.text(permission) != "" { // the user has chosen, for this tool or for all
				continue
			}
			if inherited := cmp.Or(opencodeAction(configs, scope, tool), allow); action != "" && action != inherited {
				d.setText(rule, action)
			}
		}
	}
	switch {
	case readsOnlyListedPaths(configs):
		set(nil, s.Reading, ask)
	case opencodeAction(configs, nil, "read") != deny:
		set(nil, s.Reading, allow)
	}
	set(keys{"agent", "plan"}, slices.Concat(s.Editing, s.Running), deny)
	scopes := []keys{nil}
	for _, config := range configs {
		for _, agent := range config.names(keys{"agent"}) {
			scopes = append(scopes, keys{"agent", agent})
		}
	}
	for _, scope := range scopes {
		set(scope, s.Editing, opencodeAction(configs, scope, "edit"))
		set(scope, s.Running, opencodeAction(configs, scope, "bash"))
	}
}

// readsOnlyListedPaths reports whether OpenCode's own read denies, or asks before, every path that no rule allows.
func readsOnlyListedPaths(configs []*document) bool {
	action := allow
	for _, d := range configs {
		action = cmp.Or(d.text(keys{"permission", "read", "*"}), action)
	}
	return action != allow
}

func opencodeRules(p Place, r *Rules) error {
	configs, err := opencodeConfigs(p)
	if err != nil {
		return err
	}
	r.DenyPaths = append(r.DenyPaths, "", "*.env", "*.env.*", "!*.env.example") // its own read asks before these
	r.NoReading = opencodeAction(configs, nil, "read") == deny
	r.NoEditing, r.NoShell = opencodeAction(configs, nil, "edit") == deny, opencodeAction(configs, nil, "bash") == deny
	for _, d := range configs {
		for _, pattern := range d.names(keys{"permission", "read"}) {
			if pattern != "*" && d.text(keys{"permission", "read", pattern}) != allow {
				r.DenyPaths = append(r.DenyPaths, "", anyDepth(pattern))
			}
		}
		for _, pattern := range d.names(keys{"permission", "edit"}) {
			if pattern != "*" && d.text(keys{"permission", "edit", pattern}) == deny {
				r.DenyPaths = append(r.DenyPaths, "", anyDepth(pattern))
			}
		}
		for _, pattern := range d.names(keys{"permission", "bash"}) {
			if pattern != "*" && d.text(keys{"permission", "bash", pattern}) == deny {
				r.denyCommand(pattern)
			}
		}
	}
	return nil
}

// anyDepth turns a pattern in which * also matches slashes into a rule that denies no less.
func anyDepth(pattern string) string {
	dir, name := path.Split(strings.TrimPrefix(pattern, "./"))
	if strings.HasPrefix(dir, "*") {
		dir = "**/" + strings.TrimPrefix(dir, "*/")
	}
	if dir != "" && strings.HasPrefix(name, "*") {
		dir += "**/"
	}
	return dir + name
}
