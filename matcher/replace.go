package matcher

import (
	"slices"
	"strconv"
	"strings"

	"adze/matcher/internal/charset"
)

// A template is a replacement, taken apart.
type template struct {
	source string
	parts  []templatePart
}

// A templatePart is some text, and then a group unless name is empty.
type templatePart struct {
	text, name string
	group      int // -1 if there is no such group
}

func (p *Pattern) parseTemplate(source string) template {
	t := template{source: source}
	for rest := source; rest != ""; {
		text, after, found := strings.Cut(rest, "$")
		part := templatePart{text: text, group: -1}
		part.name, rest = cutName(after)
		switch {
		case part.name != "":
			part.group = p.group(part.name)
		case found:
			part.text, rest = text+"$", strings.TrimPrefix(after, "$")
		}
		t.parts = append(t.parts, part)
	}
	return t
}

// Replace appends template to dst, with $1, $name and ${name} replaced by the
// groups of a match that Find returned for buf, and $$ by a dollar sign.
func (m *Matcher) Replace(dst, buf []byte, start, end int, template string) []byte {
	if template != m.template.source {
		m.template = m.p.parseTemplate(template)
	}
	var slots []int
	for i := range m.template.parts {
		part := &m.template.parts[i]
		dst = append(dst, part.text...)
		switch group := part.group; {
		case group == 0:
			dst = append(dst, buf[start:end]...)
		case group > 0:
			if slots == nil {
				slots = m.findGroups(buf, start, end)
			}
			if slots[2*group] >= 0 {
				dst = append(dst, buf[slots[2*group]:slots[2*group+1]]...)
			}
		}
	}
	return dst
}

// UnknownGroup returns the first name in a template that is not one of p's
// groups, and which Replace would therefore leave out; or "" if there is none.
func (p *Pattern) UnknownGroup(template string) string {
	for _, part := range p.parseTemplate(template).parts {
		if part.name != "" && part.group < 0 {
			return part.name
		}
	}
	return ""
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
