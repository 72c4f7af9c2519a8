// Package markup turns HTML into Markdown or text. The parser is x/net/html's, and the Markdown html-to-markdown's.
package markup

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxIndent bounds lists and quotes within one another, since each lengthens every line inside it.
const maxIndent = 12

// A Document is what a reader sees of a page. Rendering uses it up.
type Document struct {
	Title string

	root  *html.Node
	base  *url.URL
	based bool // a base element has been met
}

// Parse reads a text as HTML that came from source. It fails only for elements that nest hundreds deep.
func Parse(text string, source *url.URL) (*Document, error) {
	// XHTML closes these by a slash, which to HTML would make the rest of the page their content.
	selfClosed := regexp.MustCompile(`(?i)<(script|style|title|textarea|iframe)\b[^<>]*/>`)
	root, err := html.Parse(strings.NewReader(selfClosed.ReplaceAllString(text, "")))
	if err != nil {
		return nil, err
	}
	d := &Document{root: root, base: source}
	d.clean(root, 0)
	return d, nil
}

// clean takes out of n what a reader does not see, and notes the title and the base on the way.
func (d *Document) clean(n *html.Node, indent int) {
	if is(n, atom.Ul, atom.Ol, atom.Blockquote) {
		indent++
	}
	if indent > maxIndent && is(n, atom.Ul, atom.Ol, atom.Li, atom.Blockquote) {
		n.Data, n.DataAtom = "div", atom.Div
	}
	for i := range n.Attr {
		n.Attr[i].Val = printable(n.Attr[i].Val)
	}
	for _, child := range slices.Collect(n.ChildNodes()) {
		switch {
		case child.Type == html.TextNode:
			child.Data = printable(child.Data)
		case child.Type != html.ElementNode || isUnseen(child.DataAtom):
			d.note(child)
			n.RemoveChild(child)
		default:
			d.clean(child, indent)
		}
	}
}

func (d *Document) note(unseen *html.Node) {
	switch {
	case is(unseen, atom.Title) && d.Title == "":
		d.Title = strings.Join(strings.Fields(printable(dom.CollectText(unseen))), " ")
	case is(unseen, atom.Base) && !d.based:
		if base, err := d.base.Parse(dom.GetAttributeOr(unseen, "href", "")); err == nil {
			d.base, d.based = base, true
		}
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

func is(n *html.Node, kinds ...atom.Atom) bool { return slices.Contains(kinds, n.DataAtom) }

func isUnseen(a atom.Atom) bool {
	switch a {
	case atom.Script, atom.Style, atom.Noscript, atom.Iframe, atom.Template, atom.Title, atom.Svg, atom.Noembed, atom.Noframes, atom.Textarea,
		atom.Base, atom.Meta, atom.Link, atom.Input:
		return true
	}
	return false
}
