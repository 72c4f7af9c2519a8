package patch

import (
	"bytes"
	"slices"
	"strings"

	"adze/editor/internal/text"
)

// The envelope:
//
//	*** Begin Patch
//	*** Environment ID: NAME  which may be left out, and means nothing here
//	*** Add File: PATH       then lines that start with +
//	*** Delete File: PATH
//	*** Update File: PATH    then perhaps "*** Move to: PATH", and chunks
//	*** End Patch
//
// A chunk is lines "@@" or "@@ ANCHOR", which a file's first may leave out; lines that
// start with a space, - or +; and perhaps "*** End of File".
const (
	beginMark  = "*** Begin Patch"
	endMark    = "*** End Patch"
	envMark    = "*** Environment ID:"
	addMark    = "*** Add File:"
	deleteMark = "*** Delete File:"
	updateMark = "*** Update File:"
	moveMark   = "*** Move to:"
	eofMark    = "*** End of File"
)

// unpadded returns a marker's line without the white space around it, and the stars with which some models close it.
func unpadded(line []byte) []byte { return bytes.TrimSuffix(bytes.TrimSpace(line), []byte(" ***")) }

func isMark(line []byte, mark string) bool { return string(unpadded(line)) == mark }
func isBegin(line []byte) bool             { return isMark(line, beginMark) }

// mark returns what follows a marker in the current line.
func (s *source) mark(mark string) (string, bool) {
	rest, ok := bytes.CutPrefix(unpadded(s.line(s.at)), []byte(mark))
	if !ok {
		return "", false
	}
	return string(bytes.TrimSpace(rest)), true
}

func (s *source) skipBlank(end int) {
	for s.at < end && blank(s.At(s.at)) {
		s.at++
	}
}

func parseEnvelope(s *source, strip *int) (files []File, err error) {
	for ; s.at < s.Len(); s.at++ {
		if !isBegin(s.At(s.at)) {
			if s.starts(s.at, addMark) || s.starts(s.at, deleteMark) || s.starts(s.at, updateMark) {
				return nil, s.errorf("%s stands outside '%s' and '%s'", s.quoted(), beginMark, endMark)
			}
			if s.starts(s.at, gitMark) || s.isNextFile(s.at) {
				return nil, s.errorf("a unified diff follows an envelope; apply them one at a time")
			}
			continue
		}
		dir, end := s.shellFolder(s.at), s.findEnd()
		if end < 0 {
			s.at = s.Len()
			return nil, s.errCut("the last line, '" + endMark + "', is missing")
		}
		s.at++
		s.skipBlank(end)
		if _, ok := s.mark(envMark); ok {
			s.at++
		}
		for s.skipBlank(end); s.at < end; s.skipBlank(end) {
			f, err := s.section(end)
			if err != nil {
				return nil, err
			}
			f.Commit = len(files) // each section sees the work of those before it
			if strip != nil {
				f.Old, f.New = dropParts(f.Old, *strip), dropParts(f.New, *strip)
			}
			f.Old, f.New = under(dir, f.Old), under(dir, f.New)
			if f.Old == "" || f.New == "" {
				return nil, s.errorf("a file's name is missing, or -p leaves nothing of it")
			}
			files = append(files, f)
		}
	}
	return files, nil
}

// findEnd returns the line that ends this envelope, or -1. An indented marker
// may be a line of context, and counts only where no other follows.
func (s *source) findEnd() int {
	indented := -1
	for i := s.at + 1; i < s.Len() && !s.starts(i, beginMark); i++ {
		if isMark(s.At(i), endMark) {
			if s.starts(i, endMark) {
				return i
			}
			indented = i
		}
	}
	return indented
}

// section reads the part for one file.
func (s *source) section(end int) (File, error) {
	for op, mark := range [...]string{Update: updateMark, Add: addMark, Delete: deleteMark} {
		if name, ok := s.mark(mark); ok {
			f := File{Op: Op(op), Old: name, New: name, Envelope: true}
			s.at++
			return f, s.body(&f, end)
		}
	}
	return File{}, s.errorf("%s is not '%s', '%s' or '%s'", s.quoted(), addMark, updateMark, deleteMark)
}

func (s *source) body(f *File, end int) error {
	switch f.Op {
	case Add:
		return s.addedLines(f, end)
	case Delete:
		return nil
	}
	s.skipBlank(end)
	if to, ok := s.mark(moveMark); ok && s.at < end {
		f.Op, f.New = Move, to
		s.at++
	}
	s.skipNames(end)
	if err := s.chunks(f, end); err != nil {
		return err
	}
	if f.Op == Update && !slices.ContainsFunc(f.Hunks, func(h Hunk) bool { return h.changes() }) {
		return s.errorf("the update of %s has no line that starts with + or -", f.Old)
	}
	return nil
}

