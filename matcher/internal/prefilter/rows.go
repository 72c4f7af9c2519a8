package prefilter

import (
	"slices"
	"unicode/utf8"

	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

const (
	maxRows   = 64
	maxRowLen = 128
	maxForks  = 12 // closed rows for each open one
)

// A row is a stretch of fixed length, with the bytes that may stand at each place.
type row struct {
	places []charset.Bytes
	closed bool // it stops short of what has been read of the pattern
	loose  bool // it allows text that the pattern does not
}

// A speller turns the start of a pattern into rows, in the order of the
// pattern's preference. Every match starts with one of them.
type speller struct {
	fuel int // bounds the work on a large pattern
}

func (s *speller) spell(items []*syntax.Node) []row {
	return s.sequence([]row{{places: make([]charset.Bytes, 0, 16)}}, items)
}

func countOpen(rows []row) (n int) {
	for i := range rows {
		if !rows[i].closed {
			n++
		}
	}
	return n
}

func closeAll(rows []row) []row {
	for i := range rows {
		rows[i].closed = true
	}
	return rows
}

func (s *speller) sequence(rows []row, items []*syntax.Node) []row {
	for i := 0; i < len(items) && countOpen(rows) > 0; i++ {
		rows = s.extend(rows, items[i])
	}
	return rows
}

// extend adds n to the open rows, in place.
func (s *speller) extend(rows []row, n *syntax.Node) []row {
	s.fuel -= len(rows)
	if s.fuel < 0 {
		return closeAll(rows)
	}
	switch n.Op {
	case syntax.Assert:
		for i := range rows {
			rows[i].loose = true
		}
	case syntax.Literal:
		return literal(rows, n.Text, n.Fold)
	case syntax.Class:
		if n.Bytes {
			return grow(rows, false, n.Set.Below(256))
		}
		return class(rows, n.Set)
	case syntax.Concat:
		return s.sequence(rows, n.Subs)
	case syntax.Alternate:
		return s.branch(rows, n.Subs)
	case syntax.Repeat:
		return s.repeat(rows, n)
	}
	return rows
}

func (s *speller) repeat(rows []row, n *syntax.Node) []row {
	for i := 0; i < n.Min && countOpen(rows) > 0; i++ {
		rows = s.extend(rows, n.Subs[0])
	}
	switch {
	case n.Max == n.Min:
		return rows
	case n.Max > n.Min+1:
		return closeAll(rows)
	case n.Lazy:
		return s.branch(rows, []*syntax.Node{{}, n.Subs[0]})
	}
	return s.branch(rows, []*syntax.Node{n.Subs[0], {}})
}

func (s *speller) branch(rows []row, subs []*syntax.Node) []row {
	if len(rows)+countOpen(rows)*(len(subs)-1) > maxRows {
		return closeAll(rows)
	}
	out := make([]row, 0, len(rows)+len(subs))
	for _, r := range rows {
		if r.closed {
			out = append(out, r)
			continue
		}
		for _, sub := range subs {
			r.places = slices.Clip(r.places)
			out = append(out, s.extend([]row{r}, sub)...)
			if len(out) > maxRows {
				return closeAll(rows)
			}
		}
	}
	return out
}

func grow(rows []row, loose bool, places ...charset.Bytes) []row {
	for i := range rows {
		r := &rows[i]
		r.closed = r.closed || len(r.places) >= maxRowLen
		if !r.closed {
			r.places, r.loose = append(r.places, places...), r.loose || loose
		}
	}
	return rows
}

func literal(rows []row, text string, fold syntax.Fold) []row {
	for text != "" && countOpen(rows) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		if fold == syntax.FoldUnicode && syntax.FoldsWide(c) {
			rows, text = class(rows, fold.Cases(c)), text[size:]
			continue
		}
		rows, text = grow(rows, false, cases(text[0], fold != syntax.FoldNone)), text[1:]
	}
	return rows
}

// cases returns c, and if fold is set its other ASCII case.
func cases(c byte, fold bool) (set charset.Bytes) {
	set.Add(c)
	if fold && charset.IsLetter(c) {
		set.Add(c ^ 0x20)
	}
	return set
}

// class goes on with the shortest members of set. The longer ones are rare as
// a rule, and end a row of their own, so that rows add up and do not multiply.
func class(rows []row, set charset.Set) []row {
	if set.IsASCII() {
		return grow(rows, false, set.Below(utf8.RuneSelf))
	}
	encodings := set.Encodings()
	size := 1 + slices.IndexFunc(encodings[:], func(e charset.Encoding) bool { return e.Some })
	if longer := commonPlaces(encodings[size:], size+1); longer != nil {
		if open := countOpen(rows); len(rows)+open > min(maxRows, maxForks*open) {
			return closeAll(rows)
		}
		forked := make([]row, 0, 2*len(rows))
		for _, r := range rows {
			if !r.closed {
				forked = append(forked, row{places: slices.Concat(r.places, longer), closed: true})
			}
			forked = append(forked, r)
		}
		rows = forked
	}
	return grow(rows, !encodings[size-1].Exact, encodings[size-1].Places[:size]...)
}

// commonPlaces merges the places that all encodings have; the first is size bytes long.
func commonPlaces(encodings []charset.Encoding, size int) (places []charset.Bytes) {
	for i, e := range encodings {
		if !e.Some {
			continue
		}
		if places == nil {
			places = make([]charset.Bytes, size+i)
		}
		for j := range places {
			places[j] = places[j].Union(e.Places[j])
		}
	}
	return places
}
