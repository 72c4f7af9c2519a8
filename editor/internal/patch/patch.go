// Package patch reads unified diffs, git diffs and Codex's envelope, and applies
// their hunks to a text. It touches no file.
package patch

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"adze/editor/internal/text"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// An Op is what a patch does to one file.
type Op int

// The operations. All but Delete may change the content too.
const (
	Update Op = iota
	Add
	Delete
	Move
	Copy
)

// Git's modes.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	modeSubmodule  = 0o160000
)

// A File is the part of a patch that deals with one file.
type File struct {
	Op       Op
	Old, New string // both are set; an Update may offer two names for its one file
	Prefixed string // the name with its a/ or b/, where that may be a folder's name
	// Tops are the first folders of a plain diff's two names, which may only stand for the
	// trees that were compared. Paired says that the names differ in them, and agree after them.
	Tops   [2]string
	Paired bool
	Git    bool // it has git's header, whose names start at the top of the repository

	Commit int // counts the commits of a series. Within one, Old names a file as it was before it.

	OldMode, NewMode int    // 0 if not given
	OldID, NewID     string // the start of git's names for the contents

	Envelope bool
	Hunks    []Hunk
	Binary   *Binary
	Uncopy   bool // a Copy in reverse: New is to be deleted, if the hunks turn it into Old

	suspectEnd suspectEnd
	fromDiff   bool // its dated headers came by a file or a pipe, so diff wrote it, which counts right and ends each line
}

// A Hunk is a run of context, removed and added lines.
type Hunk struct {
	Lines              []Line
	Header             string // for messages
	Numbered           bool
	OldStart, NewStart int // the first line of each side, from 0

	Anchors []string // lines that come before it, in order
	AtEnd   bool

	spare int // blank lines at its end, which may only have parted it from what follows

	// It ends the input with as many lines missing on both sides. Unless the file
	// ends there too, which shows the counts to be wrong, the rest was cut off.
	shortOfCounts bool
}

// A Line is one line of a hunk.
type Line struct {
	Sign byte   // ' ', '-' or '+'
	Text []byte // with its ending, unless it is a file's last line and has none; all the lines of a new file may be one Text
}

// side returns the lines before the change (sign '-') or after it (sign '+').
func (h *Hunk) side(sign byte) [][]byte {
	lines := make([][]byte, 0, h.height(sign))
	for _, l := range h.Lines {
		if l.Sign == ' ' || l.Sign == sign {
			lines = append(lines, l.Text)
		}
	}
	return lines
}

// height returns the number of lines of a side.
func (h *Hunk) height(sign byte) (n int) {
	for _, l := range h.Lines {
		if l.Sign == ' ' || l.Sign == sign {
			n++
		}
	}
	return n
}

func (h *Hunk) has(sign byte) bool {
	return slices.ContainsFunc(h.Lines, func(l Line) bool { return l.Sign == sign })
}

func (h *Hunk) changes() bool { return h.has('+') || h.has('-') }

// add appends a line as a patch spells it. An empty one is context that lost its space.
func (h *Hunk) add(line []byte) {
	h.spare++
	if !blank(line) {
		h.spare = 0
	}
	if empty(line) {
		h.Lines = append(h.Lines, Line{' ', line})
	} else {
		h.Lines = append(h.Lines, Line{line[0], line[1:]})
	}
}

// Options say how to read a patch.
type Options struct {
	Strip   *int // leading parts to drop from names; nil drops a/ and b/
	Reverse bool
	Stream  bool // it comes from a file or a pipe, which unlike a JSON string may stop anywhere
}

// A Patch is what an input asks for.
type Patch struct {
	Files []File
	// Omitted are the lines in which diff -r names a difference and leaves it out, such as "Only in v2: new".
	Omitted []string
}

