package editor

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"adze/editor/internal/find"
	"adze/editor/internal/journal"
	"adze/editor/internal/slab"
	"adze/editor/internal/text"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// A Replacement puts New in place of Old. Both are literal, but an LF in Old also
// matches CRLF, and one in New takes the ending of the line where the match starts.
type Replacement struct {
	Old, New string
	All      bool // every occurrence
	Count    int  // exactly this many; 0 is one
	Exact    bool // do not fall back on whole lines that differ in white space at their ends
}

const maxListed = 20 // lines in an error

func (r *Replacement) check() error {
	switch {
	case r.Old == "":
		return fault.New(fault.Invalid, "the old text is empty; give the text to replace, or use insert or write")
	case r.Count < 0:
		return fault.New(fault.Invalid, "the count %d is negative; it is the number of occurrences to replace", r.Count)
	case r.All && r.Count > 0:
		return fault.New(fault.Invalid, "all and count both say how many occurrences to replace; give one of them")
	case r.Old == r.New:
		return ErrSameText
	}
	return nil
}

// Replace makes a replacement in a text file.
func (c *Change) Replace(name string, r Replacement) error {
	if err := r.check(); err != nil {
		return err
	}
	return c.editText(name, func(f *file, body []byte) ([]byte, error) {
		if len(r.Old) > len(textfile.BOM) && strings.HasPrefix(r.Old, textfile.BOM) && !bytes.Contains(body, []byte(textfile.BOM)) {
			r.Old, r.New = r.Old[len(textfile.BOM):], strings.TrimPrefix(r.New, textfile.BOM) // copied with the file's mark
		}
		result, n, err := r.exactly(name, body)
		f.replacements += n
		if n > 0 || err != nil {
			return result, err
		}
		result, line, err := r.loosely(name, body)
		if err == nil {
			f.replacements, f.loose = f.replacements+1, true
			c.notes = append(c.notes, fmt.Sprintf("The old text matched at line %d of %s only with its white space ignored; the new text was re-indented to fit.", line, name))
		}
		return result, err
	})
}

// exactly returns the new text and the number of replacements, which is 0 if Old does not occur.
func (r *Replacement) exactly(name string, body []byte) ([]byte, int, error) {
	matches := find.Exact(body, []byte(r.Old))
	var starts []int
	var found, apart, removed, end int
	for m := range matches {
		found++
		if len(starts) < maxListed {
			starts = append(starts, m.Start)
		}
		if m.Start >= end {
			apart, removed, end = apart+1, removed+m.End-m.Start, m.End
		}
	}
	size := len(body) - removed + apart*len(r.New)
	switch want := cmp.Or(r.Count, 1); {
	case found == 0:
		return nil, 0, nil
	case !r.All && (found != want || apart != want):
		return nil, 0, &AmbiguousError{Path: name, Old: r.Old, Found: found, Want: want, Lines: linesAt(body, starts), Overlap: apart < found}
	case size > MaxSize:
		return nil, 0, journal.TooLarge(name)
	}
	result, endings, new := slab.Make(size+size/64), text.Endings{Body: body}, []byte(r.New)
	end = 0
	for m := range matches {
		if m.Start >= end {
			result, end = text.AppendAs(append(result, body[end:m.Start]...), new, endings.At(m.Start)), m.End
		}
	}
	return append(result, body[end:]...), apart, nil
}

// loosely replaces the one run of whole lines that differs from Old in white space alone, and returns its line.
func (r *Replacement) loosely(name string, body []byte) ([]byte, int, error) {
	matches, found := find.Lines(body, []byte(r.Old), maxListed)
	var starts []int
	for _, m := range matches {
		starts = append(starts, m.Start)
	}
	switch lines := linesAt(body, starts); {
	case found == 0:
		return nil, 0, r.noMatch(name, body, r.likelyCause(body))
	case r.Exact:
		return nil, 0, r.noMatch(name, body, "It differs from the file only in white space at the ends of lines.")
	case found > 1 || r.Count > 1:
		return nil, 0, &AmbiguousError{Path: name, Old: r.Old, Found: found, Want: cmp.Or(r.Count, 1), Lines: lines, Loose: true}
	default:
		m := matches[0]
		new := find.Reindent([]byte(r.New), []byte(r.Old), body[m.Start:m.End])
		if strings.HasSuffix(r.Old, text.LF) && !text.Ended(body[:m.End]) { // the file has no last newline
			new = text.Chomp(new)
		}
		result := append(slab.Make(len(body)+2*len(new)), body[:m.Start]...)
		result = text.AppendAs(result, bytes.ReplaceAll(new, []byte(text.CRLF), []byte(text.LF)), (&text.Endings{Body: body}).At(m.Start))
		return append(result, body[m.End:]...), lines[0], nil
	}
}

