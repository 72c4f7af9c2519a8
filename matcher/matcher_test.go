package matcher

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"adze/internal/base/fault"
)

// An example gives the lines that a pattern selects, joined by "|", with each match in angle brackets.
type example struct {
	opts                Options
	pattern, text, want string
}

func examples() []example {
	var plain Options
	fold, smart, ascii := Options{Case: CaseInsensitive}, Options{Case: CaseSmart}, Options{NoUnicode: true}
	perl := Options{Engine: EngineBacktrack}
	return []example{
		{plain, `foo|foobar`, "foobar", "<foo>bar"},
		{plain, `b*`, "abc", "<>a<b>c<>"},
		{plain, ``, "é\n\n", "<>\xC3<>\xA9<>|<>"},
		{plain, `^$`, "a\n\nb\n", "<>"},
		{plain, `\Ab|a\z`, "ba\n", "<b><a>"},
		{plain, `a\s+b|a[^z]*c|(?s)a.d`, "a\nb\na\nc\na\nd", ""},
		{plain, `\w+`, "naïve 東京_1 —", "<naïve> <東京_1> —"},
		{plain, `\d\s\d`, "٣\u20034", "<٣\u20034>"},
		{plain, `\bcaf\b`, "café\ncaf—", "<caf>—"},
		{plain, `(?-u:\b)caf(?-u:\b)`, "café", "<caf>é"},
		{plain, `\<in|in\b{end}`, "inn pin pint", "<in>n p<in> pint"},
		{plain, `\b{start-half}-\b{end-half}`, "a- - -b", "a- <-> -b"},
		{plain, `\p{Greek}|\p{sc=Cyrillic}|\p{Emoji_Presentation}`, "aβя😀", "a<β><я><😀>"},
		{plain, `\p{ Upper-case letter }\PL\p{gc!=Lu}`, "A1a", "<A1a>"},
		{plain, `\p{Age=1.1}\p{scx:Hira}`, "aー", "<aー>"},
		{plain, `[a-z&&[^aeiou]]+|[\d--5]|[A-C~~B-D]`, "strap456ABCD", "<str>a<p><4>5<6><A>BC<D>"},
		{plain, `[]a-][[:^alpha:][:upper:]]`, "]1 -A ab", "<]1> <-A> ab"},
		{plain, "(?x) a \\  b # words\n \\d {2}", "a b12", "<a b12>"},
		{plain, `(?U)a+b+?`, "aabb", "<aabb>"},
		{plain, `(?U)a+`, "aa", "<a><a>"},
		{plain, `\x41\u00E9\U0001F600\x{6f}\t\-`, "Aé😀o\t-", "<Aé😀o\t->"},
		{plain, `a{2000}`, strings.Repeat("a", 2001), "<" + strings.Repeat("a", 2000) + ">a"},
		{plain, `a.b`, "a\xFFb", ""},
		{plain, `a(?-u:.)b|(?-u)\xFE`, "a\xFFb\xFE", "<a\xFFb><\xFE>"},
		{plain, `\x{FFFD}`, "\xFF\n\uFFFD", "<\uFFFD>"},
		{plain, `end$`, "end\r\n", ""},
		{plain, `(?R)end$`, "end\r\n", "<end>\r"},
		{Options{CRLF: true}, `e.*$`, "end\r\n", "<end>\r"},
		{Options{CRLF: true, Line: true}, `end`, "end\r\nends\r\n", "<end>\r"},
		{Options{NullData: true}, `a\nb$`, "a\nb\x00a\nbc\x00", "<a\nb>"},
		{Options{NullData: true}, `\Ab`, "a\nb\x00b\x00", "<b>"},
		{fold, `kiss`, "\u212Aiſs KISS", "<\u212Aiſs> <KISS>"},
		{fold, `σß[é]`, "ςẞÉ", "<ςẞÉ>"},
		{fold, `(?-i)a`, "A", ""},
		{Options{Case: CaseInsensitive, NoUnicode: true}, `ké`, "\u212Aé KÉ Ké", "\u212Aé KÉ <Ké>"},
		{ascii, `\w+.`, "aé", "<a\xC3>\xA9"},
		{smart, `foo\Wbar\p{Lu}`, "FOO BARx", "<FOO BARx>"},
		{smart, `[F]oo|Éa`, "foo éa", ""},
		{smart, `\p{Lu}`, "a", ""},
		{Options{Word: true}, `cat|cats`, "cats écat", "<cats> écat"},
		{Options{Word: true}, `-v`, "a-v -v", "a-v <-v>"},
		{Options{Word: true, Line: true}, `ab|cd`, "ab x\ncd", "<cd>"},
		{Options{Fixed: true, Case: CaseInsensitive}, `M[k].(\d`, `m[K].(\D`, `<m[K].(\D>`},
		{perl, `(?<=\$)\d+`, "$12 34", "$<12> 34"},
		{perl, `(?<![$\d])\d+(?!\d)`, "$12 34", "$12 <34>"},
		{perl, `\b(\w+) \1\b`, "été été a ab", "<été été> a ab"},
		{perl, `(?i)(?<q>[a"]).*?\k<q>`, `"x" axA`, `<"x"> <axA>`},
		{perl, `key=\K\w+`, "\xFFé key=v", "\xFFé key=<v>"},
		{perl, `^(?=.*a)(?!.*c).*b`, "ab\nbac\nb", "<ab>"},
		{perl, `a++a|(?>b|bc)d`, "aa bcd", ""},
		{perl, `(<)?x(?(1)>|;)`, "<x> x; x>", "<<x>> <x;> x>"},
		{perl, `\Q.*\E\h\e\101a{`, ".* \x1BAa{", "<.* \x1BAa{>"},
		{perl, `\Ga`, "aaba", "<a><a>ba"},
		{perl, `a(?=\s)|a\nb`, "a\nb", ""},
		{Options{Engine: EngineBacktrack, CRLF: true}, `a\s`, "a\r\n", ""},
		{Options{Engine: EngineAuto}, `a\nb|c`, "a\nbc", "b<c>"},
		{Options{Engine: EngineBySyntax}, `t(?=he)`, "to the", "to <t>he"},
	}
}

