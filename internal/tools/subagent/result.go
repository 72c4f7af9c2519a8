package subagent

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"adze/internal/engine/agent"
	"adze/internal/tool"
)

// The ways in which a run can end.
const (
	Complete    = "complete"
	Failed      = "error"
	Interrupted = "interrupted"
)

// Result is how a run ended.
type Result struct {
	ID        string        `json:"id,omitempty"`       // if it can be resumed
	Unstored  string        `json:"unstored,omitempty"` // why it cannot, though its type allows it
	Type      string        `json:"type"`
	Outcome   string        `json:"outcome"`
	Turns     int           `json:"turns"`
	Answer    string        `json:"answer"`
	Usage     agent.Usage   `json:"usage"`
	Error     *tool.Failure `json:"error,omitempty"`
	Truncated *tool.Clip    `json:"truncated,omitempty"`
}

// AuditDetail ties the log's line to the stored conversation.
func (r *Result) AuditDetail() string {
	return fmt.Sprintf("agent %s: %s after %d turns", cmp.Or(r.ID, r.Type), r.Outcome, r.Turns)
}

// Cut keeps the start of a long answer, and saves all of it.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	b.Clip("agent", r.Answer, func(text string, clip *tool.Clip) { r.Answer, r.Truncated = text, clip })
}

// WriteText prints the answer for the agent that called, and how to resume.
func (r *Result) WriteText(w *tool.Writer) {
	if r.ID != "" {
		fmt.Fprintf(w, "agent_id: %s\noutcome: %s\ncompleted_turns: %d\n", r.ID, r.Outcome, r.Turns)
	}
	answer := strings.ReplaceAll(strings.TrimSuffix(r.Answer, "\n"), "</agent_result>", "&lt;/agent_result>")
	fmt.Fprintf(w, "<agent_result>\n%s\n</agent_result>\n", answer)
	if r.Error != nil {
		fmt.Fprintf(w, "\n<agent_error>Agent finished with error: %s</agent_error>\n", r.Error.Message)
	}
	r.Truncated.WriteNotes(w)
	if r.Unstored != "" {
		w.Note(r.UnstoredNote())
	}
}

// UnstoredNote tells of a conversation that could not be kept.
func (r *Result) UnstoredNote() string {
	return "The conversation could not be stored, so it cannot be resumed: " + r.Unstored
}
