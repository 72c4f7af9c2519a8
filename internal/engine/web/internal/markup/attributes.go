package markup

import (
	entities "html"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const space = " \t\n\r\f"

// attributes reads those of a whole start tag, such as <a href="x" hidden>.
func attributes(tag string) []html.Attribute {
	var list []html.Attribute
	_, rest := until(strings.TrimSuffix(tag, ">"), space+"/")
	for {
		rest = strings.TrimLeft(rest, space+"/=")
		if rest == "" {
			return list
		}
		var key, value string
		key, rest = until(rest, space+"/=")
		if after, ok := strings.CutPrefix(strings.TrimLeft(rest, space), "="); ok {
			value, rest = attributeValue(strings.TrimLeft(after, space))
		}
		list = append(list, html.Attribute{Key: strings.ToLower(key), Val: printable(unescapeValue(value))})
	}
}

func attributeValue(text string) (value, rest string) {
	if text != "" && (text[0] == '"' || text[0] == '\'') {
		value, rest, _ = strings.Cut(text[1:], text[:1])
		return value, rest
	}
	return until(text, space)
}

// until splits text before the first of chars.
func until(text, chars string) (before, rest string) {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// unescapeValue decodes only references that end in a semicolon: "?a=1&copy=2" holds no ©.
func unescapeValue(value string) string {
	if !strings.Contains(value, "&") {
		return value
	}
	parts := strings.Split(value, "&")
	for i, part := range parts[1:] {
		parts[i+1] = "&" + part
		if strings.HasPrefix(strings.TrimLeftFunc(part, inReference), ";") {
			parts[i+1] = entities.UnescapeString(parts[i+1])
		}
	}
	return strings.Join(parts, "")
}

func inReference(r rune) bool {
	return r == '#' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z'
}

// Charset returns the charset that the start of a page declares, in a meta element or an XML declaration, or "".
func Charset(head string) string {
	if declaration, _, ok := strings.Cut(head, "?>"); ok && strings.HasPrefix(head, "<?xml") {
		if label := dom.GetAttributeOr(&html.Node{Attr: attributes(declaration)}, "encoding", ""); label != "" {
			return label
		}
	}
	z := html.NewTokenizer(strings.NewReader(head))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		if n := element(z); n.DataAtom == atom.Meta && metaCharset(n) != "" {
			return metaCharset(n)
		}
	}
	return ""
}

func metaCharset(meta *html.Node) string {
	if !strings.EqualFold(dom.GetAttributeOr(meta, "http-equiv", ""), "content-type") {
		return dom.GetAttributeOr(meta, "charset", "")
	}
	_, rest, _ := strings.Cut(strings.ToLower(dom.GetAttributeOr(meta, "content", "")), "charset")
	label, _ := until(strings.TrimLeft(rest, space+`='"`), space+`;'"`)
	return label
}