func TestExamples(t *testing.T) {
	for _, e := range examples() {
		m := mustCompile(t, e.opts, e.pattern).NewMatcher()
		var lines []string
		for _, line := range matchingLines(m, []byte(e.text)) {
			for _, span := range slices.Backward(findAll(m, []byte(line))) {
				line = line[:span[0]] + "<" + line[span[0]:span[1]] + ">" + line[span[1]:]
			}
			lines = append(lines, line)
		}
		if got := strings.Join(lines, "|"); got != e.want {
			t.Errorf("%s with %+v in %q: got %q, want %q", e.pattern, e.opts, e.text, got, e.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	var plain Options
	for _, c := range []struct {
		opts          Options
		pattern, want string
		code          fault.Code
	}{
		{plain, `é start(`, "unclosed group\n    é start(\n           ^\n", fault.Invalid},
		{plain, `ab[z-a]`, "backwards\n    ab[z-a]\n       ^^^\n", fault.Invalid},
		{plain, strings.Repeat("x", 999) + "[", "\n    ..." + strings.Repeat("x", 60) + "[\n", fault.Invalid},
		{plain, `a{`, "--fixed-strings", fault.Invalid},
		{plain, `a{,2}`, "{N,M}", fault.Invalid},
		{plain, `*a`, "nothing to repeat", fault.Invalid},
		{plain, `a\`, "backslash", fault.Invalid},
		{plain, `a(?=b)`, "--pcre2", fault.Invalid},
		{plain, `(a)\1`, "--pcre2", fault.Invalid},
		{plain, `\p{Elvish}`, "unknown Unicode property", fault.Invalid},
		{plain, `(?-u)[é]`, "ASCII", fault.Invalid},
		{plain, `(?<a>x)(?<a>y)`, "two groups", fault.Invalid},
		{plain, "\xFF", "UTF-8", fault.Invalid},
		{plain, strings.Repeat("(", 1e6), "nesting", fault.Invalid},
		{plain, `a\nb`, "--multiline", fault.Invalid},
		{Options{Fixed: true}, "a\nb", "--multiline", fault.Invalid},
		{Options{CRLF: true}, `[\r\n]`, "--multiline", fault.Invalid},
		{Options{NullData: true}, `\x00`, "--multiline", fault.Invalid},
		{Options{BanNUL: true}, `a[\x00]`, "--text", fault.Invalid},
		{Options{Engine: EngineAuto}, `(?=a)\2`, "no such group", fault.Invalid},
		{Options{Engine: EngineBySyntax}, `a\nb`, "--multiline", fault.Invalid},
		{Options{Engine: EngineBacktrack}, `(*SKIP)a`, "verbs", fault.Invalid},
		{plain, `((a{1000}){1000}){1000}`, "--regex-size-limit", fault.TooLarge},
		{plain, strings.Repeat(`[\W]`, 1e5), "--regex-size-limit", fault.TooLarge},
		{Options{SizeLimit: 10000}, `\w{9}`, "10000 bytes", fault.TooLarge},
	} {
		_, err := Compile([]string{c.pattern}, c.opts)
		if err == nil || fault.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %s with %q", c.pattern, err, c.code, c.want)
		}
	}
}

func TestSeveralPatterns(t *testing.T) {
	text := []byte("Ab\nc\n")
	for _, c := range []struct{ patterns, want []string }{
		{nil, nil},
		{[]string{"x", ""}, []string{"Ab", "c"}},
		{[]string{"(?i)x", "a", "C"}, nil},
		{[]string{"x", "(?i)a"}, []string{"Ab"}},
	} {
		if got := matchingLines(mustCompile(t, Options{}, c.patterns...).NewMatcher(), text); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.patterns, got, c.want)
		}
	}
	if _, err := Compile([]string{"good", "ba(d", "fine"}, Options{}); !strings.Contains(fmt.Sprint(err), "\n    ba(d\n") {
		t.Errorf("the error does not single out the faulty pattern: %v", err)
	}
}

func TestSpansLines(t *testing.T) {
	for pattern, want := range map[string]bool{`a\nb`: true, `a\s`: true, `^a`: true, `a.b`: false, `\ba\w`: false} {
		if got := mustCompile(t, Options{Multiline: true}, pattern).SpansLines(); got != want {
			t.Errorf("%s: got %v", pattern, got)
		}
	}
}

// Each match is replaced only after all are found, as a printer does it.
func TestReplace(t *testing.T) {
	for _, c := range []struct{ pattern, template, want string }{
		{`(\w)=(?<val>\w)`, `$2=$1,${val}x;`, "1=a,1x;2=b,2x;"},
		{`(\w)=`, `[$1x|${1}x|$9|$$1|$|${1|$-]`, "[|ax||$1|$|${1|$-][|bx||$1|$|${1|$-]"},
		{`(a)|(b)`, `$0$2.`, "a.bb."},
		{`(\w)=\K(\d)`, `$1$2$0`, "a11b22"},
	} {
		m, text := mustCompile(t, Options{Engine: EngineAuto}, c.pattern).NewMatcher(), []byte("a=1 b=2")
		var got []byte
		for _, span := range findAll(m, text) {
			got = m.Replace(got, text, span[0], span[1], c.template)
		}
		if string(got) != c.want {
			t.Errorf("%s with %s: got %s, want %s", c.pattern, c.template, got, c.want)
		}
	}
	m, long := mustCompile(t, Options{}, `(a+)(b+)(c)`).NewMatcher(), []byte("aa"+strings.Repeat("b", 1e5)+"c")
	if got := m.Replace(nil, long, 0, len(long), "$3$1"); string(got) != "caa" {
		t.Errorf("in a long match: got %.20s", got)
	}
}

func spell(q *Query) string {
	if q == nil {
		return "?"
	}
	var parts []string
	for _, sub := range append(q.And, q.Or...) {
		parts = append(parts, spell(sub))
	}
	switch {
	case q.And != nil:
		return "(" + strings.Join(parts, " & ") + ")"
	case q.Or != nil:
		return "(" + strings.Join(parts, " | ") + ")"
	}
	return q.Text
}

func TestNeeds(t *testing.T) {
	for pattern, want := range map[string]string{
		`\bFoo_Bar\b`:      "foo_bar",
		`foo\w+(bar)+`:     "(foo & bar)",
		`colou?r[sz]`:      "(colours | colourz | colors | colorz)",
		`abc.*|de\wf`:      "(abc | (de & f))",
		`(?i)task`:         "(task | tas\u212A | taſk | taſ\u212A)",
		`abc|\w`:           "?",
		`(abc)*`:           "?",
		`^(?=.*foo)(?!no)`: "foo",
	} {
		q := mustCompile(t, Options{Engine: EngineAuto}, pattern).Needs()
		if got := spell(q); got != want {
			t.Errorf("%s: got %s, want %s", pattern, got, want)
		}
	}
}

func TestBacktrackingEndsWithAnError(t *testing.T) {
	defer func(steps int64) { perlSteps = steps }(perlSteps)
	perlSteps = 1e6
	m := mustCompile(t, Options{Engine: EngineBacktrack}, `^(a|aa|aaa)+\1(?!a*$)`).NewMatcher()
	at := m.FindLine(bytes.Repeat([]byte("a"), 200), 0)
	if err := m.Err(); at >= 0 || fault.CodeOf(err) != fault.Timeout || m.Err() != nil {
		t.Errorf("got offset %d and %v, want one time-out", at, err)
	}
}

// A backtracking or quadratic search would not finish any of these.
func TestHardPatternsFinish(t *testing.T) {
	line := bytes.Repeat([]byte("a"), 1<<20)
	for pattern, want := range map[string]int{`(a*)*b`: 0, `^(a+)+[bc]$`: 0, `(a|aa)*\d`: 0, `\w*x|a{64}`: 1 << 14, `\Ba+\B`: 1, `^a+b|\ba+c`: 0} {
		for _, engine := range []Engine{EngineLinear, EngineBacktrack} {
			m := mustCompile(t, Options{Engine: engine}, pattern).NewMatcher()
			if lines := m.CountLines(line); lines != min(want, 1) {
				t.Errorf("%s: got %d lines", pattern, lines)
			}
			if engine == EngineLinear && len(findAll(m, line)) != want {
				t.Errorf("%s: got %d matches, want %d", pattern, len(findAll(m, line)), want)
			}
		}
	}
}

func TestGoroutinesShareAPattern(t *testing.T) {
	p := mustCompile(t, Options{Case: CaseInsensitive}, `(\w+)ing\b`)
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			m, text := p.NewMatcher(), []byte("no\nÉTING\n")
			start, end, _ := m.Find(text, 0)
			if got := m.Replace(nil, text, start, end, "$1"); string(got) != "ÉT" || m.CountLines(text) != 1 {
				t.Errorf("got %s", got)
			}
		})
	}
	wg.Wait()
}
