//go:build unix

package e2e

import (
	"slices"
	"strings"
	"testing"
)

// serveUnder starts a server for a host whose settings file, named from the project or from ~, holds text.
func serveUnder(t *testing.T, host, file, text string) *mcpClient {
	s := newSite(t)
	for _, name := range []string{"lock.json", "secret/key", "src/main.go", "src/a/b/key.txt"} {
		s.put(name, "needle\n")
	}
	s.put(file, text)
	s.env = append(s.env, "OPENCODE_CONFIG=custom.json", "GEMINI_CLI_HOME="+s.dir+"/home")
	return s.connect("--host", host, "--toolset", host, "--root", ".")
}

func (c *mcpClient) refusesWith(tool, args, want string) {
	c.site.t.Helper()
	if text, ok := c.try(tool, args); ok || !strings.Contains(text, want) {
		c.site.t.Errorf("%s %s gave %q, want a refusal with %q", tool, args, text, want)
	}
}

func TestHostHidesWhatItMayNotRead(t *testing.T) {
	for _, c := range []struct{ file, text, hidden, open string }{
		{"opencode.json", `{"agent":{"build":{"permission":{"read":{"secret/*":"deny"}}}}}`, "secret/key", "lock.json"},
		{"opencode.json", `{"default_agent":"a","agent":{"a":{"permission":{"read":{"secret/*":"deny"}}},"b":{"permission":"deny"}}}`, "secret/key", "lock.json"},
		{"opencode.json", `{"permission":{"read":{"src/*/key.txt":"deny","[x":"deny"}}}`, "src/a/b/key.txt", "src/main.go"},
		{"opencode.json", `{"permission":{"read":{"*":"deny","src/*":"allow"}}}`, "lock.json", "src/a/b/key.txt"},
		{"opencode.json", `{"permission":{"read":{"src/*":"deny","*.txt":"allow"}}}`, "src/main.go", "src/a/b/key.txt"},
		{"custom.json", `{"permission":{"read":{"secret/*":"deny"}}}`, "secret/key", "lock.json"},
	} {
		client := serveUnder(t, "opencode", c.file, c.text)
		client.refusesWith("read", `{"file_path":"`+c.hidden+`"}`, "the settings of opencode")
		client.expect("read", `{"file_path":"`+c.open+`"}`, "needle")
		if found := client.expect("grep", `{"pattern":"needle"}`, c.open); strings.Contains(found, c.hidden) {
			t.Errorf("under %s, grep gave %q", c.text, found)
		}
	}
}

func TestHostLetsReadWhatItMayNotEdit(t *testing.T) {
	for _, c := range []struct{ host, file, text string }{
		{"claude", ".claude/settings.json", `{"permissions":{"deny":["Edit(src/**)"]}}`},
		{"claude", ".claude/settings.json", `{"permissions":{"deny":["Write(./src/main.go)"]}}`},
		{"opencode", "opencode.json", `{"permission":{"edit":{"src/main.go":"deny"}}}`},
		{"opencode", "opencode.json", `{"permission":{"edit":{"*":"deny","docs/*":"allow"}}}`},
	} {
		client := serveUnder(t, c.host, c.file, c.text)
		client.expect("grep", `{"pattern":"needle"}`, "src/main.go")
		client.expect("read", `{"file_path":"src/main.go"}`, "needle")
		client.refusesWith("write", `{"file_path":"src/main.go","content":"x"}`, "the settings of "+c.host)
		client.refusesWith("replace_in_files", `{"pattern":"needle","replacement":"x"}`, "the settings of "+c.host)
		client.expect("write", `{"file_path":"docs/new/a.md","content":"x"}`, "")
	}
}

func TestHostWithholdsTheToolsThatItDenies(t *testing.T) {
	const policy = "home/.gemini/policies/mine.toml"
	for _, c := range []struct{ host, file, text, want string }{
		{"claude", ".claude/settings.json", `{"permissions":{"deny":["Grep","Glob","Edit","Bash"]}}`, "read list web_fetch"},
		{"opencode", "opencode.json", `{"permission":{"*":"deny","read":"allow"}}`, "read webfetch"},
		{"opencode", "opencode.json", `{"permission":{"grep":"deny","edit":"deny","bash":{"*":"deny","ls *":"allow"}}}`, "read glob list webfetch"},
		{"opencode", "opencode.json", `{"agent":{"build":{"permission":{"read":"deny","edit":"deny"}}}}`, "bash job webfetch"},
		{"gemini", ".gemini/settings.json", `{"tools":{"core":["read_file","GlobTool","run_shell_command(ls)"]}}`, "read_file glob"},
		{"gemini", policy, "[[rule]]\ntoolName = ['run_shell_command', 'replace', 'grep_search']\ndecision = 'deny'", "read_file glob list_directory"},
	} {
		got := strings.Fields(serveUnder(t, c.host, c.file, c.text).toolNames())
		want := strings.Fields(c.want)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("under %s, the tools are %v", c.text, got)
		}
	}
	client := serveUnder(t, "gemini", policy, "[[rule]]\ncommandPrefix = 'touch'\ndecision = 'deny'\n"+
		"[[rule]]\ntoolName = 'run_shell_command'\ndecision = 'deny'\nmodes = ['plan']")
	client.refusesWith("run_shell_command", `{"command":"touch x"}`, "the settings of gemini")
	client.expect("run_shell_command", `{"command":"echo fine"}`, "fine")
}
