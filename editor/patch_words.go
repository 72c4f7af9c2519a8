package editor

import (
	"errors"
	"fmt"
	"strings"

	"adze/editor/internal/journal"
	"adze/editor/internal/patch"
	"adze/editor/internal/text"
	"adze/internal/base/fault"
)

// hunkError words the failure to apply a part of a patch to the file name.
func hunkError(name string, err error) error {
	m, missed := errors.AsType[*patch.Miss](err)
	switch {
	case errors.Is(err, patch.ErrBinary):
		return errBinary(name)
	case errors.Is(err, patch.ErrTooLarge):
		return journal.TooLarge(name)
	case !missed:
		return fault.New(fault.Invalid, "%s: %w; nothing was changed", name, err)
	}
	e := &HunkError{Path: name, Hunk: m.Number, Old: strings.TrimSuffix(string(m.Wanted()), text.LF), AtEnd: m.Hunk.AtEnd}
	subject := fmt.Sprintf("%s: hunk %d", name, m.Number)
	if m.Number == 0 {
		subject = name + ": the binary patch"
	} else if len(m.Hunk.Header) > len("@@") {
		subject += fmt.Sprintf(" (%.200s)", m.Hunk.Header)
	}
	var reason string
	e.code, reason = e.explain(m)
	e.message = subject + " " + reason
	return e
}

func (e *HunkError) explain(m *patch.Miss) (fault.Code, string) {
	const untouched = ", so nothing was changed"
	switch where := lineList(m.Lines, len(m.Lines)); {
	case m.Why == patch.Applied && m.Lines == nil:
		return fault.Conflict, "is already applied" + untouched
	case m.Why == patch.Applied:
		return fault.Conflict, "is already applied (its result stands at " + where + ")" + untouched + "; leave it out of the patch"
	case m.Why == patch.ManyFits && m.Lines == nil:
		return fault.Ambiguous, "has neither a line number nor context" + untouched + "; add the lines that stand around it"
	case m.Why == patch.ManyFits && m.Part.Envelope:
		return fault.Ambiguous, "fits several places (" + where + ")" + untouched + "; give more context, or after its @@ the line that starts its function"
	case m.Why == patch.CutShort:
		return fault.Invalid, "ends before all of its lines, so the patch may have been cut short, and nothing was changed; send all of it, with its last newline and the right counts"
	case m.Why == patch.NotEmpty:
		return fault.Conflict, "was made for an empty file, and this one is not" + untouched + "; to add lines at the top, give the first line as context"
	case m.Why == patch.OtherNesting:
		e.Nearest = nearest(m.Body, m.Wanted())
		return fault.NoMatch, "does not fit at " + where + untouched + ". " + otherNesting + " " + advice(e.Nearest)
	case m.Why == patch.OtherBlock:
		return fault.NoMatch, "does not fit in the block that its anchor starts, only in a later one (" + where + ")" + untouched + "; read the file again, or if that place is meant, give its own anchor or a line of context"
	case m.Why == patch.UnknownDepth:
		return fault.Ambiguous, "has an anchor that is indented otherwise in the file (" + where + "), which leaves the depth of its lines in doubt" + untouched + "; give that line as context, with its indent"
	case m.Why == patch.ManyFits:
		return fault.Ambiguous, "is not at a stated line, and fits several places (" + where + ")" + untouched + "; give its true line, or more context"
	case m.Why == patch.Overlap:
		return fault.Conflict, "changes " + where + ", as another hunk does" + untouched + "; make one hunk of the two"
	case m.Why == patch.OtherContent:
		return fault.NoMatch, "was made for another content" + untouched + "; make it again from the file as it is now"
	}
	reason := "does not fit"
	if m.Why == patch.NoAnchor {
		e.Anchor, reason = m.Anchor, "has an anchor that is not a line of the file"
	}
	e.From = m.Lines[0] - 1
	if e.AtEnd && e.Anchor == "" {
		reason += " at the end of the file"
	} else if e.From > 0 {
		reason += fmt.Sprintf(" after line %d (chunks go in the file's order, each after its anchor)", e.From)
	}
	e.Nearest = nearest(m.Body, m.Wanted())
	return fault.NoMatch, reason + untouched + ". " + strings.TrimSpace(invisibleCause(m.Body, m.Wanted())+" "+advice(e.Nearest))
}

// fitNotes says which hunks did not go plainly where they said. A run of hunks with one offset gets one note.
func fitNotes(name string, fits []patch.Fit) (notes []string) {
	const most = 10
	for i := 0; i < len(fits); i++ {
		fit, first := fits[i], i
		if fit.Offset != 0 {
			for i+1 < len(fits) && fits[i+1].Offset == fit.Offset && fits[i+1].Number > 1 {
				i++
			}
			if i == first {
				notes = append(notes, fmt.Sprintf("%s: hunk %d was applied at line %d, offset %+d from its stated line.", name, fit.Number, fit.Line+1, fit.Offset))
			} else {
				notes = append(notes, fmt.Sprintf("%s: hunks %d to %d were applied at offset %+d from their stated lines.", name, fit.Number, fits[i].Number, fit.Offset))
			}
		}
		if fit.Others != nil {
			notes = append(notes, fmt.Sprintf("%s: hunk %d was applied at line %d, its first fit; it also fits at %s.", name, fit.Number, fit.Line+1, lineList(fit.Others, len(fit.Others))))
		}
		if fit.Beyond {
			notes = append(notes, fmt.Sprintf("%s: hunk %d was applied at line %d, past the end of the block that its anchor starts.", name, fit.Number, fit.Line+1))
		}
		if fit.Loose {
			notes = append(notes, fmt.Sprintf("%s: hunk %d matched at line %d only with white space or punctuation ignored.", name, fit.Number, fit.Line+1))
		}
	}
	if len(notes) > most {
		notes = append(notes[:most], fmt.Sprintf("%s: %d more notes like these; --dry-run shows where each hunk goes.", name, len(notes)-most))
	}
	return notes
}
