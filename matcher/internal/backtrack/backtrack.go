// Package backtrack matches what a finite automaton cannot, such as look-around
// and back-references, by way of regexp2.
package backtrack

import (
	"bytes"
	"errors"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"adze/internal/base/fault"
	"adze/matcher/internal/syntax"
)

// Config says how a tree is matched.
type Config struct {
	Groups   int           // their number, with group 0
	Unicode  bool          // the text is read as characters, not bytes
	Timeout  time.Duration // for one match
	Deadline time.Time     // for all of them; may be zero
}

// maxStack bounds the words that one search may keep for backtracking.
const maxStack = 32 << 20

const headSize = 256

// A Program is a compiled tree. Goroutines may share it.
type Program struct {
	Config
	ascii *regexp2.Regexp // for text within ASCII, where classes are small
	wide  func() (*regexp2.Regexp, error)
}

// Compile prepares root.
func Compile(root *syntax.Node, config Config) (*Program, error) {
	compile := func(ascii bool) (*regexp2.Regexp, error) {
		t := &translator{Config: config, ascii: ascii}
		t.node(root)
		re, err := regexp2.Compile(t.String(), regexp2.OptionMaxBacktrackingStackSize(maxStack))
		if err != nil {
			return nil, fault.New(fault.Invalid, "the backtracking engine cannot run this pattern; simplify it (%w)", err)
		}
		re.MatchTimeout = config.Timeout
		if !config.Deadline.IsZero() {
			re.MatchTimeout = min(config.Timeout, max(time.Until(config.Deadline), 0))
		}
		return re, nil
	}
	ascii, err := compile(true)
	return &Program{config, ascii, sync.OnceValues(func() (*regexp2.Regexp, error) { return compile(false) })}, err
}

// A Searcher is one goroutine's state for a Program.
type Searcher struct {
	*Program
	Slots []int // the bounds of each group in the last match, or -1

	text    []byte // that runes was decoded from
	head    []byte // a copy of its start, which gives away a buffer that was filled anew
	runes   []rune
	offsets []int // of each rune and the end; empty if each is one byte
	isASCII bool
	trail   []track // the matches found in text, in order
}

// A track says from where a search found the match at start.
type track struct{ from, start int }

// NewSearcher returns a Searcher for p.
func NewSearcher(p *Program) *Searcher { return &Searcher{Program: p, Slots: make([]int, 2*p.Groups)} }

// Find fills Slots with the first match from from on. If from is not 0, and buf
// starts where the last call's did, its bytes count as unchanged.
func (s *Searcher) Find(buf []byte, from int) (found bool, err error) {
	if from == 0 || !s.holds(buf) {
		s.decode(buf)
	}
	return s.search(buf, from)
}

// Forget tells s that the text of the last call may have changed.
func (s *Searcher) Forget() { s.text = nil }

func (s *Searcher) holds(buf []byte) bool {
	return len(buf) > 0 && len(buf) <= len(s.text) && &buf[0] == &s.text[0] &&
		bytes.HasPrefix(s.head, buf[:min(len(buf), headSize)])
}

func (s *Searcher) search(buf []byte, from int) (found bool, err error) {
	for i := range s.Slots {
		s.Slots[i] = -1
	}
	if !s.Deadline.IsZero() && time.Now().After(s.Deadline) {
		return false, fault.New(fault.Timeout, "the time for the search is up")
	}
	re := s.ascii
	if !s.isASCII {
		if re, err = s.wide(); err != nil {
			return false, err
		}
	}
	err = re.FindRunesMatches(s.runes[:s.index(len(buf))], s.index(from), func(match regexp2.MatchView) bool {
		s.note(match)
		found = true
		return false
	})
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		return false, fault.New(fault.Timeout, "the pattern backtracked for more than %v on one match; %s", s.Timeout, advice)
	case err != nil:
		return false, fault.New(fault.TooLarge, "the pattern needs too much memory to backtrack; %s", advice)
	case found && (len(s.trail) == 0 || s.trail[len(s.trail)-1].start < s.Slots[0]):
		s.trail = append(s.trail, track{from, s.Slots[0]})
	}
	return found, nil
}

// GroupsOf returns the Slots of the match in buf that starts at start. After
// \K or \G, only the search that first found it is sure to find it again.
func (s *Searcher) GroupsOf(buf []byte, start int) ([]int, error) {
	if !s.holds(buf) {
		s.decode(buf)
	}
	from := 0
	if i, known := slices.BinarySearchFunc(s.trail, start, func(t track, start int) int { return t.start - start }); known {
		from = s.trail[i].from
	} else if i > 0 {
		from = s.trail[i-1].from
	}
	for ; ; from = max(s.Slots[1], s.Slots[0]+1) {
		if found, err := s.search(buf, from); !found || s.Slots[0] >= start {
			return s.Slots, err
		}
	}
}

const advice = "simplify it, or drop its look-around and back-references so that it runs in linear time"

func (s *Searcher) note(match regexp2.MatchView) {
	for group := range s.Groups {
		if start, length, ok := match.GroupRange(group); ok {
			s.Slots[2*group], s.Slots[2*group+1] = s.offset(start), s.offset(start+length)
		}
	}
	if kept, _, ok := match.GroupRange(s.Groups); ok {
		s.Slots[0] = min(max(s.offset(kept), s.Slots[0]), s.Slots[1])
	}
}

func (s *Searcher) decode(buf []byte) {
	s.text, s.runes, s.offsets = buf, slices.Grow(s.runes[:0], len(buf))[:len(buf)], s.offsets[:0]
	s.trail, s.head = s.trail[:0], append(s.head[:0], buf[:min(len(buf), headSize)]...)
	runes, all := s.runes, byte(0)
	for i, c := range buf {
		runes[i], all = rune(c), all|c
	}
	s.isASCII = all < utf8.RuneSelf
	if s.isASCII || !s.Unicode {
		return
	}
	s.runes = s.runes[:0]
	for at := 0; at < len(buf); {
		c, size := utf8.DecodeRune(buf[at:])
		if c == utf8.RuneError && size == 1 {
			c = 0xDC00 + rune(buf[at]) // a surrogate, which no class holds
		}
		s.runes, s.offsets = append(s.runes, c), append(s.offsets, at)
		at += size
	}
	s.offsets = append(s.offsets, len(buf))
}

// index returns the number of the first rune from a byte's offset on.
func (s *Searcher) index(offset int) int {
	if len(s.offsets) > 0 {
		offset, _ = slices.BinarySearch(s.offsets, offset)
	}
	return offset
}

func (s *Searcher) offset(index int) int {
	if len(s.offsets) > 0 {
		return s.offsets[index]
	}
	return index
}
