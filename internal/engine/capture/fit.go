package capture

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Unlimited is a count of lines or characters that no output reaches.
const Unlimited = math.MaxInt / 2

// An excerpt is a stream's text, seen from each end. Without a gap, both are all of it.
type excerpt struct {
	head, tail string
	gap        bool
	size       Size
	lines      int // of the whole stream

	problems    *problemIndex // nil for raw output
	linesBefore int           // in the saved file, before the stream's first
}

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(text[:len(text)-1], "\n") + 1
}

func measure(text string) Size {
	return Size{countLines(text), len(text), utf8.RuneCountInString(text)}
}

func (s Size) within(limit Size) bool {
	return s.Lines <= limit.Lines && s.Bytes <= limit.Bytes && s.Chars <= limit.Chars
}

func (s Size) minus(t Size) Size {
	return Size{max(0, s.Lines-t.Lines), max(0, s.Bytes-t.Bytes), max(0, s.Chars-t.Chars)}
}

func (s Size) divided(n int) Size { return Size{s.Lines / n, s.Bytes / n, s.Chars / n} }

// share divides limit evenly, and hands on what a short part does not need. So
// a flood on stdout cannot push out the one line on stderr that explains it.
func share(limit Size, parts []excerpt) []Size {
	shares := make([]Size, len(parts))
	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	for _, field := range []func(*Size) *int{
		func(s *Size) *int { return &s.Lines },
		func(s *Size) *int { return &s.Bytes },
		func(s *Size) *int { return &s.Chars },
	} {
		need := func(i int) int { return *field(&parts[i].size) }
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(need(a), need(b)) })
		left := *field(&limit)
		for served, i := range order {
			allowed := left / (len(order) - served)
			*field(&shares[i]), left = allowed, left-min(need(i), allowed)
		}
	}
	return shares
}

// markerRoom is enough for the longest marker, with a newline on each side.
const markerRoom = 48

// fit returns as much of e as room allows, and whether that leaves something out.
// The line that marks the cut counts against the bytes, but not against the lines.
func (e excerpt) fit(room Size) (text string, cut bool) {
	if !e.gap && e.size.within(room) {
		return e.head, false
	}
	terse := min(room.Bytes, room.Chars) < 4*markerRoom
	reserved := markerRoom
	if terse {
		reserved = len("\n...\n")
	}
	room = room.minus(Size{Bytes: reserved, Chars: reserved})

	// Problems may take a third of the room, and the two ends get what they leave.
	forProblems := room.divided(3)
	head, tail := e.ends(room.minus(forProblems))
	listed := e.problems.choose(e.between(head, tail), forProblems)
	head, tail = e.ends(room.minus(measure(listed.format(e.linesBefore))))
	listed = listed.within(e.between(head, tail))

	marker := "[... cut ...]\n"
	omitted := e.lines - countLines(head) - countLines(tail)
	if terse {
		marker = "...\n"
	} else if omitted > 1 {
		marker = fmt.Sprintf("[... %d lines omitted ...]\n", omitted)
	}
	if head != "" && !strings.HasSuffix(head, "\n") {
		marker = "\n" + marker
	}
	return head + marker + listed.format(e.linesBefore) + tail, true
}

// ends returns the start and the end of e that fit in room together.
func (e excerpt) ends(room Size) (head, tail string) {
	head = prefix(e.head, room.divided(2))
	if !e.gap {
		e.tail = e.tail[len(head):]
	}
	return head, suffix(e.tail, room.minus(measure(head)))
}

// between returns the lines of e that neither head nor tail shows whole.
func (e excerpt) between(head, tail string) lineRange {
	whole := countLines(tail)
	if tail != "" && !strings.HasSuffix(e.tail, "\n"+tail) {
		whole--
	}
	return lineRange{from: strings.Count(head, "\n"), to: e.lines - whole}
}

// prefix returns the start of text that fits in room. It ends with a line, unless that would waste most of the room.
func prefix(text string, room Size) string {
	end, lineEnd := 0, 0
	for lines, chars := 0, 0; end < len(text) && lines < room.Lines && chars < room.Chars; chars++ {
		r, width := utf8.DecodeRuneInString(text[end:])
		if end+width > room.Bytes {
			break
		}
		end += width
		if r == '\n' {
			lines, lineEnd = lines+1, end
		}
	}
	if lineEnd > end/2 {
		return text[:lineEnd]
	}
	return text[:end]
}

// suffix is prefix for the other end.
func suffix(text string, room Size) string {
	start, lineStart := len(text), len(text)
	for lines, chars := 0, 0; start > 0 && lines < room.Lines && chars < room.Chars; chars++ {
		_, width := utf8.DecodeLastRuneInString(text[:start])
		if len(text)-start+width > room.Bytes {
			break
		}
		start -= width
		if start > 0 && text[start-1] == '\n' {
			lines, lineStart = lines+1, start
		}
	}
	if len(text)-lineStart > (len(text)-start)/2 {
		return text[lineStart:]
	}
	return text[start:]
}
