// Package plain is the style for people and scripts, who get what ripgrep and git would print.
package plain

import (
	"io"
	"sync"

	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/find"
	"adze/internal/tools/outline"
	"adze/internal/tools/prompt"
	"adze/internal/tools/read"
	"adze/internal/tools/subagent"
	"adze/internal/tools/web"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Style is the style. It cuts nothing unless it is asked to.
var Style = tool.Style{Name: "plain", Profile: tool.Profile{ListDepth: 1}, Render: render}

func render(w *tool.Writer, result tool.Result) bool {
	p := printer{w}
	switch r := result.(type) {
	case *read.Result:
		NewFilePrinter(w).Finish(w, r)
	case *read.ViewResult:
		p.view(r)
	case *find.GlobResult:
		p.glob(r)
	case *find.LsResult:
		p.ls(r)
	case *outline.Result:
		p.outline(r)
	case *edit.Result:
		p.change(r)
	case *web.FetchResult:
		p.fetch(r)
	case *subagent.Result:
		p.agent(r)
	case *prompt.SkillResult:
		p.skill(r)
	default:
		return false
	}
	return true
}

// A printer prints for one kind of output.
type printer struct{ *tool.Writer }

// The terminal's own palette, so that its theme decides what is readable.
const (
	red     = lipgloss.Color("1")
	green   = lipgloss.Color("2")
	blue    = lipgloss.Color("4")
	magenta = lipgloss.Color("5")
	cyan    = lipgloss.Color("6")
)

// renderer has its profile set, so that lipgloss never queries the terminal.
var renderer = sync.OnceValue(func() *lipgloss.Renderer {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetColorProfile(termenv.ANSI)
	r.SetHasDarkBackground(true)
	return r
})

// style returns a blank style that leaves tabs as they are.
func style() lipgloss.Style { return renderer().NewStyle().TabWidth(lipgloss.NoTabConversion) }

// paint colours one line of text, if p has colour.
func (p printer) paint(s lipgloss.Style, text string) string {
	if !p.Color {
		return text
	}
	return s.Render(text)
}
