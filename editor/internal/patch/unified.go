package patch

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"adze/editor/internal/text"
)

// A unified diff is, for each file, git's header or the lines "--- OLD" and
// "+++ NEW" or both, and then hunks: "@@ -LINE,COUNT +LINE,COUNT @@" and lines
// that start with a space, - or +. Any other text between them is passed over.
//
// Counts are believed only where they end the hunk at a place where a hunk can
// end. Otherwise it runs as far as its lines do.
const (
	gitMark = "diff --git "
	noFile  = "/dev/null"
)

type unifiedParser struct {
	*source
	Options
	commit  int
	files   []File
	creates bool            // the part that is being read has no old file
	trees   map[string]bool // first folders that git's headers have shown to stand for the trees that were compared
}

// parseUnified reads a diff whose names start at the folder dir, or "".
func parseUnified(s *source, dir string, opts Options) ([]File, error) {
	p := &unifiedParser{source: s, Options: opts, trees: map[string]bool{}}
	for s.at < s.Len() {
		var err error
		switch {
		case s.starts(s.at, gitMark):
			err = p.gitFile()
		case s.isNamePair(s.at):
			err = p.plainFile()
		case isStub(s.At(s.at)):
			err = s.errStub()
		case s.starts(s.at, "diff --cc "), s.starts(s.at, "diff --combined "), s.starts(s.at, "@@@ "):
			err = s.errorf("the combined diff of a merge cannot be applied; make a diff against one parent")
		case s.starts(s.at, "@@ -"), p.isBareHunk():
			err = s.errorf("the hunk %s follows no '--- ' and '+++ ' lines that name its file", s.quoted())
		case s.starts(s.at, beginMark):
			err = s.errorf("an envelope follows a unified diff; apply them one at a time")
		case s.endsInHeader():
			err = s.errCut("the last line is only the start of a header")
		case s.isCommit(s.at):
			p.commit++
			fallthrough
		default:
			s.at++
		}
		if err != nil {
			return nil, err
		}
	}
	for i := range p.files {
		f := &p.files[i]
		p.dropTrees(f)
		f.Old, f.New, f.Prefixed = under(dir, f.Old), under(dir, f.New), under(dir, f.Prefixed)
	}
	return p.files, nil
}

// isBareHunk reports whether a hunk without numbers starts here. Before a commit's first file, that is only its message.
func (p *unifiedParser) isBareHunk() bool {
	afterFile := len(p.files) > 0 && p.files[len(p.files)-1].Commit == p.commit
	return afterFile && p.starts(p.at, "@@") && p.inHunk(p.at+1)
}

func isStub(line []byte) bool {
	return bytes.HasPrefix(line, []byte("Binary files ")) && bytes.HasSuffix(bytes.TrimSpace(line), []byte(" differ"))
}

func (s *source) errStub() error {
	return s.errorf("%s holds none of the change; make the patch again with git diff --binary", s.quoted())
}

func (s *source) isNamePair(i int) bool { return s.starts(i, "--- ") && s.starts(i+1, "+++ ") }

// isCommit reports whether a mail, or a commit of git log, starts at line i.
func (s *source) isCommit(i int) bool {
	rest, ok := s.after(i, "From ")
	if !ok {
		rest, ok = s.after(i, "commit ")
	}
	return ok && len(rest) >= 40 && strings.Trim(rest[:40], "0123456789abcdef") == ""
}

