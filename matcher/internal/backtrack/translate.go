package backtrack

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A translator spells a tree in regexp2's syntax, with every class written out,
// so that nothing depends on where .NET's meanings differ from Perl's.
type translator struct {
	strings.Builder
	Config
	ascii bool // the text will hold nothing else
}

func (t *translator) put(parts ...string) {
	for _, part := range parts {
		t.WriteString(part)
	}
}

func (t *translator) group(open string, n *syntax.Node) {
	t.put(open)
	t.node(n)
	t.put(")")
}

func (t *translator) node(n *syntax.Node) {
	switch n.Op {
	case syntax.Literal:
		t.literal(n)
	case syntax.Class:
		t.class(n.Set)
	case syntax.Assert:
		t.look(n.Look)
	case syntax.Repeat:
		t.repeat(n)
	case syntax.Capture:
		t.group("(?<"+strconv.Itoa(n.Index)+">", n.Subs[0])
	case syntax.Concat:
		for _, sub := range n.Subs {
			t.node(sub)
		}
	case syntax.Alternate:
		t.branches("(?:", n.Subs)
	case syntax.LookAround:
		t.group("(?"+pick(n.Behind, "<", "")+pick(n.Negate, "!", "="), n.Subs[0])
	case syntax.Atomic:
		t.group("(?>", n.Subs[0])
	case syntax.Backref:
		t.put(pick(n.Fold == syntax.FoldNone, "(?:", "(?i:"), `\k<`, strconv.Itoa(n.Index), ">)")
	case syntax.Conditional:
		t.put("(?")
		if n.Subs[0].Op == syntax.Backref {
			t.put("(", strconv.Itoa(n.Subs[0].Index), ")")
		} else {
			t.node(n.Subs[0])
		}
		t.branches("", n.Subs[1:])
	case syntax.Keep:
		t.put("(?<", strconv.Itoa(t.Groups), ">)")
	case syntax.Resume:
		t.put(`\G`)
	case syntax.Grapheme:
		t.put(`\X`)
	}
}

func pick(test bool, yes, no string) string {
	if test {
		return yes
	}
	return no
}

func (t *translator) branches(open string, subs []*syntax.Node) {
	for i, sub := range subs {
		t.put(pick(i == 0, open, "|"))
		t.node(sub)
	}
	t.put(")")
}

func (t *translator) repeat(n *syntax.Node) {
	t.group("(?:", n.Subs[0])
	t.put("{", strconv.Itoa(n.Min), ",", pick(n.Max == syntax.Unbounded, "", strconv.Itoa(n.Max)), "}", pick(n.Lazy, "?", ""))
}

func (t *translator) char(c rune) {
	if c < utf8.RuneSelf && !charset.IsWord(byte(c)) {
		fmt.Fprintf(t, `\x%02X`, c)
	} else {
		t.WriteRune(c)
	}
}

func (t *translator) literal(n *syntax.Node) {
	for _, c := range n.Text {
		if t.Unicode || c < utf8.RuneSelf {
			t.class(n.Fold.Cases(c))
			continue
		}
		for _, b := range []byte(string(c)) {
			t.char(rune(b))
		}
	}
}

func (t *translator) class(set charset.Set) {
	if t.ascii {
		set = set.Intersect(charset.Pairs("\x00\x7F"))
	}
	switch set.Len() {
	case 0:
		t.put("(?!)")
	case 1:
		t.char(set[0].Lo)
	default:
		t.put("[")
		for _, r := range set {
			t.char(r.Lo)
			t.put("-")
			t.char(r.Hi)
		}
		t.put("]")
	}
}

func (t *translator) look(look syntax.Look) {
	word := `[\p{L}\p{N}\p{Mn}\p{Pc}]`
	if t.ascii || look&syntax.ASCII != 0 {
		word = `[0-9A-Za-z_]`
	}
	spelling := [...]string{
		syntax.StartText:       `\A`,
		syntax.EndText:         `\z`,
		syntax.StartLine:       `(?m:^)`,
		syntax.EndLine:         `(?m:$)`,
		syntax.StartCRLF:       `(?:(?m:^)|(?<=\r)(?!\n))`,
		syntax.EndCRLF:         `(?:\z|(?=\r)|(?<!\r)(?=\n))`,
		syntax.WordBoundary:    pick(t.ascii, `\b`, `(?:(?<=W)(?!W)|(?<!W)(?=W))`),
		syntax.NotWordBoundary: pick(t.ascii, `\B`, `(?:(?<=W)(?=W)|(?<!W)(?!W))`),
		syntax.WordStart:       `(?<!W)(?=W)`,
		syntax.WordEnd:         `(?<=W)(?!W)`,
		syntax.WordStartHalf:   `(?<!W)`,
		syntax.WordEndHalf:     `(?!W)`,
	}[look&^syntax.ASCII]
	t.put(strings.ReplaceAll(spelling, "W", word))
}
