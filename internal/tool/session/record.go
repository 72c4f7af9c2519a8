// Package session keeps the record of what a session has read.
package session

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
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
}

// maxSpans bounds a record. Forgetting a span only costs a text that is sent twice.
const maxSpans = 64

// Know records the file's content. If that is new, none of it has been shown.
func (r *Record) Know(digest Digest) {
	if r.Digest != digest {
		*r = Record{Digest: digest}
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
	var before, after []Span
	for _, old := range r.Shown {
		switch {
		case old.Last+1 < s.First:
			before = append(before, old)
		case s.Last+1 < old.First:
			after = append(after, old)
		default:
			s = Span{min(s.First, old.First), max(s.Last, old.Last)}
		}
	}
	r.Shown = lastSpans(slices.Concat(before, []Span{s}, after))
}

func lastSpans(spans []Span) []Span { return spans[max(0, len(spans)-maxSpans):] }
