package markup

import (
	"context"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/net/html"
)

func source() *url.URL {
	return &url.URL{Scheme: "https", User: url.UserPassword("me", "secret"), Host: "example.com", Path: "/docs/page"}
}

func markdown(t testing.TB, d *Document) string {
	t.Helper()
	text, err := d.Markdown(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestMarkdown(t *testing.T) {
	for name, c := range map[string]struct{ html, want string }{
		"headings":           {"<h1>A</h1><h2>B</h3>c", "# A\n\n## B\n\nc"},
		"code":               {"<pre>\r\n<code class=language-go>if a &lt; b {\r\n\tf()\r\n}</code></pre>", "```go\nif a < b {\n\tf()\n}\n```"},
		"unseen":             {"<title>T</title><script>a<b</script><style>p{}</style><noscript>n</noscript><iframe>i</iframe><svg><title/><text>s</text></svg><template><p>t</template>x", "x"},
		"XHTML script":       {`<script src="a.js"/><p>kept</p>`, "kept"},
		"links":              {`<a href=next>n</a> <A HREF='/a?x=1&amp;y=2&copy=3'>a</A> <a href="#top">t</a> <a href="javascript:go()">j</a>`, "[n](https://example.com/docs/next) [a](https://example.com/a?x=1&y=2&copy=3) [t](#top) j"},
		"base":               {`<base href="/v2/"><base href="/v3/"><img src=a.png alt="A">`, "![A](https://example.com/v2/a.png)"},
		"inline image":       {`<img src="data:image/png;base64,AAAA" alt="logo">`, "logo"},
		"open items":         {"<ul><li>a<li>b<ul><li>c</ul><li>d</ul>", "- a\n- b\n  \n  - c\n- d"},
		"table":              {"<table><tr><td>a<td>b|c<tr><td>1<td>2</table>", "| a | b\\|c |\n|---|---|\n| 1 | 2 |"},
		"layout table":       {"<table><tr><td><h2>Menu</h2><td>body</table>", "## Menu\n\nbody"},
		"text among rows":    {"<table>lost<tr><td>a<td>b</table>", "lost\n\na\n\nb"},
		"huge span":          {"<table><tr><td colspan=999999999>a<td rowspan=999999999>b</table>", "a\n\nb"},
		"summary":            {"<details><summary>Why</summary>Because</details>", "Why\n\nBecause"},
		"text stays text":    {"<p># not a heading, *not bold*", `\# not a heading, \*not bold*`},
		"terminal escapes":   {"a\x1b[2Jb&#27;c", "a[2Jbc"},
		"entities":           {"caf&eacute; &#x1F600; &amp;amp;", "café 😀 &amp;"},
		"script in the deep": {strings.Repeat("<div>", 500) + "a<script>b</script><p>c", "a c"},
	} {
		if got := markdown(t, Parse(c.html, source())); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestText(t *testing.T) {
	d := Parse("<title> A\n title </title><h1>H</h1>\n\n\n<p>one  <b>two</b>s<br>three<pre>  x\n\n\n  y\n</pre><table><tr><td>a<td>b<tr><td>c</table><ul><li>i<li>j</ul><summary>k</summary>l", source())
	if got, want := d.Text(), "H\n\none twos\nthree\n\n  x\n\n\n  y\n\na\tb\nc\n\ni\nj\nk\nl"; got != want || d.Title != "A title" {
		t.Errorf("got %q titled %q, want %q", got, d.Title, want)
	}
}

func TestCharset(t *testing.T) {
	for head, want := range map[string]string{
		`<meta name=x content="charset=no"><META CHARSET=koi8-r>`:                   "koi8-r",
		`<meta content='text/html; charset="Shift_JIS"' http-equiv=Content-Type />`: "shift_jis",
		`<?xml version="1.0" encoding='ISO-8859-2'?><a/>`:                           "ISO-8859-2",
		`<!-- <meta charset=gbk> --><script>"<meta charset=gbk>"</script>`:          "",
	} {
		if got := Charset(head); got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}

// randomBlocks writes valid HTML that leaves out optional end tags at random.
func randomBlocks(r *rand.Rand, depth int) string {
	maybe := func(tag string) string { return []string{tag, ""}[r.IntN(2)] }
	inline := func() string {
		return []string{"word", "a &amp; b", "<b>bold</b> x", "<a href=x>link</a>", "y<br>z", "<code>c</code>", "<!-- no -->q"}[r.IntN(7)]
	}
	inner := func() string {
		if depth == 0 || r.IntN(2) == 0 {
			return inline()
		}
		return randomBlocks(r, depth-1)
	}
	var b strings.Builder
	for range 1 + r.IntN(3) {
		switch r.IntN(6) {
		case 0:
			b.WriteString("<p>" + inline() + maybe("</p>"))
		case 1:
			b.WriteString("<ul><li>" + inner() + maybe("</li>") + "<li>" + inner() + maybe("</li>") + "</ul>")
		case 2:
			b.WriteString("<dl><dt>" + inline() + maybe("</dt>") + "<dd>" + inner() + maybe("</dd>") + "</dl>")
		case 3:
			b.WriteString("<table>" + maybe("<tbody>") + "<tr><th>" + inline() + maybe("</th>") + "<td>" + inner() + maybe("</td></tr>") + "<tr><td>" + inner() + "</table>")
		case 4:
			b.WriteString("<blockquote>" + inner() + "</blockquote>")
		default:
			b.WriteString("<h2>" + inline() + "</h2>")
		}
	}
	return b.String()
}

func TestTreeRendersAsTheStandardParsersDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := "<!DOCTYPE html>" + randomBlocks(r, 3)
		root, err := html.Parse(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := markdown(t, Parse(text, source())), markdown(t, &Document{root: root, base: source()}); got != want {
			t.Fatalf("%s\ngot  %q\nwant %q", text, got, want)
		}
	}
}

func TestAttributesAreTheTokenizers(t *testing.T) {
	for _, tag := range []string{`<a>`, `<a b>`, `<a B = "c d" e='f"g'h=i/j k/>`, "<a\nb=\"&lt;&#65;&amp=\"\tc=>", `<a b=">" c=&eacute;>`} {
		z := html.NewTokenizer(strings.NewReader(tag))
		z.Next()
		if got, want := attributes(tag), z.Token().Attr; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", tag, got, want)
		}
	}
}

func TestOutputStaysInProportion(t *testing.T) {
	const n = 2000
	for _, text := range []string{
		strings.Repeat("<ul><li>x", n),
		strings.Repeat("<blockquote>x<br>", n),
		"<table><tr>" + strings.Repeat("<td>x", n) + strings.Repeat("<tr><td>x", n),
		"<base href=/" + strings.Repeat("a", 10*n) + "/>" + strings.Repeat("<a href=x>x</a>", n),
		strings.Repeat("[x", n),
	} {
		got := markdown(t, Parse(text, source()))
		if len(got) > 10*len(text) || strings.Count(got, "x") < n {
			t.Errorf("%.30s: %d bytes became %d, with %d of the words", text, len(text), len(got), strings.Count(got, "x"))
		}
	}
}

func FuzzRender(f *testing.F) {
	f.Add("<table><caption>c<tr><th colspan=2>a<tr><td rowspan=2><b>x</b><td><img src=a></table><ol start=3><li><pre><code>x")
	f.Add(`<meta charset="x"><a href="//h/p" title='t'><h1><svg></a></br><del>x`)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		Charset(text)
		for _, got := range []string{Parse(text, source()).Text(), markdown(t, Parse(text, source()))} {
			if !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
				t.Fatalf("%q gave %q", text, got)
			}
		}
	})
}
