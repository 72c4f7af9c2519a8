// Package vet finds, in a model's new text, what was never meant to be in the file: something
// that read put into its answer, a placeholder for code, or an escape that went wrong.
//
// Ordinary code must pass, so each check wants strong evidence, and none
// objects to a thing that the file or the old text already holds.
//
// Taken as new files, none of the 78,611 text files of Linux and 10,756 of Go is refused. The checks
// were adjusted for five comments in those trees, so other code may fare a little worse. To measure a tree:
//
//	VET_TREE=DIR go test ./editor/internal/vet -bench FalseAlarms -benchtime 1x
package vet

import (
	"bytes"
	"fmt"
	"strconv"
	"sync"
	"unicode/utf8"

	"adze/editor/internal/text"
)

// CutAt is the number of characters after which read cuts a line.
const CutAt = 2000

// A Finding is what is wrong with a text, and how to mend it.
type Finding struct{ What, Advice string }

// A File is the text that new texts are going into. It looks through that only when
// one of them is suspect, and then once, so that many edits do not each cost a pass.
type File struct {
	body     []byte
	numbered func() bool
	binary   func() bool
	cutEnds  func() map[string]bool // how each long line ends once it is cut
	known    map[string]bool        // whether it holds a suspect line
}

// NewFile returns a File for the decoded text body, which is empty for a new file.
func NewFile(body []byte) *File {
	return &File{
		body: body, known: map[string]bool{},
		numbered: sync.OnceValue(func() bool { numbered, _ := countNumbered(body); return numbered > 0 }),
		binary:   sync.OnceValue(func() bool { return text.Binary(body) }),
		cutEnds:  sync.OnceValue(func() map[string]bool { return cutEnds(body) }),
	}
}

// Whole checks a text that is to be all of the file.
func (f *File) Whole(new []byte) *Finding {
	if escapedNewlines(new) && !escapedNewlines(f.body) {
		return &Finding{`is one line, with \n where its lines should end`, "send real newlines"}
	}
	return f.Part(f.body, new)
}

// Part checks a text that is to take the place of old.
func (f *File) Part(old, new []byte) *Finding {
	if text.Binary(new) && !f.binary() {
		return &Finding{"holds a NUL byte, which would make the file binary", `if the escape was meant, write its backslash too, as in \\0`}
	}
	if numbered, all := countNumbered(new); 2*numbered > all && !f.numbered() {
		return &Finding{"holds the line numbers of a listing, which are not in the file", "leave them out"}
	}
	shrinks := sync.OnceValue(func() bool { return text.Count(old) >= 6 && 2*text.Count(new) < text.Count(old) })
	for line := range bytes.Lines(new) {
		line = bytes.TrimSpace(line)
		var found *Finding
		switch {
		case isFrame(line):
			found = &Finding{fmt.Sprintf("holds %.80q, which is a note of read and not a part of the file", line), "leave it out"}
		case f.isCut(line):
			found = &Finding{fmt.Sprintf("holds a line (%.40q) that was cut short when it was shown", line), "change a part of that line with an edit, so that the rest of it stays"}
		case isPlaceholder(line) || isBareEllipsis(line) && shrinks():
			found = &Finding{fmt.Sprintf("holds %.80q in place of code that was left out", line), "send that code in full, or edit only the parts that change"}
		default:
			continue
		}
		if !f.holds(line) {
			return found
		}
	}
	return nil
}

// holds reports whether the file has a line that ends with line.
func (f *File) holds(line []byte) bool {
	held, ok := f.known[string(line)]
	if !ok {
		for own := range bytes.Lines(f.body) {
			held = held || bytes.HasSuffix(bytes.TrimSpace(own), line)
		}
		f.known[string(line)] = held
	}
	return held
}

// countNumbered counts the lines that stand behind a rising number as a listing prints it, and all that are not blank.
func countNumbered(b []byte) (numbered, all int) {
	last := 0
	for line := range bytes.Lines(b) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		all++
		if n := listingNumber(line); n > last {
			numbered, last = numbered+1, n
		}
	}
	return numbered, all
}

// listingNumber returns N for a line that starts as "%05d| " or "%6d\t" would print N, and else 0.
func listingNumber(line []byte) int {
	const barWidth, tabWidth = 5, 6
	digits := bytes.TrimLeft(line, " ")
	rest := bytes.TrimLeft(digits, "0123456789")
	padded, width := len(digits) < len(line), len(line)-len(rest)
	bar := !padded && width == barWidth && digits[0] == '0' && (bytes.HasPrefix(rest, []byte("| ")) || string(text.Chomp(rest)) == "|")
	tab := padded && width == tabWidth && (bytes.HasPrefix(rest, []byte("\t")) || bytes.HasPrefix(rest, []byte("→")))
	if !bar && !tab {
		return 0
	}
	n, _ := strconv.Atoi(string(digits[:len(digits)-len(rest)]))
	return n
}

// isFrame reports whether a line is one that read prints around a file's lines.
func isFrame(line []byte) bool {
	for _, start := range [...]string{"(End of file - total ", "(File has more lines. Use ", "(Output truncated at ", "--- FILE CONTENT (truncated) ---", "IMPORTANT: The file content has been truncated."} {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return false
}

const cutEndSize = 32 // bytes by which a cut line is known, even if its start was edited

func cutEnds(body []byte) map[string]bool {
	ends := map[string]bool{}
	for line := range bytes.Lines(body) {
		line = text.Chomp(line)
		if len(line) <= CutAt {
			continue
		}
		end := 0
		for n := 0; n < CutAt && end < len(line); n++ {
			_, size := utf8.DecodeRune(line[end:])
			end += size
		}
		if shown := bytes.TrimSpace(line[:end]); end < len(line) && len(shown) >= cutEndSize {
			ends[string(shown[len(shown)-cutEndSize:])] = true
		}
	}
	return ends
}

// isCut reports whether a line ends where one of the file's was cut, and in the dots that mark the cut or at its length.
func (f *File) isCut(line []byte) bool {
	shown, dotted := bytes.CutSuffix(line, []byte("..."))
	shown = bytes.TrimSpace(shown)
	if len(shown) < cutEndSize || !dotted && (len(line) < CutAt || utf8.RuneCount(line) != CutAt) {
		return false
	}
	return f.cutEnds()[string(shown[len(shown)-cutEndSize:])]
}

// escapedNewlines reports whether a document is one line, in which \n stands for the ends of lines.
// Within quotes it is an ordinary escape, and before a small letter it may start a word, as in C:\new or \newpage.
func escapedNewlines(b []byte) bool {
	b = bytes.TrimRight(b, text.CRLF)
	if bytes.Contains(b, []byte(text.LF)) {
		return false
	}
	var escapes, clear int
	var quote byte
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c == '\\' && i+1 < len(b):
			i++
			if b[i] == 'n' && quote == 0 {
				escapes++
				if i+1 == len(b) || b[i+1] < 'a' || b[i+1] > 'z' || i > 1 && bytes.ContainsAny(b[i-2:i-1], ";)") {
					clear++
				}
			}
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '`' || c == '\'' && !isApostrophe(b, i)):
			quote = c
		}
	}
	return escapes >= 3 && clear > 0 || escapes == 2 && bytes.HasSuffix(b, []byte(`\n`))
}

// isApostrophe tells the mark in "don't" from a quote, which at most one letter leads, as in b'x'.
func isApostrophe(b []byte, i int) bool {
	letter := func(at int) bool { return at >= 0 && b[at]|0x20 >= 'a' && b[at]|0x20 <= 'z' }
	return letter(i-1) && (letter(i-2) || b[i-1] == 'I')
}
