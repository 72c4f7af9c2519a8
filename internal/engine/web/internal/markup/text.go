package markup

import (
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text renders the document's words: a line for each block, a blank line between
// paragraphs, a tab between cells, and preformatted text as it stands.
func (d *Document) Text() string {
	var w textWriter
	w.children(d.root, false)
	return strings.TrimRight(w.out.String(), space)
}

// A gap is the white space between two words. Where several meet, the widest stands.
type gap int

const (
	noGap gap = iota
	wordGap
	cellGap
	lineGap
	paragraphGap
)

func gapAround(n *html.Node) gap {
	switch {
	case is(n, atom.Td, atom.Th):
		return cellGap
	case is(n, atom.P, atom.Pre, atom.Table, atom.Blockquote, atom.Hr), dom.NameIsHeading(n.Data):
		return paragraphGap
	case is(n, atom.Tr, atom.Br, atom.Caption, atom.Option, atom.Summary, atom.Legend), dom.NameIsBlockNode(n.Data):
		return lineGap
	}
	return noGap
}

type textWriter struct {
	out strings.Builder
	gap gap // owed before the next word
}

func (w *textWriter) children(parent *html.Node, preformatted bool) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode && preformatted:
			w.write(n.Data)
		case n.Type == html.TextNode:
			w.words(n.Data)
		case n.DataAtom == atom.Br && preformatted:
			w.write("\n")
		default:
			w.gap = max(w.gap, gapAround(n))
			w.children(n, preformatted || n.DataAtom == atom.Pre)
			w.gap = max(w.gap, gapAround(n))
		}
	}
}

func (w *textWriter) words(text string) {
	for text != "" {
		var word string
		word, text = until(text, space)
		if word != "" {
			w.write(word)
		}
		if text != "" {
			w.gap, text = max(w.gap, wordGap), text[1:]
		}
	}
}

func (w *textWriter) write(text string) {
	if w.out.Len() > 0 {
		owed := [...]string{"", " ", "\t", "\n", "\n\n"}[w.gap]
		if strings.HasSuffix(w.out.String(), "\n") {
			owed = strings.TrimPrefix(owed, "\n")
		}
		w.out.WriteString(owed)
	}
	w.gap = noGap
	w.out.WriteString(text)
}

// space is HTML's white space.
const space = " \t\n\r\f"

// until splits text before the first of chars.
func until(text, chars string) (before, rest string) {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
