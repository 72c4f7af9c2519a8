package host

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/ignore"
)

// A geminiTool is a built-in tool of Gemini CLI that adze has a counterpart of.
type geminiTool struct {
	names  []string // settings may also use an older name, or that of its class
	denied *bool
}

func (r *Rules) geminiTools() []geminiTool {
	return []geminiTool{
		{[]string{"run_shell_command", "ShellTool"}, &r.NoShell},
		{[]string{"read_file", "ReadFileTool"}, &r.NoReading},
		{[]string{"write_file", "WriteFileTool"}, &r.NoEditing},
		{[]string{"replace", "EditTool"}, &r.NoEditing},
		{[]string{"grep_search", "search_file_content", "GrepTool", "RipGrepTool"}, &r.NoGrep},
		{[]string{"glob", "GlobTool"}, &r.NoGlob},
		{[]string{"list_directory", "LSTool"}, &r.NoList},
	}
}

func (t geminiTool) isNamed(name string) bool { return slices.Contains(t.names, name) }

// denyGeminiTool forbids a tool, or of the shell just the commands that start with prefix.
func (r *Rules) denyGeminiTool(name, prefix string) {
	for _, t := range r.geminiTools() {
		switch {
		case !t.isNamed(name):
		case t.denied == &r.NoShell:
			r.denyCommand(prefix)
		default:
			*t.denied = true
		}
	}
}

func geminiRules(p Place, r *Rules) error {
	if err := r.addGeminiIgnore(p); err != nil {
		return err
	}
	policies := []string{
		"/etc/gemini-cli/policies", "/Library/Application Support/GeminiCli/policies",
		userPath("GEMINI_CLI_HOME", "", ".gemini/policies"), filepath.Join(p.Project, ".gemini", "policies"),
	}
	var core []string
	hasCore := false
	for _, path := range []string{geminiUserSettings(), filepath.Join(p.Project, ".gemini", "settings.json"), "/etc/gemini-cli/settings.json"} {
		d, err := readJSON(path)
		if err != nil {
			return err
		}
		for _, excluded := range d.texts(keys{"tools", "exclude"}) {
			name, prefix, _ := strings.Cut(strings.TrimSuffix(excluded, ")"), "(")
			r.denyGeminiTool(name, prefix)
		}
		if _, ok := as[*hujson.Array](d, keys{"tools", "core"}); ok { // the last file's list counts
			core, hasCore = d.texts(keys{"tools", "core"}), true
		}
		policies = append(policies, d.texts(keys{"policyPaths"})...)
	}
	for _, t := range r.geminiTools() {
		// A shell that is listed for some commands only, as run_shell_command(git), counts as left out.
		if hasCore && !slices.ContainsFunc(core, t.isNamed) {
			*t.denied = true
		}
	}
	for _, path := range policies {
		for _, file := range policyFiles(config.ExpandHome(path)) {
			if err := r.addGeminiPolicy(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// addGeminiIgnore denies the paths that Gemini's own read_file refuses.
func (r *Rules) addGeminiIgnore(p Place) error {
	ignored, err := readSettings(filepath.Join(p.Project, ".geminiignore"))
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
	return nil
}

// policyFiles returns the TOML files of a folder, or the one that path names.
func policyFiles(path string) []string {
	files := []string{path}
	entries, _ := os.ReadDir(path) // Gemini CLI too passes over a folder that it cannot list
	for _, entry := range entries {
		files = append(files, filepath.Join(path, entry.Name()))
	}
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Ext(file) != ".toml" })
}

// A geminiPolicyRule is a [[rule]] of a policy file.
type geminiPolicyRule struct {
	Decision string   `toml:"decision"`
	Server   string   `toml:"mcpName"`
	Modes    []string `toml:"modes"`

	// Each of these is a string or a list of them.
	Tools    any `toml:"toolName"`
	Prefixes any `toml:"commandPrefix"`
}

// addGeminiPolicy takes the denials of a policy file. One that depends on a regular expression forbids the whole tool.
func (r *Rules) addGeminiPolicy(path string) error {
	text, err := readSettings(path)
	if err != nil {
		return err
	}
	var policy struct {
		Rules []geminiPolicyRule `toml:"rule"`
	}
	if err := toml.Unmarshal(text, &policy); err != nil {
		return fault.New(fault.Invalid, "%s: %w", path, err)
	}
	for _, rule := range policy.Rules {
		if rule.Decision != deny || rule.Server != "" || len(rule.Modes) > 0 && !slices.Contains(rule.Modes, "default") {
			continue
		}
		for _, name := range stringsOr(rule.Tools, "run_shell_command") {
			for _, prefix := range stringsOr(rule.Prefixes, "") {
				r.denyGeminiTool(name, prefix)
			}
		}
	}
	return nil
}

// stringsOr returns a string or a list of them as a list, which is of just absent if there is no value.
func stringsOr(value any, absent string) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, stringsOr(item, absent)...)
		}
		return items
	}
	return []string{absent}
}
