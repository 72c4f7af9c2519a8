// Package markup turns HTML into Markdown or text.
//
// The tokenizer is x/net/html's and the Markdown is html-to-markdown's, but the tree
// between them is built here. html.Parse, Tokenizer.Text and Tokenizer.TagAttr must stay
// out of the binary: with any of them the linker keeps a map of 2,000 entities that every
// run of adze would fill at start-up. The standard library's map is filled when first used.
package markup

import (
	entities "html"
	"net/url"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Rendering copies a text once for each element around it, so deeper elements are flattened.
const (
	maxDepth  = 128
	maxIndent = 12 // of lists and quotes, which also lengthen every line
)

// A Document is what a reader sees of a page. Rendering uses it up.
type Document struct {
	Title string

	root *html.Node
	base *url.URL
}

// Parse reads any text as HTML that came from source.
func Parse(text string, source *url.URL) *Document {
	b := builder{doc: &Document{root: &html.Node{Type: html.DocumentNode}, base: source}}
	b.open = []*html.Node{b.doc.root}
	z := html.NewTokenizer(strings.NewReader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)))
	for {
		switch kind := z.Next(); kind {
		case html.ErrorToken: // a string has no error but its end
			b.flush()
			return b.doc
		case html.TextToken:
			b.text(string(z.Raw()))
		case html.StartTagToken, html.SelfClosingTagToken:
			b.start(element(z), kind == html.SelfClosingTagToken)
			if kind == html.SelfClosingTagToken {
				z.NextIsNotRawText()
			}
		case html.EndTagToken:
			name, _ := z.TagName()
			b.end(string(name))
		}
	}
}

func element(z *html.Tokenizer) *html.Node {
	tag := string(z.Raw())
	name, _ := z.TagName()
	return &html.Node{Type: html.ElementNode, Data: string(name), DataAtom: atom.Lookup(name), Attr: attributes(tag)}
}

// A builder follows the parts of HTML's tree construction that change what is read: void
// elements, end tags that may be left out, and end tags that match nothing.
type builder struct {
	doc     *Document
	open    []*html.Node    // the root first
	pending strings.Builder // text for the innermost open element
	unseen  int             // the place in open of the outermost element that is not shown, or 0
	based   bool
}

func (b *builder) top() *html.Node { return b.open[len(b.open)-1] }

func (b *builder) text(raw string) {
	top := b.top()
	switch {
	case top.DataAtom == atom.Title && b.unseen == len(b.open)-1 && b.doc.Title == "":
		b.doc.Title = strings.Join(strings.Fields(printable(entities.UnescapeString(raw))), " ")
	case b.unseen > 0:
	case top.DataAtom == atom.Pre && top.FirstChild == nil && b.pending.Len() == 0:
		raw = strings.TrimPrefix(raw, "\n")
		fallthrough
	default:
		b.pending.WriteString(printable(entities.UnescapeString(raw)))
	}
}

// printable drops control characters, with which a page could drive the reader's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' || r >= 0x7f && r < 0xa0 {
			return -1
		}
		return r
	}, text)
}

func (b *builder) flush() {
	if b.pending.Len() > 0 {
		b.top().AppendChild(&html.Node{Type: html.TextNode, Data: b.pending.String()})
		b.pending.Reset()
	}
}

func (b *builder) start(n *html.Node, selfClosing bool) {
	switch n.DataAtom {
	case atom.Html, atom.Head, atom.Body, atom.Meta, atom.Link, atom.Input:
		return
	case atom.Base:
		if base, err := b.doc.base.Parse(dom.GetAttributeOr(n, "href", "")); err == nil && !b.based {
			b.doc.base, b.based = base, true
		}
		return
	}
	b.closeImplied(n)
	leaf := selfClosing || isVoid(n.DataAtom)
	switch {
	case b.unseen == 0 && isUnseen(n.DataAtom):
		if !leaf {
			b.flush()
			b.open, b.unseen = append(b.open, n), len(b.open)
		}
	case len(b.open) > maxDepth || b.tooIndented(n):
		if b.unseen == 0 && dom.NameIsBlockNode(n.Data) {
			b.pending.WriteByte(' ')
		}
	default:
		b.flush()
		b.top().AppendChild(n)
		if !leaf {
			b.open = append(b.open, n)
		}
	}
}

func (b *builder) tooIndented(n *html.Node) bool {
	indents := func(n *html.Node) bool { return is(n, atom.Ul, atom.Ol, atom.Blockquote) }
	if !indents(n) {
		return false
	}
	depth := 0
	for _, open := range b.open {
		if indents(open) {
			depth++
		}
	}
	return depth >= maxIndent
}

// closeImplied ends the elements that the start of n ends.
func (b *builder) closeImplied(n *html.Node) {
	switch n.DataAtom {
	case atom.Li:
		b.close([]atom.Atom{atom.Li}, atom.Ul, atom.Ol, atom.Menu, atom.Table)
	case atom.Dt, atom.Dd:
		b.close([]atom.Atom{atom.Dt, atom.Dd}, atom.Dl, atom.Table)
	case atom.Thead, atom.Tbody, atom.Tfoot:
		b.close([]atom.Atom{atom.Thead, atom.Tbody, atom.Tfoot}, atom.Table)
		fallthrough
	case atom.Tr:
		b.close([]atom.Atom{atom.Tr}, atom.Table)
		fallthrough
	case atom.Td, atom.Th:
		b.close([]atom.Atom{atom.Td, atom.Th, atom.Caption, atom.Colgroup}, atom.Table)
	case atom.A, atom.Option, atom.Button:
		b.close([]atom.Atom{n.DataAtom}, atom.Table)
	}
	if dom.NameIsBlockNode(n.Data) {
		b.close([]atom.Atom{atom.P}, atom.Table, atom.Button)
	}
	if dom.NameIsHeading(n.Data) && dom.NameIsHeading(b.top().Data) {
		b.popTo(len(b.open) - 1)
	}
}

// close ends the innermost open element that is one of kinds, unless one of fences is nearer.
func (b *builder) close(kinds []atom.Atom, fences ...atom.Atom) {
	for i := len(b.open) - 1; i > b.unseen && !is(b.open[i], fences...); i-- {
		if is(b.open[i], kinds...) {
			b.popTo(i)
			return
		}
	}
}

func (b *builder) end(name string) {
	if name == "br" {
		b.start(&html.Node{Type: html.ElementNode, Data: name, DataAtom: atom.Br}, true)
	}
	for i := len(b.open) - 1; i > 0; i-- {
		switch n := b.open[i]; {
		case n.Data == name || dom.NameIsHeading(name) && dom.NameIsHeading(n.Data):
			b.popTo(i)
			return
		case is(n, atom.Table, atom.Template): // a stray end tag does not reach out of these
			return
		}
	}
}

// popTo ends open[i] and all within it.
func (b *builder) popTo(i int) {
	b.flush()
	b.open = b.open[:i]
	if i <= b.unseen {
		b.unseen = 0
	}
}

func is(n *html.Node, kinds ...atom.Atom) bool { return slices.Contains(kinds, n.DataAtom) }

func isVoid(a atom.Atom) bool {
	switch a {
	case atom.Area, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

func isUnseen(a atom.Atom) bool {
	switch a {
	case atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Template, atom.Title, atom.Svg, atom.Noembed, atom.Noframes, atom.Textarea:
		return true
	}
	return false
}
