package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"adze/internal/base/fault"
)

const opencodePrefix = serverName + "_"

// What OpenCode does with a call.
const (
	allow = "allow"
	ask   = "ask"
	deny  = "deny"
)

func opencodeUserFolder() string { return userPath("XDG_CONFIG_HOME", ".config", "opencode") }

// opencodeConfigs returns the configs that OpenCode merges for a project, the last winning.
func opencodeConfigs(p Place) ([]*document, error) {
	inFolders := func(dirs ...string) (files []string) {
		for _, dir := range dirs {
			files = append(files, filepath.Join(dir, "opencode.json"), filepath.Join(dir, "opencode.jsonc"))
		}
		return files
	}
	files := inFolders(opencodeUserFolder())
	if file := os.Getenv("OPENCODE_CONFIG"); file != "" {
		files = append(files, file)
	}
	if !p.User {
		files = slices.Concat(files, inFolders(p.upward()...), inFolders(filepath.Join(p.Project, ".opencode")))
	}
	if dir := os.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		files = append(files, inFolders(dir)...)
	}
	var configs []*document
	for _, file := range files {
		d, err := readJSON(file)
		if err != nil {
			return nil, err
		}
		configs = append(configs, d)
	}
	inline, err := parseJSON([]byte(os.Getenv("OPENCODE_CONFIG_CONTENT")))
	if err != nil {
		return nil, fault.New(fault.Invalid, "OPENCODE_CONFIG_CONTENT: %w", err)
	}
	return append(configs, inline), nil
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
		d.checkOwnEntry(keys{"mcp", serverName}, "command")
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

// setOpencodePermissions has each tool treated as its built-in counterpart is.
// OpenCode never asks for a server's tool, in plan mode either, unless a rule names it.
func setOpencodePermissions(d *document, configs []*document, s *Server) {
	set := func(scope keys, tools []string, action string) {
		permission := append(slices.Clip(scope), "permission")
		for _, tool := range prefixed(opencodePrefix, tools) {
			rule := append(slices.Clip(permission), tool)
			if d.find(rule) != nil || d.text(permission) != "" { // the user has chosen, for this tool or for all
				continue
			}
			if inherited := cmp.Or(opencodePolicyOf(configs, tool, scope).action, allow); action != "" && action != inherited {
				d.setText(rule, action)
			}
		}
	}
	set(keys{"agent", "plan"}, slices.Concat(s.Editing, s.Running), deny)
	scopes := []keys{nil}
	for _, config := range configs {
		for _, agent := range config.names(keys{"agent"}) {
			scopes = append(scopes, keys{"agent", agent})
		}
	}
	for _, scope := range scopes {
		served := scope == nil || slices.Equal(scope, opencodeDefaultAgent(configs))
		actionFor := func(tool string) string { return opencodePolicyOf(configs, tool, scope).serverAction(tool, served) }
		for _, tool := range s.Reading { // they are named as the built-in ones are, and the rules for read hold for them all
			set(scope, []string{tool}, stricter(actionFor("read"), actionFor(tool)))
		}
		set(scope, s.Editing, actionFor("edit"))
		set(scope, s.Running, actionFor("bash"))
	}
}

// serverAction returns what OpenCode is to do with adze's counterpart of a tool, to which it cannot apply rules for paths or commands.
// served says that the server applies this policy's denials itself.
func (p opencodePolicy) serverAction(tool string, served bool) string {
	strictest := p.action
	for _, rule := range p.rules {
		strictest = stricter(strictest, rule.action)
	}
	switch {
	case !served || strictest == "" || p.deniesAll() || tool == "bash" && p.action == deny:
		return strictest
	case tool == "read" && p.action != ask: // the server hides every path that is not allowed
		return allow
	case tool != "edit" && tool != "bash" && !p.named: // an ask for all tools is not about reading
		return allow
	case strictest == allow:
		return allow
	}
	return ask
}

func strictness(action string) int { return slices.Index([]string{allow, ask, deny}, action) }

func stricter(a, b string) string {
	if strictness(a) > strictness(b) {
		return a
	}
	return b
}
