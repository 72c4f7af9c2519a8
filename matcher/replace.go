package matcher

import (
	"slices"
	"strconv"
	"strings"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/nfa"
)

// Replace appends template to dst, with $1, $name and ${name} replaced by the
// groups of a match that Find returned for buf, and $$ by a dollar sign.
func (m *Matcher) Replace(dst, buf []byte, start, end int, template string) []byte {
	var slots []int
	for {
		text, rest, found := strings.Cut(template, "$")
		dst = append(dst, text...)
		if !found {
			return dst
		}
		var name string
		name, template = cutName(rest)
		if name == "" {
			dst, template = append(dst, '$'), strings.TrimPrefix(rest, "$")
			continue
		}
		switch group := m.p.group(name); {
		case group == 0:
			dst = append(dst, buf[start:end]...)
		case group > 0:
			if slots == nil {
				slots = m.groups(buf, start, end)
			}
			if slots[2*group] >= 0 {
				dst = append(dst, buf[slots[2*group]:slots[2*group+1]]...)
			}
		}
	}
}

// UnknownGroup returns the first name in a template that is not one of p's
// groups, and which Replace would therefore leave out; or "" if there is none.
func (p *Pattern) UnknownGroup(template string) string {
	for {
		_, rest, found := strings.Cut(template, "$")
		if !found {
			return ""
		}
		var name string
		name, template = cutName(rest)
		if name == "" {
			template = strings.TrimPrefix(rest, "$")
		} else if p.group(name) < 0 {
			return name
		}
	}
}

// cutName splits off the name, bare or in braces, that starts text. It is empty if there is none.
func cutName(text string) (name, rest string) {
	text, braced := strings.CutPrefix(text, "{")
	n := 0
	for n < len(text) && charset.IsWord(text[n]) {
		n++
	}
	name, rest = text[:n], text[n:]
	if braced {
		rest, braced = strings.CutPrefix(rest, "}")
		if !braced {
			return "", ""
		}
	}
	return name, rest
}

// group returns the number of the group with that name or number, or -1.
func (p *Pattern) group(name string) int {
	if name[0] > '9' {
		return slices.Index(p.groups, name)
	}
	if n, err := strconv.Atoi(name); err == nil && n < len(p.groups) {
		return n
	}
	return -1
}

// groups returns the bounds of each group in a match, or -1 for one that took no part.
func (m *Matcher) groups(buf []byte, start, end int) []int {
	if m.backtracker != nil {
		slots, err := m.backtracker.GroupsOf(buf, start)
		if err != nil {
			m.err = err
		}
		return slots
	}
	if m.captures == nil {
		m.captures, m.slots = nfa.NewVM(m.p.captures()), make([]int, 2*len(m.p.groups))
	}
	m.captures.Groups(buf, start, end, m.slots)
	return m.slots
}
