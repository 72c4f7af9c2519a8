package backtrack

// This file runs the instructions that only Perl's syntax needs.

import (
	"bytes"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// perl runs the rarer instructions. It returns the one to go on with, or nil, and the position.
func (m *Machine) perl(in *inst, at int) (next *inst, end int) {
	var holds bool
	switch in.op {
	case opIfEmpty:
		holds = at != m.Slots[in.slot]
	case opIfGroup:
		holds = m.Slots[in.slot] >= 0
	case opAhead:
		holds = in.nextFirst.allows(m.text, at) && (in.shortcut != nil && m.text[at] < utf8.RuneSelf || m.once(in.body, at) >= 0)
	case opBehind:
		holds = m.behind(in, at)
	case opBehindEnd:
		holds = at == m.Slots[in.slot]
	case opAtomic:
		at = m.once(in.body, at)
		holds = at >= 0
	case opResume:
		holds = at == m.origin
	case opGrapheme:
		at, holds = m.grapheme(at)
	}
	if holds {
		return in.next, at
	}
	return in.alt, at
}

// behind tries the body of a look-behind from each place where it may start, the farthest first.
func (m *Machine) behind(in *inst, at int) bool {
	if in.shortcut != nil && at > 0 && m.text[at-1] < utf8.RuneSelf {
		return in.shortcut.Bytes.Has(m.text[at-1])
	}
	start := max(at-in.max, 0)
	if in.min < in.max {
		start = in.class.Bytes.SkipBack(m.text, start, at)
	}
	m.Slots[in.slot] = at
	m.Steps += int64(at-start) / 4
	for ; start <= at-in.min && m.Err == nil; start++ {
		if in.nextFirst.allows(m.text, start) && m.once(in.body, start) >= 0 {
			return true
		}
	}
	return false
}

func (m *Machine) backref(in *inst, at int) (next *inst, end int) {
	start, text := m.Slots[in.slot], m.text
	if start < 0 {
		return nil, 0
	}
	group, rest := text[start:m.Slots[in.slot+1]], text[at:]
	if in.fold == syntax.FoldNone {
		if len(group) > len(rest) || len(group) > 0 && group[0] != rest[0] {
			return nil, 0
		}
		m.Steps += int64(len(group) / (8 * bytesPerStep))
		if !bytes.HasPrefix(rest, group) {
			return nil, 0
		}
		return in.next, at + len(group)
	}
	for len(group) > 0 && len(rest) > 0 {
		m.Steps++
		want, got := 1, 1
		same := charset.Lower(group[0]) == charset.Lower(rest[0])
		if in.fold == syntax.FoldUnicode && group[0]|rest[0] >= utf8.RuneSelf {
			_, want = utf8.DecodeRune(group)
			_, got = utf8.DecodeRune(rest)
			same = want+got > 2 && bytes.EqualFold(group[:want], rest[:got])
		}
		if !same {
			return nil, 0
		}
		group, rest = group[want:], rest[got:]
	}
	if len(group) > 0 {
		return nil, 0
	}
	return in.next, len(text) - len(rest)
}

func (m *Machine) grapheme(at int) (end int, ok bool) {
	rest := m.text[at:]
	if !m.WholeChar && !bytes.HasPrefix(rest, []byte("\r\n")) {
		return at + 1, len(rest) > 0
	}
	cluster, _, _, _ := uniseg.FirstGraphemeCluster(rest, -1)
	m.Steps += int64(len(cluster))
	return at + len(cluster), len(cluster) > 0 && utf8.Valid(cluster)
}
