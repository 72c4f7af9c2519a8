package markup

import (
	"context"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"
)

func source() *url.URL {
	return &url.URL{Scheme: "https", User: url.UserPassword("me", "secret"), Host: "example.com", Path: "/docs/page"}
}

func parse(t testing.TB, text string) *Document {
	t.Helper()
	d, err := Parse(text, source())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEndlessNestingIsRefused(t *testing.T) {
	if _, err := Parse(strings.Repeat("<div>", 100_000), source()); err == nil {
		t.Error("it was parsed")
	}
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
		"text among rows":    {"<table>lost<tr><td>a<td>b</table>", "lost\n\n| a | b |\n|---|---|"},
		"huge span":          {"<table><tr><td colspan=999999999>a<td rowspan=999999999>b</table>", "a\n\nb"},
		"summary":            {"<details><summary>Why</summary>Because</details>", "Why\n\nBecause"},
		"text stays text":    {"<p># not a heading, *not bold*", `\# not a heading, \*not bold*`},
		"terminal escapes":   {"a\x1b[2Jb&#27;c", "a[2Jbc"},
		"entities":           {"caf&eacute; &#x1F600; &amp;amp;", "café 😀 &amp;"},
		"script in the deep": {strings.Repeat("<div>", 500) + "a<script>b</script><p>c", "a\n\nc"},
	} {
		if got := markdown(t, parse(t, c.html)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestText(t *testing.T) {
	d := parse(t, "<title> A\n title </title><h1>H</h1>\n\n\n<p>one  <b>two</b>s<br>three<pre>  x\n\n\n  y\n</pre><table><tr><td>a<td>b<tr><td>c</table><ul><li>i<li>j</ul><summary>k</summary>l")
	if got, want := d.Text(), "H\n\none twos\nthree\n\n  x\n\n\n  y\n\na\tb\nc\n\ni\nj\nk\nl"; got != want || d.Title != "A title" {
		t.Errorf("got %q titled %q, want %q", got, d.Title, want)
	}
}

func TestOutputStaysInProportion(t *testing.T) {
	const n = 2000
	const deep = 200 // the parser takes no more than 512 levels
	for _, text := range []string{
		strings.Repeat("<ul><li>x", deep) + strings.Repeat("<li>x", n),
		strings.Repeat("<blockquote>", deep) + strings.Repeat("x<br>", n),
		"<table><tr>" + strings.Repeat("<td>x", n) + strings.Repeat("<tr><td>x", n),
		"<base href=/" + strings.Repeat("a", 10*n) + "/>" + strings.Repeat("<a href=x>x</a>", n),
		strings.Repeat("[x", n),
	} {
		got := markdown(t, parse(t, text))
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
		if _, err := Parse(text, source()); err != nil {
			return
		}
		for _, got := range []string{parse(t, text).Text(), markdown(t, parse(t, text))} {
			if !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
				t.Fatalf("%q gave %q", text, got)
			}
		}
	})
}
