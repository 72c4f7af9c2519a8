package capture

import (
	"bytes"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	// ScreenRows is the height of the terminal by which absolute cursor moves are read.
	ScreenRows = 50

	heldRows  = 128      // how far up the cursor can go
	maxRow    = 16 << 10 // a longer line is passed on in pieces, and only the last can be redrawn
	maxColumn = 1000     // bounds the spaces that one cursor move can add
)

// A screen is as much of a terminal as it takes to know the last state of each
// line. It has no width, and each character takes one column.
type screen struct {
	emit func(line []byte, number int) // takes each row that can no longer change

	tokens      tokenizer
	rows        [heldRows]row // a ring, in which the rows from first to last are in use
	first, last int
	newlines    int  // in the raw output so far
	cleared     bool // the whole screen has been erased before

	// The cursor is in row y, before the byte at offset, or pad columns past the row's end.
	y, offset, pad int
	savedY, savedX int
}

type row struct {
	text   []byte
	number int // the line of the raw output that last wrote to it
}

func (s *screen) write(b []byte) { s.tokens.write(b, s) }

// flush passes on all rows.
func (s *screen) flush() {
	s.tokens.flush(s)
	for s.last > s.y && len(s.row(s.last).text) == 0 {
		s.last--
	}
	s.releaseAbove(s.last)
	r := s.row(s.last)
	if s.last > s.y {
		r.text = append(r.text, '\n')
	}
	s.emit(r.text, r.number)
}

func (s *screen) row(y int) *row { return &s.rows[uint(y)%heldRows] }

// releaseAbove passes on the rows above y.
func (s *screen) releaseAbove(y int) {
	for ; s.first < y; s.first++ {
		r := s.row(s.first)
		r.text = append(r.text, '\n')
		s.emit(r.text, r.number)
	}
}

func (s *screen) text(b []byte) {
	r := s.row(s.y)
	r.number = s.newlines + 1
	for ; s.pad > 0; s.pad-- {
		r.text = append(r.text, ' ')
		s.offset++
	}
	if s.offset == len(r.text) {
		r.text = append(r.text, b...)
	} else {
		covered, _ := skipColumns(r.text[s.offset:], columns(b))
		r.text = slices.Replace(r.text, s.offset, s.offset+covered, b...)
	}
	s.offset += len(b)
	if len(r.text) > maxRow {
		s.releaseAbove(s.y)
		s.emit(r.text, r.number)
		r.text, s.offset = nil, 0
	}
}

func (s *screen) control(c byte) {
	switch c {
	case '\n':
		s.newlines++
		s.moveTo(s.y+1, 0)
	case '\r':
		s.offset, s.pad = 0, 0
	case '\b':
		s.moveTo(s.y, s.column()-1)
	}
}

func (s *screen) column() int { return columns(s.row(s.y).text[:s.offset]) + s.pad }

func (s *screen) moveTo(y, x int) {
	for s.last < y {
		s.last++
		s.releaseAbove(s.last - heldRows + 1)
		r := s.row(s.last)
		r.text = r.text[:0]
	}
	s.y = max(y, s.first)
	s.offset, s.pad = skipColumns(s.row(s.y).text, max(x, 0))
	s.pad = min(s.pad, maxColumn)
}

func (s *screen) sequence(seq []byte) {
	switch final := seq[len(seq)-1]; {
	case seq[0] == '[' && final != 'm':
		s.controlSequence(final, bytes.TrimSuffix(seq[1:], []byte{final}))
	case len(seq) > 1:
	case final == '7':
		s.controlSequence('s', nil)
	case final == '8':
		s.controlSequence('u', nil)
	case final == 'M':
		s.controlSequence('A', nil)
	case final == 'c':
		s.clear()
	}
}