func (r *Replacement) noMatch(name string, body []byte, hint string) error {
	return &NoMatchError{Path: name, Old: r.Old, Nearest: text.Nearest(body, []byte(r.Old)), hint: hint}
}

// likelyCause says why Old, which is not in body, may have been taken to be there. It is "" if nothing points to a cause.
func (r *Replacement) likelyCause(body []byte) string {
	occurs := func(s string) bool { return s != "" && s != r.Old && contains(body, s) }
	switch {
	case occurs(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(r.Old)):
		return `It is taken literally, so write real newlines, tabs and quotes in place of \n, \t and \".`
	case occurs(regexp.MustCompile(`(?m)^ *\d+(\| ?|\t|→)`).ReplaceAllString(r.Old, "")):
		return "It holds the line numbers of a listing, which are not in the file; leave them out of both texts."
	case occurs(strings.ReplaceAll(r.Old, text.LF, "\r")):
		return "These lines of the file end in a CR alone, which LF does not match; quote the CRs, or stay within one line."
	case strings.Contains(r.Old, "\uFFFD"):
		return "It holds U+FFFD, which is shown for bytes that are not UTF-8; match the text beside them."
	case contains(bytes.Map(text.Fold, body), strings.Map(text.Fold, r.Old)):
		return "It differs from the file only in characters that look alike: curly quotes, long dashes or no-break spaces. Copy the file's own, or match the text beside them."
	case len(r.New) >= 8 && occurs(r.New):
		return "The new text is already there, so this edit may have been made before."
	}
	return ""
}

func contains(body []byte, s string) bool {
	for range find.Exact(body, []byte(s)) {
		return true
	}
	return false
}

// linesAt returns the lines, counted from 1, of rising offsets.
func linesAt(body []byte, offsets []int) (lines []int) {
	line, counted := 1, 0
	for _, offset := range offsets {
		line, counted = line+bytes.Count(body[counted:offset], []byte(text.LF)), offset
		lines = append(lines, line)
	}
	return lines
}

// Insert puts whole lines after a line of a text file; 0 is its top. The empty line after a last newline counts as the end.
func (c *Change) Insert(name string, line int, lines string) error {
	return c.editText(name, func(_ *file, body []byte) ([]byte, error) {
		if last := bytes.Count(body, []byte(text.LF)) + 1; line < 0 || line > last {
			return nil, &LineError{name, line, text.Split(body).Len()}
		}
		at, passed := 0, 0
		for l := range bytes.Lines(body) {
			passed++
			if passed > line {
				break
			}
			at += len(l)
		}
		added, _ := textfile.Decode([]byte(lines)) // stdin may be a file with a mark of its own
		if len(added) == 0 {
			return body, nil
		}
		ending := (&text.Endings{Body: body}).At(max(at-1, 0))
		result := append(slab.Make(len(body)+2*len(added)+2), body[:at]...)
		if at > 0 && !text.Ended(result) { // the file keeps its lack of a last newline
			return text.AppendAs(append(result, ending...), text.Chomp(added), ending), nil
		}
		result = text.AppendAs(result, added, ending)
		if !text.Ended(added) {
			result = append(result, ending...)
		}
		return append(result, body[at:]...), nil
	})
}

// Rewrite gives a text file what edit makes of its text, which is without a byte-order mark and never UTF-16.
func (c *Change) Rewrite(name string, edit func(text []byte) ([]byte, error)) error {
	return c.editText(name, func(f *file, body []byte) ([]byte, error) {
		f.replacements++
		return edit(body)
	})
}
