package gitrepo

import (
	"strings"

	"adze/internal/base/textfile"
)

// A setting is one assignment in a config file, such as core.excludesfile = "~/ignore".
type setting struct {
	key   string // section, subsection and name, joined by dots; only the subsection keeps its case
	value string
}

// parseConfig returns the settings of a config file, in order. It passes over what it cannot read.
//
//	[section "subsection"]   # a comment
//	name = a value, "in part quoted", which a backslash at the end of a line continues
func parseConfig(text string) []setting {
	var settings []setting
	section := ""
	text = strings.ReplaceAll(textfile.TrimBOM(text), "\r\n", "\n")
	for {
		text = strings.TrimLeft(text, " \t\r\n")
		switch {
		case text == "":
			return settings
		case text[0] == '[':
			section, text = parseHeader(text[1:])
		case text[0] == '#' || text[0] == ';':
			_, text, _ = strings.Cut(text, "\n")
		default:
			end := indexAnyOrEnd(text, "=\n#;")
			s := setting{section + "." + strings.ToLower(strings.TrimSpace(text[:end])), "true"}
			text = text[end:]
			if rest, assigns := strings.CutPrefix(text, "="); assigns {
				s.value, text = parseValue(rest)
			}
			settings = append(settings, s)
		}
	}
}

func indexAnyOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}

// parseHeader reads a section's header from behind its opening bracket.
func parseHeader(text string) (section, rest string) {
	end := indexAnyOrEnd(text, "\"]\n")
	name := []byte(strings.ToLower(strings.TrimSpace(text[:end])))
	if end < len(text) && text[end] == '"' {
		name = append(name, '.')
		for end++; end < len(text) && text[end] != '"' && text[end] != '\n'; end++ {
			if text[end] == '\\' && end+1 < len(text) {
				end++
			}
			name = append(name, text[end])
		}
	}
	return string(name), strings.TrimPrefix(strings.TrimPrefix(text[end:], `"`), "]")
}

// parseValue reads a value from behind its equals sign.
func parseValue(text string) (value, rest string) {
	var out []byte
	kept, quoted := 0, false // kept is the length of out without the unquoted blanks at its end
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\n' || !quoted && (c == '#' || c == ';'):
			return string(out[:kept]), text[i:]
		case !quoted && (c == ' ' || c == '\t'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			out = appendEscaped(out, text[i])
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	return string(out[:kept]), ""
}

// appendEscaped appends what a backslash and c stand for.
func appendEscaped(out []byte, c byte) []byte {
	if c == '\n' {
		return out
	}
	if i := strings.IndexByte("ntb", c); i >= 0 {
		c = "\n\t\b"[i]
	}
	return append(out, c)
}
