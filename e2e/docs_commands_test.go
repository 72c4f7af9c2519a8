//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const commandsIntro = `# Commands

What ` + "`--help`" + ` prints for each command. The flags under [adze](#adze) go with every command, before or after its name.

<!-- Made from the commands by: UPDATE_SCRIPTS=1 go test -run TestDocsCommands ./e2e -->
`

// TestDocsCommands keeps docs/commands.md true to the help, and runs the help's examples.
func TestDocsCommands(t *testing.T) {
	s := newDemo(t)
	var page strings.Builder
	page.WriteString(commandsIntro)
	list, _ := s.run("man", "--list")
	for path := range strings.SplitSeq(strings.TrimSpace(list), "\n") {
		words := strings.Fields(path)[1:]
		help, _ := s.run(append(words, "--help")...)
		_, examples, found := strings.Cut(help, "\nExamples:\n")
		if !found {
			t.Errorf("%s has no examples", path)
		}
		examples, _, _ = strings.Cut(examples, "\n\n")
		s.checkScript(examples)
		if len(words) > 0 {
			help, _, _ = strings.Cut(help, "\nFlags of every command:")
		}
		fmt.Fprintf(&page, "\n## %s\n\n```text\n%s```\n", path, help)
	}
	if os.Getenv("UPDATE_SCRIPTS") != "" {
		s.must(os.WriteFile(repoPath("docs/commands.md"), []byte(page.String()), 0o644))
	}
	if docPages(t)["docs/commands.md"] != page.String() {
		t.Error("docs/commands.md is behind the help; run: UPDATE_SCRIPTS=1 go test -run TestDocsCommands ./e2e")
	}
}