// controlSequence applies the cursor moves and erasures of ECMA-48, and ignores the rest.
func (s *screen) controlSequence(final byte, parameters []byte) {
	if len(parameters) > 0 && parameters[0] > ';' { // a private sequence
		return
	}
	firstText, secondText, _ := bytes.Cut(parameters, []byte{';'})
	mode := parameter(firstText)
	n := max(mode, 1)
	top := max(s.first, s.last-ScreenRows+1)
	bottom := top + ScreenRows - 1
	switch final {
	case 'A':
		s.moveTo(s.y-n, s.column())
	case 'B':
		s.moveTo(min(s.y+n, bottom), s.column())
	case 'C':
		s.moveTo(s.y, s.column()+n)
	case 'D':
		s.moveTo(s.y, s.column()-n)
	case 'E':
		s.moveTo(min(s.y+n, bottom), 0)
	case 'F':
		s.moveTo(s.y-n, 0)
	case 'G':
		s.moveTo(s.y, n-1)
	case 'H', 'f':
		s.moveTo(min(top+n-1, bottom), parameter(secondText)-1)
	case 'd':
		s.moveTo(min(top+n-1, bottom), s.column())
	case 's':
		s.savedY, s.savedX = s.y, s.column()
	case 'u':
		s.moveTo(s.savedY, s.savedX)
	case 'J':
		s.eraseInDisplay(mode)
	case 'K':
		s.eraseInLine(mode)
	case 'P':
		s.replaceColumns(n, 0)
	case 'X':
		s.replaceColumns(n, n)
	case '@':
		s.replaceColumns(0, n)
	}
}

func parameter(digits []byte) int {
	n, _ := strconv.Atoi(string(digits))
	return min(n, maxColumn)
}

// The parameters of an erasure.
const (
	eraseToEnd = iota
	eraseToStart
	eraseAll
)

func (s *screen) eraseInLine(mode int) {
	r, x := s.row(s.y), s.column()
	switch mode {
	case eraseToEnd:
		r.text = r.text[:s.offset]
	case eraseToStart:
		s.moveTo(s.y, 0)
		s.replaceColumns(x+1, x+1)
	case eraseAll:
		r.text = r.text[:0]
	}
	s.moveTo(s.y, x)
}

func (s *screen) eraseInDisplay(mode int) {
	switch mode {
	case eraseToEnd:
		s.eraseInLine(eraseToEnd)
		s.last = s.y
	case eraseAll:
		s.clear()
	}
}

// clear starts an empty screen. What came before the first clearing is kept, as
// in a terminal's scrollback; what came between two is a frame that was redrawn.
func (s *screen) clear() {
	if !s.cleared {
		if len(s.row(s.last).text) > 0 {
			s.moveTo(s.last+1, 0)
		}
		s.releaseAbove(s.last)
	}
	s.last = max(s.first, s.last-ScreenRows+1)
	s.releaseAbove(s.last)
	s.moveTo(s.last, 0)
	s.eraseInLine(eraseAll)
	s.cleared = true
}

// replaceColumns puts spaces in the place of n columns at the cursor. At the end of a row it only removes.
func (s *screen) replaceColumns(n, spaces int) {
	r := s.row(s.y)
	covered, _ := skipColumns(r.text[s.offset:], n)
	if s.offset+covered == len(r.text) || len(r.text) > maxRow {
		spaces = 0
	}
	r.text = slices.Replace(r.text, s.offset, s.offset+covered, bytes.Repeat([]byte{' '}, spaces)...)
}

// columns counts the first bytes of characters, so that one split between two writes counts once.
func columns(b []byte) (n int) {
	for _, c := range b {
		if utf8.RuneStart(c) {
			n++
		}
	}
	return n
}

// skipColumns returns the length of the first n columns of b, and how many of them b lacks.
func skipColumns(b []byte, n int) (length, missing int) {
	if n == 0 {
		return 0, 0
	}
	for i, c := range b {
		if !utf8.RuneStart(c) {
			continue
		}
		if n == 0 {
			return i, 0
		}
		n--
	}
	return len(b), n
}
