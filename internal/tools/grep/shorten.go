package grep

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/matcher"
)

// newShortener returns a function that gives a line the text that a page shows, without a last terminator.
func (g *plan) newShortener() func(search.Line) search.Line {
	var m *matcher.Matcher
	matchAt := func(text []byte) (start, end int) {
		if m == nil {
			m = g.search.Pattern.NewMatcher()
		}
		start, end, _ = m.Find(text, 0)
		return start, end
	}
	terminator := []byte{g.search.Terminator}
	keepIndent := g.req.KeepIndent || g.showsContext() || g.splitsHits() // among its neighbours, a trimmed line would mislead
	return func(l search.Line) search.Line {
		if len(l.Spans) > 0 && g.req.Replace != nil {
			l.Text = l.Replaced
		}
		short := search.Line{Number: l.Number, Context: l.Context, Function: l.Function}
		whole := bytes.TrimSuffix(l.Text, terminator)
		if !g.splitsHits() {
			short.Text = appendShortened(nil, whole, keepIndent, matchAt)
			return short
		}
		for text := range bytes.SplitSeq(whole, terminator) {
			short.Text = append(appendShortened(short.Text, text, keepIndent, matchAt), terminator...)
		}
		short.Text = short.Text[:len(short.Text)-1]
		return short
	}
}

// appendShortened appends a line without its outer white space, cut to the tool.MaxLineChars around its first match.
func appendShortened(out, line []byte, keepIndent bool, matchAt func([]byte) (start, end int)) []byte {
	text := line
	if !keepIndent {
		text = bytes.TrimLeftFunc(line, unicode.IsSpace)
	}
	indent := len(line) - len(text)
	text = bytes.TrimRightFunc(text, unicode.IsSpace)
	if forward(text, 0, tool.MaxLineChars) == len(text) {
		return append(out, text...)
	}
	start, end := matchAt(bytes.TrimSuffix(line, []byte{'\r'}))
	start = min(max(start-indent, 0), len(text))
	end = min(max(end-indent, start), forward(text, start, tool.MaxLineChars))
	from := backward(text, start, (tool.MaxLineChars-utf8.RuneCount(text[start:end]))/2)
	to := forward(text, from, tool.MaxLineChars)
	if to == len(text) {
		from = backward(text, to, tool.MaxLineChars)
	}
	if from > 0 {
		out = append(out, "..."...)
	}
	out = append(out, text[from:to]...)
	if to < len(text) {
		out = append(out, "..."...)
	}
	return out
}

// forward returns the offset n characters after at, or that of the end.
func forward(text []byte, at, n int) int {
	if len(text)-at <= n {
		return len(text)
	}
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

func backward(text []byte, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		_, size := utf8.DecodeLastRune(text[:at])
		at -= size
	}
	return at
}
