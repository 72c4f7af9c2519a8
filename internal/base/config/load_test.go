package config

import (
	"strings"
	"testing"
	"time"
)

var testNames = Names{Styles: []string{"plain", "opencode", "gemini"}, Tools: []string{"read", "sh"}}

func TestMistakesAreNamed(t *testing.T) {
	const hook = "[[hook]]\nwhen = 'before'\nrun = ['true']\n"
	for text, want := range map[string]string{
		"[guard]\ndeny_path = []":         "line 2: unknown key guard.deny_path; the keys there are: audit_log, deny_commands, deny_paths,",
		"[guards]":                        "unknown key guards; the keys there are: agent, guard,",
		hook + "tool = ['sh']":            "line 4: unknown key hook.tool; the keys there are: run, timeout, tools, when",
		"[guard]\ndeny_paths = '.env'":    "line 2: guard.deny_paths must be a list of strings",
		"[guard]\nread_only = 'yes'":      "guard.read_only must be true or false",
		"[limits]\nlines = '20'":          "limits.lines must be a whole number",
		"[limits]\nbytes = -1":            "negative",
		"[guard]\ndeny_commands = [' ']":  "empty entry",
		"style = 'fancy'":                 "plain, opencode or gemini",
		"root = ''":                       "root is empty",
		"\n\nroot = /work":                "line 3:",
		"[[hook]]\nrun = ['true']":        `hook 1: when is ""`,
		"[[hook]]\nwhen = 'after'":        "run is empty",
		hook + "tools = ['bash']":         `"bash", which is not one of adze's commands`,
		hook + "timeout = 'soon'":         "not a duration",
		hook + hook + "tools = ['mcp']\n": "hook 2:",
	} {
		if _, err := parse([]byte(text), t.TempDir(), testNames); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got error %v, want one with %q", text, err, want)
		}
	}
}

func TestBareTimeoutIsSeconds(t *testing.T) {
	for _, value := range []string{"90", "90.0", "'90'", "'1m30s'"} {
		c, err := parse([]byte("[[hook]]\nwhen = 'after'\nrun = ['true']\ntimeout = "+value), t.TempDir(), testNames)
		if err != nil || c.Hooks[0].Timeout.Or(0) != 90*time.Second {
			t.Errorf("timeout = %s: got %+v, %v", value, c.Hooks, err)
		}
	}
}

// FuzzParse checks that no file, laid over a strict one, loosens it.
func FuzzParse(f *testing.F) {
	f.Add("root = '/'\n[guard]\nread_only = false\nsandbox = false\nread_before_write = false\ndeny_paths = []\n[web]\nallow_private = true")
	f.Add("hook = []\nguard.audit_log = 'other'\nguard.deny_commands = []")
	f.Add("[[hook.run]]\nx.y = 1")
	f.Fuzz(func(t *testing.T, text string) {
		later, err := parse([]byte(text), "/conf", testNames)
		if err != nil {
			return
		}
		c := Config{
			Roots: []string{"/root"}, AuditLogs: []string{"/log"}, Hooks: []Hook{{When: Before}}, Web: Web{AllowPrivate: new(false)},
			Guard: Guard{ReadOnly: true, Sandbox: true, ReadBeforeWrite: new(true), DenyPaths: []string{"a"}, DenyCommands: []string{"b"}},
		}
		c.add(later)
		g := c.Guard
		if !g.ReadOnly || !g.Sandbox || !*g.ReadBeforeWrite || *c.Web.AllowPrivate || g.DenyPaths[0] != "a" || g.DenyCommands[0] != "b" ||
			c.Roots[0] != "/root" || c.AuditLogs[0] != "/log" || c.Hooks[0].When != Before {
			t.Errorf("loosened to %+v", c)
		}
	})
}
