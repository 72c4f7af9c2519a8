package printer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"adze/internal/base/fault"
)

// A palette holds the escape sequences of a search, byte for byte as ripgrep writes them,
// since editors parse them. All are empty without colour.
type palette struct {
	colored                                  bool
	reset, pathColor, lineColor, columnColor string
	match, highlight                         string // empty where they have no colour
}

const sgrReset = "\x1b[0m"

// escapeBytes counts the bytes that colours and hyperlinks take in text.
func escapeBytes(text []byte) int {
	n := 0
	for {
		_, rest, found := bytes.Cut(text, []byte{'\x1b'})
		if !found {
			return n
		}
		end := "m"
		if bytes.HasPrefix(rest, []byte("]8;;")) {
			end = "\x1b\\"
		}
		_, text, _ = bytes.Cut(rest, []byte(end))
		n += 1 + len(rest) - len(text)
	}
}

func (p *palette) matchOrReset() string { return cmp.Or(p.match, p.reset) }

func (s *settings) setColors(opts *Options) (err error) {
	inks := map[string]*ink{"path": {fg: "magenta"}, "line": {fg: "green"}, "column": {}, "match": {fg: "red", bold: true}, "highlight": {}}
	for _, spec := range s.Colors {
		if !applyColorSpec(inks, strings.Split(strings.ToLower(spec), ":")) {
			return fault.New(fault.Invalid, "%q is not a colour setting; write PART:none, PART:fg:COLOUR, PART:bg:COLOUR or PART:style:STYLE, "+
				"where PART is path, line, column, match or highlight", spec)
		}
	}
	links, err := parseLinkFormat(s.HyperlinkFormat, opts)
	switch s.Color {
	case "always", "ansi":
		s.colored = true
	case "", "auto":
		s.colored = opts.Display.Color
	case "never":
	default:
		return fault.New(fault.Invalid, "--color cannot be %q; use auto, always, ansi or never", s.Color)
	}
	if s.colored {
		s.links, s.reset = links, sgrReset
		s.pathColor, s.lineColor, s.columnColor = inks["path"].sequence(), inks["line"].sequence(), inks["column"].sequence()
		if *inks["match"] != (ink{}) {
			s.match = inks["match"].sequence()
		}
		if *inks["highlight"] != (ink{}) {
			s.highlight = inks["highlight"].sequence()
		}
	}
	return err
}

// An ink is the look of one part of the output.
type ink struct {
	fg, bg                           string
	bold, italic, underline, intense bool
}

func applyColorSpec(inks map[string]*ink, fields []string) bool {
	i := inks[fields[0]]
	switch {
	case i == nil || len(fields) < 2 || len(fields) > 3:
		return false
	case fields[1] == "none":
		*i = ink{}
		return true
	case len(fields) < 3:
		return false
	case fields[1] == "fg":
		i.fg = fields[2]
		return colorCode(i.fg, 3, false) != ""
	case fields[1] == "bg":
		i.bg = fields[2]
		return colorCode(i.bg, 4, false) != ""
	}
	name, off := strings.CutPrefix(fields[2], "no")
	style := map[string]*bool{"bold": &i.bold, "italic": &i.italic, "underline": &i.underline, "intense": &i.intense}[name]
	if style == nil || fields[1] != "style" {
		return false
	}
	*style = !off
	return true
}

func (i *ink) sequence() string {
	sequence := sgrReset
	add := func(on bool, code string) {
		if on {
			sequence += "\x1b[" + code + "m"
		}
	}
	add(i.bold, "1")
	add(i.italic, "3")
	add(i.underline, "4")
	add(i.fg != "", colorCode(i.fg, 3, i.intense))
	add(i.bg != "", colorCode(i.bg, 4, i.intense))
	return sequence
}

// colorCode returns the SGR parameters for a name, a number of the 256 or "R,G,B", or "" if color is none of these.
// layer is 3 for the text and 4 for its background.
func colorCode(color string, layer int, intense bool) string {
	if n := slices.Index([]string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}, color); n >= 0 {
		if intense {
			return fmt.Sprintf("%d8;5;%d", layer, 8+n)
		}
		return strconv.Itoa(10*layer + n)
	}
	var numbers []string
	for part := range strings.SplitSeq(color, ",") {
		base := 10
		if digits, isHex := strings.CutPrefix(part, "0x"); isHex {
			part, base = digits, 16
		}
		n, err := strconv.ParseUint(part, base, 8)
		if err != nil {
			return ""
		}
		numbers = append(numbers, strconv.FormatUint(n, 10))
	}
	switch len(numbers) {
	case 1:
		return fmt.Sprintf("%d8;5;%s", layer, numbers[0])
	case 3:
		return fmt.Sprintf("%d8;2;%s", layer, strings.Join(numbers, ";"))
	}
	return ""
}
