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
	"adze/internal/base/textfile"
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
}

// Substitute makes a substitution in files, once in each whatever its names, and returns those that it left out as binary.
func (c *Change) Substitute(ctx context.Context, paths []workspace.Path, s Substitution) (binary []workspace.Path, err error) {
	type outcome struct {
		*file
		content []byte
		n       int
		binary  bool
	}
	outcomes := make([]outcome, len(paths))
	room := new(slab.Pool)
	pool := sync.Pool{New: func() any { return newSubstituter(s, room) }}
	err = parallel.Each(len(paths), runtime.GOMAXPROCS(0), func(i int) (err error) {
		o := &outcomes[i]
		if o.file, err = c.load(paths[i]); err != nil || ctx.Err() != nil {
			return cmp.Or(err, context.Cause(ctx))
		}
		body, form := textfile.Decode(o.Before.Data)
		o.binary = !s.Binary && text.Binary(body)
		if o.binary || o.Before.Kind != journal.Regular {
			return nil
		}
		sub := pool.Get().(*substituter)
		defer pool.Put(sub)
		if body, o.n, err = sub.all(paths[i].Given, body); err == nil {
			o.content, err = encode(paths[i].Given, body, form)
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
	room     *slab.Pool
	matcher  *matcher.Matcher
	withCRLF string // the template

	body, result []byte
	copied, n    int
	endings      text.Endings
}

func newSubstituter(s Substitution, room *slab.Pool) *substituter {
	return &substituter{Substitution: s, room: room, matcher: s.Pattern.NewMatcher(), withCRLF: string(text.AppendAs(nil, []byte(s.Template), text.CRLF))}
}

// all returns the new text, and the number of matches.
func (s *substituter) all(name string, body []byte) ([]byte, int, error) {
	s.body, s.result, s.copied, s.n = body, s.room.Make(len(body)+len(body)/16+8*len(s.Template)), 0, 0
	s.endings = (text.Endings{Body: body})
	if s.Pattern.SpansLines() {
		s.within(0, len(body), s.MaxLines)
	} else {
		s.byLine()
	}
	if err := s.matcher.Err(); err != nil {
		return nil, 0, fault.Path(name, err)
	}
	if len(s.result) > MaxSize {
		return nil, 0, journal.TooLarge(name)
	}
	return append(s.result, body[s.copied:]...), s.n, nil
}

func (s *substituter) byLine() {
	for from, lines := 0, 0; from < len(s.body) && (s.MaxLines == 0 || lines < s.MaxLines); lines++ {
		at := s.matcher.FindLine(s.body, from)
		if at < 0 {
			return
		}
		start := from + bytes.LastIndexByte(s.body[from:at], '\n') + 1
		from = at + bytes.IndexByte(s.body[at:], '\n') + 1
		if from == at {
			from = len(s.body)
		}
		s.within(start, len(text.Chomp(s.body[:from])), 0)
	}
}

// within replaces up to most matches in body[from:to], which the pattern sees alone.
func (s *substituter) within(from, to, most int) {
	part := s.body[from:to]
	for at, lastEnd := 0, -1; at <= len(part) && (most == 0 || s.n < most) && len(s.result) <= MaxSize; {
		start, end, ok := s.matcher.Find(part, at)
		if !ok {
			return
		}
		at = max(end, start+1)
		if start == end && (end == lastEnd || !isGap(part, end)) {
			continue
		}
		template := s.Template
		if len(s.withCRLF) > len(template) && s.endings.At(from+start) == text.CRLF {
			template = s.withCRLF
		}
		s.result = s.matcher.Replace(append(s.result, s.body[s.copied:from+start]...), part, start, end, template)
		s.copied, s.n, lastEnd = from+end, s.n+1, end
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