// Parse finds the patch in input, whatever text stands around it.
func Parse(input []byte, opts Options) (Patch, error) {
	s := newSource(input)
	p := Patch{Omitted: s.omitted()}
	var err error
	if p.Files, err = s.parse(opts); err != nil && p.Omitted != nil && s.findStart() < 0 {
		err = fault.New(fault.Invalid, "the diff holds no change that can be carried out, only lines such as %q; make it again with diff -ruN", p.Omitted[0])
	}
	return p, err
}

func (s *source) omitted() (lines []string) {
	for i := range s.Len() {
		if !s.inHunk(i) && s.isOmission(i) {
			lines = append(lines, string(text.Chomp(s.At(i))))
		}
	}
	return lines
}

func (s *source) isOmission(i int) bool {
	holds := func(part string) bool { return bytes.Contains(s.line(i), []byte(part)) }
	return s.starts(i, "Only in ") && holds(": ") || s.starts(i, "File ") && holds(" while file ") || s.starts(i, "Symbolic links ") && holds(" differ")
}

func (s *source) parse(opts Options) (files []File, err error) {
	switch first := s.findStart(); {
	case blank(s.Body):
		return nil, fault.New(fault.Invalid, "the patch is empty")
	case first < 0 && bytes.Contains(s.Body, []byte("\x1b[")):
		return nil, fault.New(fault.Invalid, "no patch was found in the input, which holds a terminal's colours; make the diff again with --color=never")
	case first < 0:
		return nil, fault.New(fault.Invalid, "no patch was found in the input; give a unified diff, whose files start with '--- ' and '+++ ' lines, or an envelope that starts with '%s'", beginMark)
	case !isBegin(s.At(first)):
		files, err = parseUnified(s.cleaned(first), s.shellFolder(first), opts)
	case opts.Reverse:
		return nil, fault.New(fault.Invalid, "an envelope cannot be applied in reverse, since it does not hold what it deletes; use undo")
	default:
		files, err = parseEnvelope(s.cleaned(first), opts.Strip)
	}
	if err == nil && len(files) == 0 {
		err = fault.New(fault.Invalid, "the patch is empty: it changes no file")
	}
	if err == nil && opts.Reverse {
		err = reverse(files)
	}
	return files, err
}

func reverse(files []File) error {
	slices.Reverse(files)
	for i := range files {
		f := &files[i]
		switch f.Op {
		case Add:
			f.Op = Delete
		case Delete:
			f.Op = Add
		case Move:
			f.Old, f.New = f.New, f.Old
		case Copy:
			f.Uncopy = true
		case Update:
			if f.Git { // two names may turn out to be a move
				f.Old, f.New = f.New, f.Old
			}
		}
		f.OldMode, f.NewMode, f.OldID, f.NewID = f.NewMode, f.OldMode, f.NewID, f.OldID
		if f.Binary != nil {
			f.Binary = f.Binary.reverse
			if f.Binary == nil {
				return fault.New(fault.Invalid, "the binary patch for %s has no reverse part; make it again with git diff --binary", f.New)
			}
		}
		for j := range f.Hunks {
			f.Hunks[j].reverse()
		}
	}
	return nil
}

func (h *Hunk) reverse() {
	h.OldStart, h.NewStart = h.NewStart, h.OldStart
	for i, l := range h.Lines {
		if l.Sign != ' ' {
			h.Lines[i].Sign = opposite(l.Sign)
		}
	}
}

func opposite(sign byte) byte { return '+' + '-' - sign }

// A source is the lines of a patch, and a place in them.
type source struct {
	text.Lines
	at           int
	unterminated bool // the last line had no newline
}

func newSource(input []byte) *source {
	body, _ := textfile.Decode(input)
	if !bytes.Contains(body, []byte(text.LF)) { // no patch is one line, so CRs end its lines
		body = bytes.ReplaceAll(body, []byte("\r"), []byte(text.LF))
	}
	unterminated := len(body) > 0 && !text.Ended(body)
	if unterminated {
		body = text.AppendAs(slices.Clip(body), []byte(text.LF), (&text.Endings{Body: body}).At(len(body)))
	}
	return &source{Lines: text.Split(body), unterminated: unterminated}
}

