package shell

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"adze/internal/base/state"
	"adze/internal/engine/capture"
	"adze/internal/tool"
)

// maxHeldOutput bounds plain output that cannot stream, because it goes into JSON or through a hook.
const maxHeldOutput = 16 << 20

// newCapture returns the place for the output of some commands. maxChars, if not 0, is a further cap.
func newCapture(env *tool.Env, commands, maxChars int) *capture.Call {
	limit := capture.Size{Lines: capture.Unlimited, Bytes: maxHeldOutput, Chars: cmp.Or(maxChars, capture.Unlimited)}
	if env.Agent() {
		caps := env.Limits()
		limit.Lines, limit.Bytes = caps.Lines, min(caps.Bytes, maxHeldOutput)
		if env.Withheld { // after the hooks, the text can only be cut blindly
			const frameBytes = 800 // for the labels and notes of one command
			limit.Bytes -= min(frameBytes*commands, limit.Bytes/4)
		}
	}
	return &capture.Call{Limit: limit, Clean: env.Agent(), Spill: capture.Spill{Create: spillCreator(env, "sh"), MaxBytes: state.MaxSpill}}
}

func spillCreator(env *tool.Env, kind string) func() (*os.File, error) {
	return func() (*os.File, error) { return state.CreateSpill(env.Workspace.SpillName(kind)) }
}

// takeOutput fills in what the commands printed.
func (r *Result) takeOutput(env *tool.Env, captured *capture.Call) {
	r.setTexts(captured.Texts())
	if env.Withheld {
		captured.Close()
	} else {
		r.captured = captured
	}
}

func (r *Result) setTexts(texts []capture.Text) {
	for i, text := range texts[:min(len(texts), len(r.Output))] {
		out := &r.Output[i]
		out.Stdout, out.Stderr, out.Truncated = text.Stdout, text.Stderr, nil
		if cut := text.Cut; cut != nil {
			out.Truncated = &Cut{Bytes: cut.Bytes, File: cut.File, SavedBytes: cut.Saved}
			if cut.Err != nil {
				out.Truncated.Error = cut.Err.Error()
			}
		}
	}
}

// leastBytes of output are shown, whatever the budget.
const leastBytes = 200

// Cut makes room for what the style adds to the output: labels, notes, JSON's escapes.
func (r *Result) Cut(_ context.Context, b *tool.Budget) {
	if captured := r.captured; captured != nil {
		defer captured.Close()
		if !b.Fits() {
			b.Fit(leastBytes, captured.Limit.Bytes, func(n int) {
				captured.Limit.Bytes = n
				r.setTexts(captured.Texts())
			})
		}
	} else if !b.Fits() {
		r.cutText(b)
	}
}

// cutText cuts the text that hooks have left.
func (r *Result) cutText(b *tool.Budget) {
	longest := 0
	for i := range r.Output {
		longest = max(longest, len(r.Output[i].Stdout), len(r.Output[i].Stderr))
	}
	whole := slices.Clone(r.Output)
	keep := func(n int) {
		for i := range whole {
			out := &r.Output[i]
			out.Stdout, out.Stderr = withoutMiddle(whole[i].Stdout, n), withoutMiddle(whole[i].Stderr, n)
		}
	}
	most := b.Fit(leastBytes, longest, keep)
	for i := range r.Output {
		if out := &r.Output[i]; out.Truncated == nil && (out.Stdout != whole[i].Stdout || out.Stderr != whole[i].Stderr) {
			out.Truncated = save(b, whole[i].Stdout+whole[i].Stderr)
		}
	}
	b.Fit(leastBytes, most, keep) // the notes take room too
}

// withoutMiddle returns about n bytes of text, from its two ends.
func withoutMiddle(text string, n int) string {
	if len(text) <= n {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:n/2], ""), strings.ToValidUTF8(text[len(text)-n/2:], "")
	return tool.EndLine(head) + "[... cut ...]\n" + tail
}

func save(b *tool.Budget, text string) *Cut {
	saved := b.Save("sh", func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	size := int64(len(text))
	if saved.SpillError != "" {
		return &Cut{Bytes: size, Error: saved.SpillError}
	}
	return &Cut{Bytes: size, File: saved.SpillFile, SavedBytes: size}
}
