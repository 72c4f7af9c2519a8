package prefilter

import "adze/internal/base/simd"

// A Span is a match, or a line.
type Span struct{ Start, End int }

// A Lister is a Filter that finds many matches in one call, which pays where they are dense.
type Lister interface {
	// List appends the matches that start at some of the positions from at to limit. They may overlap.
	// No other starts before next. It stops early where an automaton must decide, and counts its false alarms.
	List(dst []Span, buf []byte, at, limit int) (_ []Span, next, misses int)
}

func (f *needleFilter) List(dst []Span, buf []byte, at, limit int) (_ []Span, next, misses int) {
	var found [simd.ListSize]int32
	count, next := f.needle.List(buf[at:limit], &found)
	for _, offset := range found[:count] {
		pos := at + int(offset)
		end := pos + len(f.literal)
		if f.literal == "" || end > len(buf) || string(buf[pos:end]) != f.literal {
			end = f.judge(buf, pos, 1<<len(f.rows)-1)
		}
		switch end {
		case Maybe:
			return dst, pos, misses
		case Miss:
			misses++
		default:
			dst = append(dst, Span{pos, end})
		}
	}
	return dst, at + next, misses
}

// literalOf returns the text that c accepts, if that is just one and needs no looks.
func literalOf(c *rowCheck) string {
	if len(c.rows) > 1 || !c.rows[0].exact || c.before|c.after != 0 {
		return ""
	}
	var text []byte
	for _, place := range c.rows[0].places {
		if place.Len() != 1 {
			return ""
		}
		text = append(text, place.First())
	}
	return string(text)
}