// plainFile reads a file's part that has no header of git's.
func (p *unifiedParser) plainFile() error {
	old, oldLabel := p.headerName(p.at)
	new, newLabel := p.headerName(p.at + 1)
	old, new = absentOr(old, new), absentOr(new, old)
	f := File{Commit: p.commit, fromDiff: p.Stream && isTimestamp(newLabel)}
	if err := p.setNames(&f, old, new, false); err != nil {
		return err
	}
	p.at += 2
	p.creates = old == noFile || saysAbsent(oldLabel)
	if err := p.hunks(&f); err != nil {
		return err
	}
	// A file can really be dated at the epoch, as in a Nix store; it then has lines on that side.
	lacks := func(sign byte) bool {
		return len(f.Hunks) == 1 && !f.Hunks[0].has(sign) && f.Hunks[0].height(sign) == f.Hunks[0].spare
	}
	switch {
	case len(f.Hunks) == 0 && new != noFile:
		return p.errorf("no hunk that changes a line follows the names of %s; each starts with an @@ line", f.New)
	case old == noFile || saysAbsent(oldLabel) && lacks('-'):
		f.Op, f.Old = Add, f.New
	case new == noFile || saysAbsent(newLabel) && lacks('+'):
		f.Op, f.New = Delete, f.Old
	}
	p.files = append(p.files, f)
	return nil
}

// A span is a side of a hunk's header.
type span struct{ start, count int }

// parseRanges reads the " -1,2 +3,4" that follows a hunk's @@.
func parseRanges(rest string) (old, new span, ok bool) {
	ranges, _, _ := strings.Cut(rest, "@@")
	left, right, _ := strings.Cut(strings.TrimSpace(ranges), " ")
	old, oldOK := parseSpan(left, "-")
	new, newOK := parseSpan(strings.TrimSpace(right), "+")
	return old, new, oldOK && newOK
}

func parseSpan(field, sign string) (span, bool) {
	field, signed := strings.CutPrefix(field, sign)
	first, second, counted := strings.Cut(field, ",")
	if !counted {
		second = "1"
	}
	start, startErr := strconv.ParseUint(first, 10, 31)
	count, countErr := strconv.ParseUint(second, 10, 31)
	if count > 0 && start > 0 { // an empty side names the line before it
		start--
	}
	return span{int(start), int(count)}, signed && startErr == nil && countErr == nil
}

// hunks reads a file's hunks, and the stray text among them.
func (p *unifiedParser) hunks(f *File) error {
	for p.skipBlank(p.Len()); p.starts(p.at, "@@") && !p.starts(p.at, "@@@"); {
		h, counted, err := p.hunk(f)
		if err != nil {
			return err
		}
		last := p.at
		if err := p.skipStray(counted); err != nil {
			return err
		}
		if h.changes() {
			f.Hunks = append(f.Hunks, h)
		} else if !counted && last == p.Len() {
			return p.errCut("the last hunk has no line that starts with + or -")
		}
	}
	return nil
}

func (p *unifiedParser) hunk(f *File) (h Hunk, counted bool, err error) {
	rest, _ := p.after(p.at, "@@")
	old, new, numbered := parseRanges(rest)
	ranges, _, _ := strings.Cut(rest, "@@")
	h = Hunk{Numbered: numbered, OldStart: old.start, NewStart: new.start}
	if numbered {
		h.Header = "@@" + ranges + "@@"
	}
	p.at++
	end := p.at
	if numbered {
		end, counted = p.endByCount(old.count, new.count, f.OldID != "")
	}
	if !counted {
		for end = p.at; p.inHunk(end) && !p.isNextFile(end) && !p.isSignature(end); {
			end++
		}
	}
	if p.creates && !p.Reverse && counted && old == (span{}) && p.starts(p.at, "+") {
		h.Lines = []Line{p.joinAdded(end)}
	}
	for h.Lines = slices.Grow(h.Lines, end-p.at); p.at < end; p.at++ {
		if line := p.At(p.at); line[0] != '\\' {
			h.add(line)
		} else if n := len(h.Lines); n > 0 {
			h.Lines[n-1].Text, h.spare = bytes.TrimSuffix(h.Lines[n-1].Text, []byte(text.LF)), 0
		}
	}
	if counted && !empty(p.At(end-1)) { // a blank line with its space, within the count, is meant
		h.spare = 0
	}
	if numbered && !counted && end == p.Len() {
		if err := p.checkCounts(f, &h, old.count, new.count); err != nil {
			return h, false, err
		}
	}
	if p.unterminated && end == p.Len() && p.starts(end-1, "+") {
		f.suspectEnd = insideAddedLine
	}
	return h, counted, p.checkMarkers(&h)
}

