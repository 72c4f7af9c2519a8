package files

import (
	"context"
	"errors"
	"strings"

	"adze/internal/tool"
	"adze/walker"
)

// NamedInNote is how many paths a note names.
const NamedInNote = 5

// A Sample is the first few of some paths.
type Sample struct {
	Paths []string `json:"paths"`
	More  bool     `json:"more,omitempty"`
}

// Add adds a path, if there is room for it.
func (s *Sample) Add(path string) {
	s.More = len(s.Paths) == NamedInNote
	if !s.More {
		s.Paths = append(s.Paths, path)
	}
}

// IgnoredPaths returns the first paths that ignore rules keep from a walk. A guide in opts must be one that gives every name.
func IgnoredPaths(ctx context.Context, env *tool.Env, operands []walker.Operand, opts walker.Options) Sample {
	opts.Ignored = true
	paths, _ := Gather(ctx, env, operands, opts, Gathering[string]{
		Most: NamedInNote + 1,
		NewPick: Picking(func(e *walker.Entry) (string, bool) {
			if !e.Ignored {
				return "", false
			}
			return ShownPath(e), true
		}),
	})
	var sample Sample
	for _, path := range paths {
		sample.Add(path)
	}
	return sample
}

// ShownPath returns e's path as a note gives it: a folder's ends in a slash.
func ShownPath(e *walker.Entry) string {
	if e.Kind == walker.Folder {
		return e.Path() + "/"
	}
	return e.Path()
}

// Troubles are what a walk could not read. The result is complete but for them.
type Troubles struct {
	Errors   []tool.Failure `json:"errors,omitempty"`
	Warnings []string       `json:"warnings,omitempty"` // faults in ignore files
}

// Add notes an error of a walk.
func (t *Troubles) Add(err error) {
	if IsRuleError(err) {
		t.Warnings = append(t.Warnings, err.Error())
	} else {
		t.Errors = append(t.Errors, tool.FailureOf(err))
	}
}

// IsRuleError reports whether err is a fault in an ignore file, which a walk survives.
func IsRuleError(err error) bool { return errors.As(err, new(*walker.RuleError)) }

func (s Sample) String() string {
	var names []string
	for _, path := range s.Paths {
		names = append(names, tool.OneLine(path))
	}
	if s.More {
		return strings.Join(names, ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// IgnoredNotes tells of ignored paths, if there are any.
func IgnoredNotes(w *tool.Writer, s Sample) []string {
	if s.Paths == nil {
		return nil
	}
	return []string{"Ignored paths were skipped: " + s.String() + "." + w.Advise("Use %s to include them.", "no-ignore")}
}

// TroubleNotes tells of the first few errors and warnings.
func (t *Troubles) TroubleNotes() []string {
	var notes []string
	for _, failure := range t.Errors[:min(len(t.Errors), NamedInNote)] {
		notes = append(notes, "Incomplete: "+failure.Message)
	}
	if more := len(t.Errors) - NamedInNote; more > 0 {
		notes = append(notes, tool.Count(more, "more path")+" could not be read.")
	}
	for _, warning := range t.Warnings[:min(len(t.Warnings), NamedInNote)] {
		notes = append(notes, "An ignore rule was not applied: "+warning)
	}
	return notes
}
