package plain

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"
)

// A brush is the codes that start and end a colour. Painting each line would cost more than making it.
type brush [2]string

type diffColors struct{ header, hunk, removed, added, removedPart, addedPart brush }

func (p printer) brush(s lipgloss.Style) (b brush) {
	b[0], b[1], _ = strings.Cut(p.paint(s, "|"), "|")
	return b
}

func (p printer) diffColors() *diffColors {
	of := p.brush
	removed, added := style().Foreground(red), style().Foreground(green)
	return &diffColors{
		of(style().Bold(true)), of(style().Foreground(cyan)),
		of(removed), of(added), of(removed.Reverse(true)), of(added.Reverse(true)),
	}
}

// paint also keeps a file's control characters from acting on the terminal.
func (b brush) paint(text string) string {
	if text == "" {
		return ""
	}
	return b[0] + strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || !unicode.IsControl(r):
			return r
		case r < ' ':
			return '\u2400' + r // its picture
		}
		return unicode.ReplacementChar
	}, text) + b[1]
}

// write prints one file's diff. Where as many lines are added as removed, the part of each that differs stands out.
func (c *diffColors) write(w io.Writer, diff string) {
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	for inHunks := false; diff != "" && len(lines) > 0; {
		line, done := lines[0], 1
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunks = true
			fmt.Fprintln(w, c.hunk.paint(line))
		case !inHunks:
			fmt.Fprintln(w, c.header.paint(line))
		case strings.HasPrefix(line, "-") || strings.HasPrefix(line, "+"):
			removed := leading(lines, "-")
			done = removed + leading(lines[removed:], "+")
			c.writeChange(w, lines[:removed], lines[removed:done])
		default:
			fmt.Fprintln(w, brush{}.paint(strings.TrimSuffix(line, "\r")))
		}
		lines = lines[done:]
	}
}

func leading(lines []string, sign string) (n int) {
	for n < len(lines) && strings.HasPrefix(lines[n], sign) {
		n++
	}
	return n
}

func (c *diffColors) writeChange(w io.Writer, removed, added []string) {
	side := func(lines, others []string, whole, part brush) {
		for i, line := range lines {
			shown, from, to := strings.TrimSuffix(line, "\r"), 0, 0
			if len(lines) == len(others) {
				if other := strings.TrimSuffix(others[i], "\r"); other[1:] == shown[1:] {
					shown = line // only the ending differs, so it is shown
				} else {
					from, to = differing(shown, other)
				}
			}
			fmt.Fprintln(w, whole.paint(shown[:from])+part.paint(shown[from:to])+whole.paint(shown[to:]))
		}
	}
	side(removed, added, c.removed, c.removedPart)
	side(added, removed, c.added, c.addedPart)
}

// differing returns the whole characters of a line that lie between the start and the end that it shares with other; none if it shares neither.
func differing(line, other string) (from, to int) {
	inside := func(i int) bool { return i < len(line) && line[i]&0xc0 == 0x80 }
	for from = 1; from < min(len(line), len(other)) && line[from] == other[from]; {
		from++
	}
	to = len(line)
	for end := len(other); min(to, end) > from && line[to-1] == other[end-1]; end-- {
		to--
	}
	for from > 1 && inside(from) {
		from--
	}
	for inside(to) {
		to++
	}
	if strings.TrimSpace(line[1:from]+line[to:]) == "" {
		return 0, 0
	}
	return from, to
}
