package printer

import (
	"bytes"
	"fmt"

	"github.com/rivo/uniseg"

	"adze/internal/engine/search"
)

// A marked text is a hit or a line of context, after any replacement, with the matches to show in it.
type marked struct {
	*search.Line
	text  []byte
	spans []search.Span
}

// dressedLine prints a line under any flags.
func (p *standard) dressedLine(out []byte, l *search.Line) []byte {
	m := marked{l, l.Text, l.Spans}
	if p.replaces && len(l.Spans) > 0 {
		m.text, m.spans = l.Replaced, l.ReplacedSpans
	}
	switch {
	case p.multiline && !l.Context:
		return p.spanningHit(out, m)
	case len(m.spans) == 0:
		return p.wholeLine(p.prelude(out, l, l.Number, 0, l.Offset), m, m.text)
	case !p.OnlyMatching && !p.Vimgrep:
		return p.coloredLine(p.prelude(out, l, l.Number, m.spans[0].Start+1, l.Offset), m, m.text, m.spans)
	}
	for i, more := 0, true; more && i < len(m.spans); i++ {
		span := m.spans[i]
		out = p.prelude(out, l, l.Number, span.Start+1, l.Offset+int64(span.Start))
		if p.OnlyMatching {
			out = p.coloredLine(out, m, m.text[span.Start:span.End], []search.Span{{End: span.End - span.Start}})
		} else {
			out = p.coloredLine(out, m, m.text, m.spans[i:i+1])
		}
		out, more = p.drain(out)
	}
	return out
}

// spanningHit prints a hit of a multi-line search, each of its lines under its own number.
func (p *standard) spanningHit(out []byte, m marked) []byte {
	rest := m.spans // those that do not end before the line at hand
	more := true
	for start, number := 0, m.Number; more && start < len(m.text); number++ {
		line := search.Span{Start: start, End: len(m.text)}
		if i := bytes.IndexByte(m.text[start:], p.terminator); i >= 0 {
			line.End = start + i + 1
		}
		for len(rest) > 0 && rest[0].End <= start {
			rest = rest[1:]
		}
		offset := m.Offset + int64(start)
		switch start = line.End; {
		case len(m.spans) == 0:
			out = p.wholeLine(p.prelude(out, m.Line, number, 0, offset), m, m.text[line.Start:line.End])
		case p.OnlyMatching:
			out = p.matchesWithin(out, m, p.trimmed(m.text, p.content(m.text, line)), rest, number)
		case p.Vimgrep:
			for i := 0; more && i < len(rest) && rest[i].Start < line.End; i++ {
				if rest[i].Start >= line.Start && (rest[i].End > line.Start) {
					out = p.prelude(out, m.Line, number, rest[i].Start-line.Start+1, offset)
					out = p.part(out, m, p.trimmed(m.text, p.content(m.text, line)), rest[i:i+1], false)
					out, more = p.drain(out)
				}
			}
		default:
			out = p.prelude(out, m.Line, number, m.spans[0].Start+1, offset)
			if len(rest) == 0 {
				rest = m.spans[len(m.spans)-1:]
			}
			out = p.part(out, m, p.trimmed(m.text, line), rest, true)
		}
	}
	return out
}

// matchesWithin prints, each on its own line, the pieces of matches that lie in one line of a spanning hit.
func (p *standard) matchesWithin(out []byte, m marked, line search.Span, spans []search.Span, number int64) []byte {
	for i := 0; i < len(spans) && spans[i].Start < line.End; i++ {
		span := spans[i]
		if piece := (search.Span{Start: max(span.Start, line.Start), End: min(span.End, line.End)}); piece.Start < piece.End {
			out = p.prelude(out, m.Line, number, span.Start+1, m.Offset+int64(span.Start))
			out = p.part(out, m, piece, spans[i:], false)
		}
	}
	return out
}

// part prints one line's worth of a spanning hit.
func (p *standard) part(out []byte, m marked, line search.Span, spans []search.Span, highlight bool) []byte {
	if p.tooLong(line.End - line.Start) {
		return p.omitted(out, m, m.text, line, spans)
	}
	return append(p.painted(out, m.text, line, spans, highlight), p.lineEnd...)
}