// joinAdded reads a run of added lines of a new file. Nothing looks for those, so one Line holds them all.
func (s *source) joinAdded(end int) Line {
	joined := make([]byte, 0, s.Start(end)-s.Start(s.at)-(end-s.at))
	for ; s.at < end && s.starts(s.at, "+"); s.at++ {
		joined = append(joined, s.At(s.at)[1:]...)
	}
	return Line{'+', joined}
}

// checkMarkers refuses a line without a newline that is not the last of its side.
func (p *unifiedParser) checkMarkers(h *Hunk) error {
	var oldEnded, newEnded bool
	for i, l := range h.Lines {
		if oldEnded && l.Sign != '+' || newEnded && l.Sign != '-' {
			if i < len(h.Lines)-h.spare {
				return p.errorf("the hunk that ends here has lines after its '\\ No newline at end of file'")
			}
			h.Lines, h.spare = h.Lines[:len(h.Lines)-h.spare], 0
			break
		}
		if !text.Ended(l.Text) {
			oldEnded, newEnded = oldEnded || l.Sign != '+', newEnded || l.Sign != '-'
		}
	}
	return nil
}

func (s *source) inHunk(i int) bool {
	line := s.line(i)
	return line != nil && (line[0] == ' ' || line[0] == '+' || line[0] == '-' || line[0] == '\\' || empty(line))
}

func (s *source) isNextFile(i int) bool { return s.isNamePair(i) && s.starts(i+2, "@@") }

// isSignature tells the end of a mail from the removal of a line "- ", by the version or the name that follows.
func (s *source) isSignature(i int) bool {
	return s.starts(i, "--") && isMark(s.line(i), "--") && i+1 < s.Len() && !s.inHunk(i+1) &&
		!s.starts(i+1, "@@") && !s.starts(i+1, "diff ") && !s.starts(i+1, "```")
}

// endByCount returns where the counts end a hunk, and whether it can end there.
func (p *unifiedParser) endByCount(old, new int, byGit bool) (end int, ok bool) {
	for end = p.at; old > 0 || new > 0 || p.starts(end, `\`); end++ {
		if !p.inHunk(end) || !byGit && p.isNextFile(end) && p.namesOneFile(end) {
			return 0, false
		}
		if sign := p.At(end)[0]; sign != '\\' {
			if sign != '+' {
				old--
			}
			if sign != '-' {
				new--
			}
		}
	}
	next := end
	for next < p.Len() && blank(p.At(next)) {
		next++
	}
	return end, old == 0 && new == 0 && (!p.inHunk(next) || p.isNextFile(next) || p.isSignature(next))
}

// namesOneFile tells a file's header from a hunk's last lines that look like one.
func (s *source) namesOneFile(i int) bool {
	old, _ := s.headerName(i)
	new, _ := s.headerName(i + 1)
	return old == new || old == noFile || new == noFile || dropParts(old, 1) == dropParts(new, 1) && dropParts(old, 1) != ""
}

// skipStray passes the text after a hunk. If that holds what looks like more of
// the hunk, a line has lost its sign, and applying the part before it would be wrong.
func (p *unifiedParser) skipStray(counted bool) error {
	stray, parted := p.at, false
	for ; p.at < p.Len() && !p.starts(p.at, "@@"); p.at++ {
		line := p.At(p.at)
		ends := slices.ContainsFunc([]string{"diff ", "Index: ", "```", "~~~", beginMark}, func(start string) bool { return p.starts(p.at, start) })
		if ends || p.isNamePair(p.at) || p.isSignature(p.at) || p.isCommit(p.at) || isStub(line) || p.endsInHeader() {
			break
		}
		parted = parted || blank(line)
		if (line[0] == '+' || line[0] == '-') && (!counted || !parted) {
			p.at = stray
			return p.errorf("%s stands within a hunk, whose lines must start with a space (context), + or -", p.quoted())
		}
	}
	return nil
}
