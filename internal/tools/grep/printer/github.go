package printer

import (
	"fmt"
	"io"
	"strings"

	"adze/internal/engine/search"
)

// gitHub prints the workflow commands that GitHub Actions shows as annotations.
type gitHub struct{ level string }

func (p gitHub) Line(out []byte, f *File, l *search.Line) []byte {
	found := findingOf(f, l)
	out = fmt.Appendf(out, "::%s file=%s,line=%d,", p.level, commandProperty(found.path), found.line)
	if found.endLine > found.line { // GitHub takes columns only within one line
		out = fmt.Appendf(out, "endLine=%d", found.endLine)
	} else {
		out = fmt.Appendf(out, "col=%d", found.column)
	}
	return fmt.Appendf(out, "::%s\n", commandData(found.text))
}

func (gitHub) End(out []byte, _ *File) []byte { return out }

// GitHubError returns the workflow command that reports err, whose text can then start no other.
func GitHubError(err error) string { return "::error::adze: " + commandData(err.Error()) + "\n" }

func commandData(text string) string {
	text = strings.ReplaceAll(text, "%", "%25")
	text = strings.ReplaceAll(text, "\r", "%0D")
	return strings.ReplaceAll(text, "\n", "%0A")
}

func commandProperty(text string) string {
	text = strings.ReplaceAll(commandData(text), ":", "%3A")
	return strings.ReplaceAll(text, ",", "%2C")
}

// Inert returns a writer for messages, in which no name can start a workflow command.
func Inert(w io.Writer) io.Writer { return inert{w} }

type inert struct{ w io.Writer }

func (i inert) Write(message []byte) (int, error) {
	_, err := strings.NewReplacer("::", `:\:`, "##[", `#\#[`).WriteString(i.w, string(message))
	return len(message), err
}