func (p *standard) tooLong(length int) bool { return p.MaxColumns > 0 && length > p.MaxColumns }

// trimmed drops the white space that line starts with, under --trim.
func (p *standard) trimmed(text []byte, line search.Span) search.Span {
	for p.Trim && line.Start < line.End {
		c := text[line.Start]
		if c != ' ' && (c < '\t' || c > '\r') || c == p.terminator || c == '\r' && p.crlf {
			break
		}
		line.Start++
	}
	return line
}

// content drops the terminator that line ends in.
func (p *standard) content(text []byte, line search.Span) search.Span {
	if line.End > line.Start && text[line.End-1] == p.terminator {
		line.End--
		if p.crlf && line.End > line.Start && text[line.End-1] == '\r' {
			line.End--
		}
	}
	return line
}

// wholeLine prints text without colours.
func (p *standard) wholeLine(out []byte, m marked, text []byte) []byte {
	text = text[p.trimmed(text, search.Span{End: len(text)}).Start:]
	if p.tooLong(len(text)) {
		return p.omitted(out, m, text, search.Span{End: len(text)}, m.spans)
	}
	return p.terminated(out, text)
}

func (p *standard) coloredLine(out []byte, m marked, text []byte, spans []search.Span) []byte {
	if p.match == "" {
		return p.wholeLine(out, m, text)
	}
	line := p.trimmed(text, search.Span{End: len(text)})
	if p.tooLong(len(text)) {
		return p.omitted(out, m, text, line, spans)
	}
	return append(p.painted(out, text, line, spans, !m.Context), p.lineEnd...)
}

// painted appends a line without its terminator, with the matches in their colour.
func (p *standard) painted(out, text []byte, line search.Span, spans []search.Span, highlight bool) []byte {
	line = p.content(text, line)
	if len(spans) == 0 || !p.colored {
		return append(out, text[line.Start:line.End]...)
	}
	afterMatch := p.reset
	highlight = highlight && p.highlight != ""
	if highlight {
		out, afterMatch = append(out, p.highlight...), p.highlight
	}
	at, inMatch := line.Start, false
	run := func(to int, match bool) {
		to = min(to, line.End)
		if to <= at {
			return
		}
		if match && !inMatch {
			out = append(out, p.matchOrReset()...)
		} else if !match && inMatch {
			out = append(out, afterMatch...)
		}
		out, at, inMatch = append(out, text[at:to]...), to, match
	}
	for i := 0; i < len(spans) && at < line.End; i++ {
		run(spans[i].Start, false)
		run(spans[i].End, true)
	}
	run(line.End, false)
	if inMatch {
		out = append(out, afterMatch...)
	}
	if highlight {
		out = append(out, p.reset...)
	}
	return out
}

// omitted stands in for a line past --max-columns.
func (p *standard) omitted(out []byte, m marked, text []byte, line search.Span, spans []search.Span) []byte {
	switch {
	case p.Preview:
		out = p.preview(out, m, text, line, spans)
	case len(m.Spans) > 0 && !p.OnlyMatching:
		out = fmt.Appendf(out, "[Omitted long line with %d matches]", len(m.Spans))
	case m.Context:
		out = append(out, "[Omitted long context line]"...)
	default:
		out = append(out, "[Omitted long matching line]"...)
	}
	return append(out, p.lineEnd...)
}

func (p *standard) preview(out []byte, m marked, text []byte, line search.Span, spans []search.Span) []byte {
	rest, state := text[line.Start:line.End], -1
	for n := 0; n < p.MaxColumns && len(rest) > 0; n++ {
		_, rest, _, state = uniseg.FirstGraphemeCluster(rest, state)
	}
	cut := line.End - len(rest)
	out = p.painted(out, text, search.Span{Start: line.Start, End: cut}, spans, !m.Context)
	if len(spans) == 0 {
		return append(out, " [... omitted end of long line]"...)
	}
	more := 0
	for i := 0; i < len(spans) && spans[i].Start < line.End; i++ {
		if spans[i].Start >= cut {
			more++
		}
	}
	if more == 1 {
		return append(out, " [... 1 more match]"...)
	}
	return fmt.Appendf(out, " [... %d more matches]", more)
}
