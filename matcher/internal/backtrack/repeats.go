package backtrack

// This file runs the repeats of one class. Each function returns the
// instruction to go on with, or nil, and where the repeat ends.

import (
	"unicode/utf8"

	"adze/internal/base/simd"
)

func (m *Machine) greedy(in *inst, at int) (next *inst, end int) {
	// Most runs are a short word, which is not worth a call.
	const short = 12
	class, near := in.class, m.text[:min(at+min(short, in.max), len(m.text))]
	for end = at; uint(end) < uint(len(near)) && class.Single[near[end]]; {
		end++
	}
	count := end - at
	if in.body != nil {
		end, count = m.guardedSpan(in, at, in.max)
	} else if end == len(near) || near[end] >= utf8.RuneSelf {
		var more int
		end, more = class.Span(m.text, end, in.max-count)
		count += more
	}
	m.Steps += int64(1 + uint(count)/bytesPerStep)
	if in.leading && m.covered == notReached {
		m.covered = end
	}
	fits := count >= in.min && in.nextFirst.allows(m.text, end)
	if in.possessive || count <= in.min {
		if fits {
			return in.next, end
		}
		return nil, 0
	}
	floor := at + in.min
	if count != end-at {
		floor, _ = in.class.Span(m.text, at, in.min)
	}
	if !fits {
		return m.shorten(in, floor, end)
	}
	m.push(in, end, floor)
	return in.next, end
}

// guardedSpan passes up to most members of a repeat, and counts them. It stops where the repeat's body matches.
func (m *Machine) guardedSpan(in *inst, at, most int) (end, count int) {
	for {
		end, safe := in.shortcut.Span(m.text, at, most-count)
		count += safe
		width := in.class.Width(m.text, end)
		if count == most || width == 0 || m.stops(in, end) {
			return end, count
		}
		at, count = end+width, count+1
	}
}

func (m *Machine) stops(in *inst, at int) bool {
	return in.altFirst.allows(m.text, at) && (m.once(in.body, at) >= 0 || m.Err != nil)
}

// shorten gives back members of a greedy repeat, down to floor, until the rest of the pattern may match.
func (m *Machine) shorten(in *inst, floor, from int) (next *inst, end int) {
	if first, ok := m.echoedByte(in); ok {
		end = floor + simd.LastIndexByte(m.text[floor:from], first)
	} else {
		end = in.skip.SkipBack(m.text, floor, from) - 1
	}
	m.Steps += int64(uint(from-end) / bytesPerStep)
	if end < floor {
		return nil, 0
	}
	if end > floor {
		m.push(in, end, floor)
	}
	return in.next, end
}

// echoedByte returns the byte with which the back-reference after a repeat must start, if the repeat can end before it.
func (m *Machine) echoedByte(in *inst) (first byte, ok bool) {
	if in.echo == nil || m.Slots[in.echo.slot] >= m.Slots[in.echo.slot+1] {
		return 0, false
	}
	first = m.text[m.Slots[in.echo.slot]]
	return first, !in.skip.Has(first)
}

func (m *Machine) lazy(in *inst, at int) (next *inst, end int) {
	if in.leading && m.covered == notReached {
		m.covered = coversRun
	}
	var count int
	if in.body == nil {
		end, count = in.class.Span(m.text, at, in.min)
	} else {
		end, count = m.guardedSpan(in, at, in.min)
	}
	m.Steps += int64(1 + uint(count)/bytesPerStep)
	switch {
	case count < in.min:
		return nil, 0
	case !in.nextFirst.allows(m.text, end):
		return m.lengthen(in, end, in.max-count)
	}
	m.push(in, end, in.max-count)
	return in.next, end
}

// lengthen takes from one to most further members of a lazy repeat, until the rest of the pattern may match.
func (m *Machine) lengthen(in *inst, at, most int) (next *inst, end int) {
	for text := m.text; most > 0; {
		width := in.class.Width(text, at)
		if width == 0 || in.body != nil && m.stops(in, at) {
			break
		}
		at, most = at+width, most-1
		end = in.skip.Skip(text, at, at+min(most, len(text)-at))
		m.Steps += int64(1 + uint(end-at)/bytesPerStep)
		at, most = end, most-(end-at)
		if in.nextFirst.allows(text, at) {
			m.push(in, at, most)
			return in.next, at
		}
	}
	return nil, 0
}
