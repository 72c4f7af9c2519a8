package editor

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"sync"
	"unicode/utf8"

	"adze/editor/internal/journal"
	"adze/editor/internal/slab"
	"adze/editor/internal/text"
	"adze/internal/base/fault"
	"adze/internal/base/parallel"
	"adze/internal/base/workspace"
	"adze/matcher"
)

// A Substitution puts Template, with its $1 and $name filled in, in place of each match of Pattern.
// No match takes in the CR of a line's ending unless it spans lines, and an LF in Template takes that ending.
type Substitution struct {
	Pattern  *matcher.Pattern
	Template string
	MaxLines int  // matching lines, or matches that span lines, to change in each file; 0 is all
	Binary   bool // change binary files too

	// Filter, if set, is given the text of each file, and returns what tells the matches to replace by their offsets.
	Filter func(p workspace.Path, text []byte) func(start, end int) bool
	// Confirm is like Filter, and is asked after it, with the new text. It sees one file after another, in their order.
	Confirm func(p workspace.Path, text []byte) func(start, end int, replacement []byte) bool
}

// Substitute makes a substitution in files, once in each whatever its names, and returns those that it left out as binary.
func (c *Change) Substitute(ctx context.Context, paths []workspace.Path, s Substitution) (binary []workspace.Path, err error) {
	type outcome struct {
		*file
		content []byte
		n       int
		binary  bool
	}
	if err := c.lock(paths...); err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(paths))
	room := new(slab.Pool)
	pool := sync.Pool{New: func() any { return newSubstituter(s, room) }}
	workers := runtime.GOMAXPROCS(0)
	if s.Confirm != nil {
		workers = 1
	}
	err = parallel.Each(len(paths), workers, func(i int) (err error) {
		o, name := &outcomes[i], paths[i].Given
		if o.file, err = c.load(paths[i]); err != nil || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
		body, form, err := c.decode(name, o.Before.Data)
		o.binary = !s.Binary && text.Binary(body)
		if err != nil || o.binary || o.Before.Kind != journal.Regular {
			return err
		}
		sub := pool.Get().(*substituter)
		defer pool.Put(sub)
		sub.inspector = c.inspect(name, body)
		edit := func(body []byte) ([]byte, error) {
			if s.Filter != nil {
				sub.wanted = s.Filter(paths[i], body)
			}
			if s.Confirm != nil {
				sub.confirmed = s.Confirm(paths[i], body)
			}
			result, err := sub.all(body)
			o.n += sub.n
			return result, err
		}
		if cells := c.cells(o.file, body); cells != nil {
			body, err = cells.Map(edit)
		} else {
			body, err = edit(body)
		}
		if err == nil && o.n > 0 {
			err = sub.checkPart(nil, []byte(s.Template))
		}
		if err == nil {
			o.content, err = encode(name, body, form)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, o := range outcomes {
		if o.binary {
			binary = append(binary, paths[i])
		}
		if o.n == 0 || o.named || c.firstName(o.file) != o.file {
			continue
		}
		if bytes.Equal(o.content, o.Before.Data) { // it need not be writable
			o.named, c.order = true, append(c.order, o.file)
		} else if err := c.claim(o.file); err != nil {
			return nil, err
		}
		o.After.Data, o.replacements = o.content, o.n
	}
	return binary, nil
}

// A substituter works on one text after another.
type substituter struct {
	Substitution
	*inspector
	room      *slab.Pool
	matcher   *matcher.Matcher
	withCRLF  string                                        // the template
	wanted    func(start, end int) bool                     // nil is every match
	confirmed func(start, end int, replacement []byte) bool // likewise

	body, result []byte
	copied, n    int
	offered      int // matches that were wanted, confirmed or not
	endings      text.Endings
	err          error
}

func newSubstituter(s Substitution, room *slab.Pool) *substituter {
	return &substituter{Substitution: s, room: room, matcher: s.Pattern.NewMatcher(), withCRLF: string(text.AppendAs(nil, []byte(s.Template), text.CRLF))}
}

// all returns the new text, and leaves the number of matches in n.
func (s *substituter) all(body []byte) ([]byte, error) {
	s.body, s.result, s.copied, s.n, s.err = body, s.room.Make(len(body)+len(body)/16+8*len(s.Template)), 0, 0, nil
	s.endings = (text.Endings{Body: body})
	if s.Pattern.SpansLines() {
		s.within(0, len(body), s.MaxLines)
	} else {
		s.byLine()
	}
	if err := s.matcher.Err(); err != nil {
		return nil, fault.Path(s.name, err)
	}
	if s.err != nil {
		return nil, s.err
	}
	s.reserve(len(body), 0)
	return append(s.result, body[s.copied:]...), nil
}

// reserve makes room for the text up to offset, and extra bytes. Where append would leave
// a trail of ever larger copies, it goes by how much the text has grown so far.
func (s *substituter) reserve(offset, extra int) {
	needed := len(s.result) + offset - s.copied + extra
	if needed <= cap(s.result) {
		return
	}
	size := needed
	if offset < len(s.body) {
		estimate := float64(needed) * float64(len(s.body)) / float64(offset+1) * 1.02
		size = int(min(max(estimate, 1.25*float64(needed)), 4*float64(needed)))
	}
	s.result = append(slab.Make(size), s.result...)
}

func (s *substituter) byLine() {
	for from, lines := 0, 0; from < len(s.body) && s.err == nil && (s.MaxLines == 0 || lines < s.MaxLines); {
		at := s.matcher.FindLine(s.body, from)
		if at < 0 {
			return
		}
		start := from + bytes.LastIndexByte(s.body[from:at], '\n') + 1
		from = at + bytes.IndexByte(s.body[at:], '\n') + 1
		if from == at {
			from = len(s.body)
		}
		before := s.offered
		s.within(start, len(text.Chomp(s.body[:from])), 0)
		if s.wanted == nil || s.offered > before {
			lines++
		}
	}
}

// within replaces up to most matches in body[from:to], which the pattern sees alone.
func (s *substituter) within(from, to, most int) {
	part := s.body[from:to]
	for at, lastEnd := 0, -1; at <= len(part) && (most == 0 || s.n < most) && s.err == nil; {
		start, end, ok := s.matcher.Find(part, at)
		if !ok {
			return
		}
		at = max(end, start+1)
		if start == end && (end == lastEnd || !isGap(part, end)) || s.wanted != nil && !s.wanted(from+start, from+end) {
			continue
		}
		s.offered++
		template := s.Template
		if len(s.withCRLF) > len(template) && s.endings.At(from+start) == text.CRLF {
			template = s.withCRLF
		}
		if s.confirmed != nil && !s.confirmed(from+start, from+end, s.matcher.Replace(nil, part, start, end, template)) {
			lastEnd = end
			continue
		}
		s.reserve(from+start, len(template)+2*(end-start))
		s.result = s.matcher.Replace(append(s.result, s.body[s.copied:from+start]...), part, start, end, template)
		s.copied, s.n, lastEnd = from+end, s.n+1, end
		if len(s.result) > MaxSize {
			s.err = journal.TooLarge(s.name)
		} else if s.legacy() {
			s.err = s.checkMatch(s.body, from+start, from+end)
		}
	}
}

// isGap reports whether text may be put in at an offset: not inside a character or a CRLF, nor after the last newline.
func isGap(b []byte, at int) bool {
	if at == len(b) {
		return !text.Ended(b)
	}
	for start := at - 1; start >= max(0, at-utf8.UTFMax+1) && !utf8.RuneStart(b[at]); start-- {
		if _, size := utf8.DecodeRune(b[start:]); start+size > at {
			return false
		}
	}
	return at == 0 || string(b[at-1:at+1]) != text.CRLF
}
