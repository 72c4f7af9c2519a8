// Package find locates the old text of a replacement, in time that grows in step with the file.
package find

import (
	"bytes"
	"iter"

	"adze/editor/internal/text"
)

// A Match is the bytes from Start up to End.
type Match struct{ Start, End int }

// Exact yields each occurrence of old in body, those that overlap too. An LF in old also matches CRLF.
func Exact(body, old []byte) iter.Seq[Match] {
	crlf, lf := []byte(text.CRLF), []byte(text.LF)
	if bytes.Count(old, lf) == bytes.Count(old, crlf) || !bytes.Contains(body, crlf) {
		return func(yield func(Match) bool) {
			for start := range offsets(body, old) {
				if !yield(Match{start, start + len(old)}) {
					return
				}
			}
		}
	}
	// Both are searched without the CRs of their line endings. Those that old insists on are checked afterwards.
	bareBody, bareOld := bytes.ReplaceAll(body, crlf, lf), bytes.TrimSuffix(bytes.ReplaceAll(old, crlf, lf), []byte("\r"))
	return func(yield func(Match) bool) {
		starts, ends := newUnstripper(body), newUnstripper(body)
		for start := range offsets(bareBody, bareOld) {
			m := Match{starts.offset(start), ends.offset(start + len(bareOld))}
			if len(bareOld) < len(old) {
				size, ok := prefixSize(body[m.Start:], old)
				m.End = m.Start + size
				if !ok {
					continue
				}
			}
			if !yield(m) {
				return
			}
		}
	}
}

// offsets yields each place where old starts.
func offsets(body, old []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, step := bytes.Index(body, old), len(old); at >= 0 && yield(at); {
			// Where two overlap, old repeats itself, and the next is known from the bytes that are new.
			if step < len(old) && bytes.HasPrefix(body[at+len(old):], old[len(old)-step:]) {
				at += step
			} else if step = bytes.Index(body[at+1:], old) + 1; step > 0 {
				at += step
			} else {
				return
			}
		}
	}
}

// prefixSize returns how much of body's start matches old.
func prefixSize(body, old []byte) (size int, ok bool) {
	for _, c := range old {
		if c == '\n' && bytes.HasPrefix(body[size:], []byte(text.CRLF)) {
			size++
		}
		if size == len(body) || body[size] != c {
			return 0, false
		}
		size++
	}
	return size, true
}

// An unstripper turns rising offsets of a text without the CRs of its endings into those of the text itself.
type unstripper struct {
	body    []byte
	next    int // the first CRLF not yet passed, or -1
	dropped int
}

func newUnstripper(body []byte) *unstripper {
	return &unstripper{body: body, next: bytes.Index(body, []byte(text.CRLF))}
}

func (u *unstripper) offset(bare int) int {
	for u.next >= 0 && u.next < bare+u.dropped {
		u.dropped++
		if i := bytes.Index(u.body[u.next+2:], []byte(text.CRLF)); i >= 0 {
			u.next += 2 + i
		} else {
			u.next = -1
		}
	}
	return bare + u.dropped
}
