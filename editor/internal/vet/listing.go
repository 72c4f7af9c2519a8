package vet

import (
	"bytes"
	"strconv"

	"adze/editor/internal/text"
)

// isListing reports whether new has lines behind the numbers of a listing, where the file has none.
// One is enough, unless it stands in a Markdown fence, which may quote a listing.
func (f *File) isListing(new []byte) bool {
	var numbered, all, last int
	fenced := false
	for line := range bytes.Lines(new) {
		trimmed := bytes.TrimSpace(line)
		if len(trimmed) == 0 {
			continue
		}
		all++
		fenced = fenced != bytes.HasPrefix(trimmed, []byte("```"))
		n, form := lineNumber(line)
		switch {
		case form == padded && f.numbers().padded:
			return false
		// Without padding it could be data, so it must be one of the file's lines, and unlike all of them.
		case form == padded, form == wide && n <= f.lines()+1 && !f.numbers().any:
			if !fenced {
				return true
			}
			if n > last {
				numbered, last = numbered+1, n
			}
		}
	}
	return 2*numbered > all
}

// A numberForm is how a number that leads a line, before a bar or a tab, is printed.
type numberForm int

const (
	unnumbered numberForm = iota
	other                 // as no listing prints it
	padded                // as "%05d| " or "%6d\t" does, with padding
	wide                  // as one of those does, and so long that it has none
)

// lineNumber returns the number that leads a line, and its form.
func lineNumber(line []byte) (int, numberForm) {
	const barWidth, tabWidth = 5, 6
	digits := bytes.TrimLeft(line, " ")
	if len(digits) == 0 || digits[0] < '0' || digits[0] > '9' {
		return 0, unnumbered
	}
	rest := bytes.TrimLeft(digits, "0123456789")
	spaced, zeroed, width := len(digits) < len(line), digits[0] == '0', len(line)-len(rest)
	bar := bytes.HasPrefix(rest, []byte("| ")) || string(text.Chomp(rest)) == "|"
	tab := bytes.HasPrefix(rest, []byte("\t")) || bytes.HasPrefix(rest, []byte("→"))
	if !bar && !tab {
		return 0, unnumbered
	}
	n, _ := strconv.Atoi(string(digits[:len(digits)-len(rest)]))
	switch {
	case n == 0:
	case bar && !spaced && zeroed && width == barWidth, tab && spaced && !zeroed && width == tabWidth:
		return n, padded
	case !spaced && !zeroed && (bar && width >= barWidth || tab && width >= tabWidth):
		return n, wide
	}
	return n, other
}

// A numbering says which forms of number lead the lines of a file.
type numbering struct{ any, padded bool }

func numberingOf(body []byte) (found numbering) {
	for line := range bytes.Lines(body) {
		_, form := lineNumber(line)
		found.any = found.any || form != unnumbered
		found.padded = found.padded || form == padded
	}
	return found
}

const openTag, closeTag = "<file>", "</file>"

// isFramed reports whether a text starts or ends with the tag in which read wraps a file, other than as XML would.
func isFramed(b []byte) bool {
	first, rest, _ := bytes.Cut(b, []byte(text.LF))
	if string(bytes.TrimSuffix(first, []byte("\r"))) == openTag {
		rest = bytes.TrimSpace(rest)
		return len(rest) > 1 && (rest[0] != '<' || !isLetter(rest[1]))
	}
	return bytes.HasSuffix(bytes.TrimSpace(b), []byte(text.LF+closeTag)) && !bytes.Contains(b, []byte("<file"))
}

// isNote reports whether a line is one that read prints beside a file's lines.
func isNote(line []byte) bool {
	startsWith := func(starts ...string) bool {
		for _, start := range starts {
			if bytes.HasPrefix(line, []byte(start)) {
				return true
			}
		}
		return false
	}
	if line[0] != '(' {
		return startsWith("--- FILE CONTENT (truncated) ---", "IMPORTANT: The file content has been truncated.", "Here's the result of running `cat -n` on ")
	}
	has := func(words string) bool { return bytes.Contains(line, []byte(words)) }
	return startsWith("(End of file - total ", "(File has more lines. Use ", "(Output truncated at ") ||
		startsWith("(Showing lines ", "(Output capped at ") && has(". Use ") ||
		startsWith("(End of ") && has(" - lines ") ||
		startsWith("(Line ", "(Lines ") && has(": cut at ") ||
		has(" is not UTF-8, so some bytes show as U+FFFD.")
}