// line returns line i, or nothing past the end.
func (s *source) line(i int) []byte {
	if i >= s.Len() {
		return nil
	}
	return s.At(i)
}

func (s *source) starts(i int, prefix string) bool { return bytes.HasPrefix(s.line(i), []byte(prefix)) }

// after returns what follows prefix in line i, without the line's ending.
func (s *source) after(i int, prefix string) (string, bool) {
	if !s.starts(i, prefix) {
		return "", false
	}
	return string(text.Chomp(s.line(i))[len(prefix):]), true
}

func (s *source) errorf(format string, args ...any) error {
	return fault.New(fault.Invalid, "line %d of the patch: %s; nothing was changed", min(s.at+1, s.Len()), fmt.Sprintf(format, args...))
}

func (s *source) errCut(what string) error {
	return s.errorf("%s, so the patch may have been cut short; send all of it", what)
}

// quoted returns the current line for a message.
func (s *source) quoted() string { return fmt.Sprintf("%.80q", text.Chomp(s.line(s.at))) }

func empty(line []byte) bool { return len(text.Chomp(line)) == 0 }

func blank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

func indentOf(line []byte) []byte { return line[:len(line)-len(bytes.TrimLeft(line, " \t"))] }

// findStart returns the first line of the patch proper, or -1. An indented diff
// counts only if there is no other, since a commit's message may quote one.
func (s *source) findStart() int {
	indented := -1
	for i := range s.Len() {
		line := s.At(i)
		indent := string(indentOf(line))
		header := s.starts(i, indent+gitMark) || s.starts(i, indent+"--- ") && s.starts(i+1, indent+"+++ ") || isStub(line)
		switch {
		case !header && !isBegin(line):
		case indent == "":
			return i
		case indented < 0:
			indented = i
		}
	}
	return indented
}

// shellFolder returns the DIR of a line "cd DIR && apply_patch <<EOF" before line i.
func (s *source) shellFolder(i int) string {
	if i == 0 {
		return ""
	}
	command, isCD := strings.CutPrefix(string(bytes.TrimSpace(s.At(i-1))), "cd ")
	if dir, rest, _ := strings.Cut(command, "&&"); isCD && strings.Contains(rest, "<<") {
		return strings.Trim(strings.TrimSpace(dir), `"'`)
	}
	return ""
}

// under returns name as it is spelled from outside the folder dir.
func under(dir, name string) string {
	if dir == "" || name == "" || path.IsAbs(name) {
		return name
	}
	return dir + "/" + name
}

// cleaned takes off what was done to the patch as a whole, from its first line on:
// an indent, a space at the end of every line, or CRs.
func (s *source) cleaned(first int) *source {
	crlf := bytes.HasSuffix(s.At(first), []byte(text.CRLF))
	indent, pad := indentOf(s.At(first)), []byte(" ")
	for i := first; i < s.Len() && len(indent)+len(pad) > 0 && !s.starts(i, "```"); i++ {
		line := text.Chomp(s.At(i))
		if len(line) > 0 && !bytes.HasPrefix(line, indent) && bytes.ContainsAny(line[:1], "+-@*") {
			indent = nil // only the first line slipped
		}
		if len(line) > 0 && !bytes.HasSuffix(line, pad) {
			pad = nil
		}
	}
	if len(indent)+len(pad) == 0 && !crlf {
		return s
	}
	body := make([]byte, 0, len(s.Body))
	for line := range bytes.Lines(s.Body) {
		bare, ending := text.Chomp(line), line[len(text.Chomp(line)):]
		if crlf {
			ending = []byte(text.LF)
		}
		body = append(append(body, bytes.TrimSuffix(bytes.TrimPrefix(bare, indent), pad)...), ending...)
	}
	return &source{Lines: text.Split(body), unterminated: s.unterminated}
}