// skipNames passes the --- and +++ lines of a unified diff, with which some models name a section's file again.
func (s *source) skipNames(end int) {
	if s.at+2 < end && s.isNextFile(s.at) {
		s.at += 2
	}
}

func (s *source) addedLines(f *File, end int) error {
	s.skipNames(end)
	if s.starts(s.at, "@@") {
		s.at++
	}
	var content []byte
	meant := 0 // bytes, without the blank lines that only part the file from what follows
	for ; s.at < end; s.at++ {
		line := s.At(s.at)
		if _, next := s.mark("*** "); next && line[0] != '+' {
			break
		}
		if line[0] != '+' && (!blank(line) || line[0] == '\t') {
			return s.errorf("each line of the new file %s must start with +, and %s does not", f.New, s.quoted())
		}
		if !empty(line) {
			content = append(content, line[1:]...)
		} else {
			content = append(content, line...)
		}
		if line[0] == '+' {
			meant = len(content)
		}
	}
	if _, ok := s.mark(eofMark); ok {
		s.at++
	}
	f.Hunks = []Hunk{{Lines: []Line{{'+', content[:meant]}}}}
	return nil
}

func (s *source) chunks(f *File, end int) error {
	for s.at < end {
		start := s.at
		s.skipBlank(end)
		if s.at == end {
			break
		}
		if s.starts(s.at, "*** ") || len(f.Hunks) == 0 && s.indentedFileMark() {
			break
		}
		if !s.starts(s.at, "@@") && !empty(s.At(start)) {
			s.at = start // they were context
		}
		h, err := s.chunk(end)
		if err != nil {
			return err
		}
		f.Hunks = append(f.Hunks, h)
	}
	return nil
}

func (s *source) indentedFileMark() bool {
	return slices.ContainsFunc([]string{addMark, deleteMark, updateMark}, func(mark string) bool {
		_, ok := s.mark(mark)
		return ok
	})
}

func (s *source) chunk(end int) (Hunk, error) {
	var h Hunk
	for ; s.at < end && s.starts(s.at, "@@"); s.at++ {
		rest, _ := s.after(s.at, "@@")
		// Some models write a unified header here. Its numbers and its text are guesses, not an anchor.
		if _, _, numbered := parseRanges(rest); !numbered && strings.Trim(rest, "@. \t") != "" {
			h.Anchors = append(h.Anchors, strings.TrimPrefix(rest, " "))
			h.Header = "@@ " + strings.TrimSpace(rest)
		}
	}
	stop := s.at
	for stop < end && !s.starts(stop, "@@") && !s.starts(stop, "*** ") {
		stop++
	}
	for h.Lines = make([]Line, 0, stop-s.at); s.at < stop; s.at++ {
		switch line := s.At(s.at); {
		case line[0] == '\\': // the file keeps its last newline, or its lack of one
		case line[0] == ' ' && s.indentedFileMark() && s.starts(s.at+1, "@@"):
			return h, nil
		case empty(line) || bytes.ContainsAny(line[:1], " +-"):
			h.add(line)
		default:
			return h, s.errorf("%s must start with a space (context), + or -", s.quoted())
		}
	}
	if len(h.Lines) == h.spare {
		return h, s.errorf("a chunk has no lines after its @@; add those that it changes, or leave it out")
	}
	h.AtEnd = s.at < end && isMark(s.At(s.at), eofMark)
	if h.AtEnd {
		s.at++
	}
	return h, nil
}

// ParseOperation reads the body of one section of an envelope, as the Responses API sends it.
func ParseOperation(op Op, name string, diff []byte) (File, error) {
	f := File{Op: op, Old: name, New: name, Envelope: true}
	if op == Delete {
		return f, nil
	}
	s := newSource(diff)
	if bytes.HasSuffix(s.line(0), []byte(text.CRLF)) {
		s.Lines = text.Split(bytes.ReplaceAll(s.Body, []byte(text.CRLF), []byte(text.LF)))
	}
	if err := s.body(&f, s.Len()); err != nil {
		return f, err
	}
	s.skipBlank(s.Len())
	if isMark(s.line(s.at), endMark) {
		s.at++
	}
	s.skipBlank(s.Len())
	if s.at < s.Len() {
		return f, s.errorf("%s cannot stand in the diff of one operation", s.quoted())
	}
	return f, nil
}
