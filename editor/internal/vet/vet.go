// Package vet finds, in a model's new text, what was never meant to be in the file: something
// that read put into its answer, a placeholder for code, or an escape that went wrong.
//
// Ordinary code must pass, so each check wants strong evidence, and none
// objects to a thing that the file or the old text already holds.
//
// Taken as new files, none of the 78,611 text files of Linux and 10,756 of Go is refused. The checks
// were adjusted for five comments in those trees, so other code may fare a little worse. To measure a tree:
//
//	VET_TREE=DIR go test ./editor/internal/vet -bench FalseAlarms -benchtime 1x
package vet

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"

	"adze/editor/internal/text"
)

// CutAt is the number of characters after which read cuts a line.
const CutAt = 2000

// A Finding is what is wrong with a text, and how to mend it.
type Finding struct{ What, Advice string }

// A File is the text that new texts are going into. It looks through that only when
// one of them is suspect, and then once, so that many edits do not each cost a pass.
type File struct {
	body     []byte
	size     func() int // as typed: without CRs, and the white space around it
	lines    func() int
	binary   func() bool
	numbers  func() numbering
	tagged   func() bool            // it has the tags that read puts around a listing
	cutEnds  func() map[string]bool // how each long line ends once it is cut
	suspects func() map[string]bool // the keys of its own lines that would be suspect
}

// NewFile returns a File for the decoded text body, which is empty for a new file.
func NewFile(body []byte) *File {
	f := &File{
		body:    body,
		size:    sync.OnceValue(func() int { return typedSize(body) }),
		lines:   sync.OnceValue(func() int { return text.Count(body) }),
		binary:  sync.OnceValue(func() bool { return text.Binary(body) }),
		numbers: sync.OnceValue(func() numbering { return numberingOf(body) }),
		tagged:  sync.OnceValue(func() bool { return bytes.Contains(body, []byte(openTag)) || bytes.Contains(body, []byte(closeTag)) }),
		cutEnds: sync.OnceValue(func() map[string]bool { return cutEnds(body) }),
	}
	f.suspects = sync.OnceValue(f.ownSuspects)
	return f
}

func typedSize(b []byte) int {
	b = bytes.TrimSpace(b)
	return len(b) - bytes.Count(b, []byte("\r"))
}

// Whole checks a text that is to be all of the file.
func (f *File) Whole(new []byte) *Finding { return f.Part(f.body, new) }

// Part checks a text that is to take the place of old.
func (f *File) Part(old, new []byte) *Finding {
	switch {
	case escapedNewlines(new, old) && typedSize(old) >= f.size() && !escapedNewlines(old, nil):
		return &Finding{`is one line, with \n where its lines should end`, "send real newlines"}
	case text.Binary(new) && !f.binary():
		return &Finding{"holds a NUL byte, which would make the file binary", `if the escape was meant, write its backslash too, as in \\0`}
	case f.isListing(new):
		return &Finding{"holds the line numbers of a listing, which are not in the file", "leave them out"}
	case isFramed(new) && !f.tagged():
		return &Finding{"holds " + openTag + " or " + closeTag + ", which read puts around a file", "leave them out"}
	}
	return f.checkLines(old, new)
}

func (f *File) checkLines(old, new []byte) *Finding {
	evidence := sync.OnceValue(func() doubt { return dispelled(text.Count(old), text.Count(new)) })
	var previous []byte
	for line := range bytes.Lines(new) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		s, ok := f.suspect(line)
		believed := ok && (s.doubt == none || s.doubt <= evidence() && !isSyntax(line, previous, new))
		// Short of the whole file, old may start or end within one of its lines.
		if believed && !f.suspects()[s.key] && (len(old) >= len(f.body) || !bytes.Contains(old, line)) {
			return &Finding{fmt.Sprintf(s.What, line), s.Advice}
		}
		previous = line
	}
	return nil
}

// A suspicion is what may be wrong with a line. Its What has a verb for that line.
type suspicion struct {
	Finding
	key   string // the part of the line that is suspect
	doubt doubt
}

// suspect looks at one line, which is trimmed and not empty.
func (f *File) suspect(line []byte) (suspicion, bool) {
	if isNote(line) {
		return suspicion{Finding{"holds %.80q, which is a note of read and not a part of the file", "leave it out"}, string(line), none}, true
	}
	if f.isCut(line) {
		return suspicion{Finding{"holds a line (%.40q) that was cut short when it was shown", "change a part of that line with an edit, so that the rest of it stays"}, string(line[len(line)-cutEndSize:]), none}, true
	}
	words, doubt := placeholder(line)
	return suspicion{Finding{"holds %.80q in place of code that was left out", "send that code in full, or edit only the parts that change"}, words, doubt}, doubt != innocent
}

func (f *File) ownSuspects() map[string]bool {
	keys := map[string]bool{}
	for line := range bytes.Lines(f.body) {
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			continue
		}
		if s, ok := f.suspect(line); ok {
			keys[s.key] = true
		}
	}
	return keys
}

const cutEndSize = 32 // bytes by which a cut line is known, even if its start was edited

func cutEnds(body []byte) map[string]bool {
	ends := map[string]bool{}
	for line := range bytes.Lines(body) {
		line = text.Chomp(line)
		if len(line) <= CutAt {
			continue
		}
		end := 0
		for n := 0; n < CutAt && end < len(line); n++ {
			_, size := utf8.DecodeRune(line[end:])
			end += size
		}
		if shown := bytes.TrimSpace(line[:end]); end < len(line) && len(shown) >= cutEndSize {
			ends[string(shown[len(shown)-cutEndSize:])] = true
		}
	}
	return ends
}

// isCut reports whether a line ends where one of the file's was cut, and in the dots that mark the cut or at its length.
func (f *File) isCut(line []byte) bool {
	shown, dotted := bytes.CutSuffix(line, []byte("..."))
	shown = bytes.TrimSpace(shown)
	if len(shown) < cutEndSize || !dotted && (len(line) < CutAt || utf8.RuneCount(line) != CutAt) {
		return false
	}
	return f.cutEnds()[string(shown[len(shown)-cutEndSize:])]
}
