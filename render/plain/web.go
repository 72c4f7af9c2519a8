package plain

import (
	"fmt"

	"adze/internal/tools/subagent"
	"adze/internal/tools/web"
)

// fetch prints all of a page.
func (p printer) fetch(r *web.FetchResult) {
	r.WritePage(p.Writer)
	if note := r.EmptyNote(); note != "" {
		p.Aside("(" + note + ")")
	}
}

// agent prints a sub-agent's answer alone.
func (p printer) agent(r *subagent.Result) {
	if r.Answer != "" {
		fmt.Fprintln(p, r.Answer)
	}
	if r.ID != "" {
		p.Aside(fmt.Sprintf("(Turns: %d. Tokens: %d in, %d out. To go on: adze agent --resume %s TASK)", r.Turns, r.Usage.Prompt, r.Usage.Completion, r.ID))
	} else if r.Unstored != "" {
		p.Aside("(" + r.UnstoredNote() + ")")
	}
}
