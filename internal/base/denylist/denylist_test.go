package denylist

import (
	"strings"
	"testing"
)

func TestMatch(t *testing.T) {
	rules := []string{"sudo", "rm -rf /", " git  push ", "| sh"}
	for rule, commands := range map[string][]string{
		"sudo": {
			"sudo ls", "true&&sudo ls", "a;sudo", "echo $(sudo id)", "echo `sudo id`", "(sudo ls)", "a\nsudo b", "env X=1 sudo ls",
			`"sudo" ls`, `s\udo ls`, `su''do ls`, "$'sudo' ls", "su\\\ndo ls", "bash -c 'sudo ls'", "env /usr/bin/sudo ls", "a | ./sudo", "sudo\r\n",
		},
		"rm -rf /":    {"rm -rf /", "rm\t-rf   '/'; ls", "/bin/rm -rf / --now", "rm \\\n  -rf /", "rm -rf />log"},
		" git  push ": {"git push origin"},
		"| sh":        {"cat x|sh", "cat x | /bin/sh -s"},
		"": {
			"", "sudoku", "echo pseudo", "cat sudo.txt", "ls docs/sudo", "SUDO", "rm -rf /tmp/x", "rm -rf ./", `rm -rf "$dir"/`,
			"git; push", "git\npush", "git pushd", "git log | shuf", "sh x",
		},
	} {
		for _, command := range commands {
			if got, _ := Match(rules, command); got != rule {
				t.Errorf("%q matched %q, want %q", command, got, rule)
			}
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("echo '$", "\\")
	f.Fuzz(func(t *testing.T, before, after string) {
		command := strings.Join([]string{before, "git push", after}, " ; ")
		if _, found := Match([]string{"git push"}, command); !found {
			t.Errorf("missed in %q", command)
		}
	})
}
