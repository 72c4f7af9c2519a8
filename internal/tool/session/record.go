// Package session keeps the record of what a session has read.
package session

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"math"
	"slices"
)

// A Digest is the SHA-256 of a file's bytes, in hex.
type Digest string

// Sum returns the digest of content.
func Sum(content []byte) Digest {
	sum := sha256.Sum256(content)
	return Digest(hex.EncodeToString(sum[:]))
}

// SumReader returns the digest of all that r holds.
func SumReader(r io.Reader) (Digest, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, r)
	return Digest(hex.EncodeToString(hash.Sum(nil))), err
}

// A Span is the lines First to Last, counted from 1.
type Span struct {
	First int `json:"first"`
	Last  int `json:"last"`
}

// A Record is what a session knows of one file. The zero Record knows nothing.
type Record struct {
	Digest  Digest `json:"sha256"`            // of the content last read or written
	Shown   []Span `json:"shown,omitempty"`   // of that content; in order, and apart from one another
	Skipped []Span `json:"skipped,omitempty"` // reads answered with a note, and not asked for again since

	Partial bool   `json:"partial,omitempty"` // the session has read the file, but neither seen nor written all of it
	Seen    []Span `json:"seen,omitempty"`    // what it has seen, while that is so
	Unread  bool   `json:"unread,omitempty"`  // it has edited the file, but never read it
}

func (r *Record) isEmpty() bool { return r.Digest == "" && !r.Partial }

// maxSpans bounds a record. Forgetting a span only costs a text that is sent twice.
const maxSpans = 64

// End is a line past the last of any file. A span that reaches a file's end may stop here, or later.
const End = math.MaxInt / 4

// Know records the content of a file that is being read. If that is new, none of it has been shown.
func (r *Record) Know(digest Digest) {
	if r.Digest != digest {
		*r = Record{Digest: digest, Partial: true}
	}
	r.Glimpse()
}

// Glimpse records that something of the file is shown, such as its outline, which is not the same as reading it.
func (r *Record) Glimpse() {
	if r.Digest == "" || r.Unread {
		r.Partial, r.Unread = true, false
	}
}

// Wrote records a content that the session gave the file, whole or by an edit.
func (r *Record) Wrote(digest Digest, whole bool) {
	if r.Digest != digest {
		*r = Record{Digest: digest, Partial: r.Partial, Unread: r.Unread || r.Digest == "" && !r.Partial}
	}
	if whole {
		r.Partial, r.Unread = false, false
	}
}

// Repeats reports whether a read of s should get a note in place of its text:
// all of it was shown, and it did not get the note last time.
func (r *Record) Repeats(digest Digest, s Span) bool {
	covers := func(shown Span) bool { return shown.First <= s.First && s.Last <= shown.Last }
	return r.Digest == digest && slices.ContainsFunc(r.Shown, covers) && !slices.Contains(r.Skipped, s)
}

// Skip records that a read of s got the note.
func (r *Record) Skip(s Span) { r.Skipped = lastSpans(append(r.Skipped, s)) }

// Show records that the text of s was shown.
func (r *Record) Show(s Span) {
	r.Skipped = slices.DeleteFunc(r.Skipped, func(skipped Span) bool { return skipped == s })
	r.Shown = join(r.Shown, s)
	r.See(s)
}

// See records that the session has seen the lines s whole, in whatever form.
func (r *Record) See(s Span) {
	if !r.Partial {
		return
	}
	r.Seen = join(r.Seen, s)
	if r.Seen[0].First <= 1 && r.Seen[0].Last >= End {
		r.Partial, r.Seen = false, nil
	}
}

// join returns spans, which are in order and apart, with s among them.
func join(spans []Span, s Span) []Span {
	var before, after []Span
	for _, old := range spans {
		switch {
		case old.Last+1 < s.First:
			before = append(before, old)
		case s.Last+1 < old.First:
			after = append(after, old)
		default:
			s = Span{min(s.First, old.First), max(s.Last, old.Last)}
		}
	}
	return lastSpans(slices.Concat(before, []Span{s}, after))
}

func lastSpans(spans []Span) []Span { return spans[max(0, len(spans)-maxSpans):] }
