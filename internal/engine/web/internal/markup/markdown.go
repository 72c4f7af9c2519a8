package markup

import (
	"bytes"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Markdown renders the document with # headings, fenced code, pipe tables and absolute links.
func (d *Document) Markdown(ctx context.Context) (string, error) {
	type outcome struct {
		text []byte
		err  error
	}
	done := make(chan outcome, 1)
	go func() { // the converter cannot be interrupted, so it is not waited for past the time-out
		d.prepare()
		text, err := newConverter().ConvertNode(d.root)
		done <- outcome{text, err}
	}()
	select {
	case o := <-done:
		return string(o.text), o.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	c.Register.UnEscaper(escapeOpenBracket, converter.PriorityEarly)
	return c
}

// escapeOpenBracket escapes a [ or a ![ that nothing near closes, which is always harmless. The
// converter would search the rest of the line for each, and take minutes over a line of them.
func escapeOpenBracket(text []byte, at int) int {
	const near, escapeOne, undecided = 200, 1, -1
	ahead := text[at:min(at+near, len(text))]
	if len(ahead) == near && (ahead[0] == '[' || ahead[0] == '!' && bytes.IndexByte(ahead[:3], '[') > 0) && !bytes.ContainsAny(ahead, "]\n") {
		return escapeOne
	}
	return undecided
}

// prepare rewrites what the converter would render badly.
func (d *Document) prepare() {
	base := *d.base
	base.User = nil
	for _, n := range slices.Collect(d.root.Descendants()) {
		switch n.DataAtom {
		case atom.A:
			resolve(n, "href", &base)
		case atom.Img:
			if resolve(n, "src", &base) == "" {
				n.Type, n.Data, n.DataAtom = html.TextNode, dom.GetAttributeOr(n, "alt", ""), 0
			}
		case atom.Table:
			if !isGrid(n) {
				flatten(n)
			}
		case atom.Summary, atom.Legend:
			n.Data, n.DataAtom = "div", atom.Div
		case atom.Option:
			n.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
		}
	}
}

// resolve makes the URL in an attribute absolute, and returns it. It empties one that cannot be fetched and may be huge.
func resolve(n *html.Node, key string, base *url.URL) string {
	i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key })
	if i < 0 {
		return ""
	}
	value := &n.Attr[i].Val
	*value = strings.TrimSpace(*value)
	if scheme, _, _ := strings.Cut(*value, ":"); strings.EqualFold(scheme, "data") || strings.EqualFold(scheme, "javascript") {
		*value = ""
	}
	if *value == "" || (*value)[0] == '#' || len(base.Host)+len(base.Path)+len(base.RawQuery) > maxBaseBytes {
		return *value
	}
	if target, err := base.Parse(*value); err == nil {
		*value = target.String()
	}
	return *value
}

const (
	maxBaseBytes = 512 // each link repeats the base
	maxSpan      = 64
	maxSparsity  = 8 // places in a grid for each of its cells
)

// isGrid reports whether a pipe table can show t: its cells hold no blocks, and padding its rows to one width adds little.
func isGrid(t *html.Node) bool {
	if dom.GetAttributeOr(t, "role", "") == "presentation" {
		return false
	}
	var rows, cells, width, widest, spanned int
	for n := range t.Descendants() {
		switch {
		case is(n, atom.Table, atom.Pre, atom.Ul, atom.Ol, atom.Blockquote, atom.Hr), n.Type == html.ElementNode && dom.NameIsHeading(n.Data):
			return false
		case is(n, atom.Tr):
			rows, width = rows+1, 0
		case is(n, atom.Td, atom.Th):
			across, down := span(n, "colspan"), span(n, "rowspan")
			if !is(n.Parent, atom.Tr) || max(across, down) > maxSpan {
				return false
			}
			cells, width, spanned = cells+1, width+across, spanned+across*down
			widest = max(widest, width)
		case isTableFrame(n.Parent) && (n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" || n.FirstChild != nil && !isTablePart(n)):
			return false // it lies outside every cell, and would be lost
		}
	}
	return cells > 1 && max(rows*widest, spanned) <= maxSparsity*cells
}

func span(cell *html.Node, key string) int {
	n, _ := strconv.Atoi(dom.GetAttributeOr(cell, key, "1"))
	return max(n, 1)
}

func isTableFrame(n *html.Node) bool {
	return is(n, atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr)
}

func isTablePart(n *html.Node) bool {
	return isTableFrame(n) || is(n, atom.Td, atom.Th, atom.Caption, atom.Colgroup)
}

// flatten makes plain blocks of a table's parts, but not of the tables within it.
func flatten(n *html.Node) {
	if isTablePart(n) {
		n.Data, n.DataAtom = "div", atom.Div
	}
	for child := range n.ChildNodes() {
		if !is(child, atom.Table) {
			flatten(child)
		}
	}
}
