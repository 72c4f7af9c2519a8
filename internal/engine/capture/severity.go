package capture

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A severity is how surely a line reports a problem. It is judged by the words
// that programs of every kind use, and by no program's format.
type severity int

const (
	harmless severity = iota
	mention           // "failed to connect"
	warning
	failure // "FAIL", "error:", "TypeError:"
)

// maxKeyword is the length of the longest word that keyword knows.
const maxKeyword = len("segmentation")

// classify returns the highest severity among the words of line, and where that word starts.
func classify(line []byte, fragments *fragmentTable) (worst severity, at int) {
	if hasFailureMark(line) {
		return failure, 0
	}
	var state uint64
	for i := 0; i < len(line); i++ {
		state = (state<<1 | fragmentStarts) & fragments[line[i]]
		if state&fragmentEnds == 0 {
			continue
		}
		start, end := i, i
		for start > 0 && isWordByte(line[start-1]) {
			start--
		}
		for end < len(line) && isWordByte(line[end]) {
			end++
		}
		found := judge(line[:start], line[start:end], line[end:])
		if found > worst {
			worst, at = found, start
		}
		i, state = max(i, end-1), 0
	}
	if worst == mention && reportsSuccess(line) {
		return harmless, 0
	}
	return worst, at
}

// hasFailureMark reports whether line starts with a cross, or with an E for error, in place of a word.
func hasFailureMark(line []byte) bool {
	if bytes.HasPrefix(line, []byte("E  ")) || bytes.HasPrefix(line, []byte("E: ")) {
		return true
	}
	first, _ := utf8.DecodeRune(bytes.TrimLeft(line, " "))
	return first >= utf8.RuneSelf && strings.ContainsRune("×✕✖✗✘❌", first)
}

// Lines are searched by Shift-And for a fragment of each word that judge knows, in either case.
// A fragment has four letters, and so four bits of the state.
const (
	fragmentStarts = 0x1111_1111_1111_1111
	fragmentEnds   = fragmentStarts << 3
)

// A fragmentTable holds for each byte the places in the fragments where it stands.
type fragmentTable [256]uint64

func keywordFragments() *fragmentTable {
	var places fragmentTable
	fragments := []string{"erro", " err", "fail", "warn", "fata", "pani", "xcep", "ceba", "segm", "abor", "crit", "t ok", "ndef", "nres"}
	for place, c := range []byte(strings.Join(fragments, "")) {
		places[c] |= 1 << place
		places[unicode.ToUpper(rune(c))] |= 1 << place
	}
	return &places
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_'
}

// judge returns the severity of a word, given the rest of its line.
func judge(before, word, after []byte) severity {
	if string(word) == "ok" && string(bytes.TrimSpace(before)) == "not" {
		return failure
	}
	kind := keyword(word)
	if kind == harmless || isPartOfName(before, after) || countsNone(before, after) {
		return harmless
	}
	emphasised := !bytes.ContainsAny(word, "abcdefghijklmnopqrstuvwxyz") || len(after) > 0 && strings.IndexByte(":[!", after[0]) >= 0
	if kind == mention && emphasised {
		return failure
	}
	return kind
}

func keyword(word []byte) severity {
	switch {
	case bytes.HasSuffix(word, []byte("Error")), bytes.HasSuffix(word, []byte("Exception")):
		return mention
	case bytes.HasSuffix(word, []byte("Warning")):
		return warning
	case len(word) > maxKeyword:
		return harmless
	}
	switch strings.ToLower(string(word)) {
	case "err", "error", "errors", "errored", "fail", "fails", "failed", "failing", "failure", "failures",
		"fatal", "panic", "exception", "aborted", "critical", "segmentation", "undefined", "unresolved":
		return mention
	case "warn", "warning", "warnings":
		return warning
	case "traceback", "panicked":
		return failure
	}
	return harmless
}

// isPartOfName reports whether the word between before and after belongs to a path or a flag, as in src/error.c or --fail-fast.
func isPartOfName(before, after []byte) bool {
	if bytes.HasSuffix(before, []byte("/")) || bytes.HasSuffix(before, []byte(" --")) {
		return true
	}
	return len(after) > 1 && strings.IndexByte("./-", after[0]) >= 0 && isWordByte(after[1])
}

// countsNone reports whether the word between before and after is counted as zero, as in "0 errors" or "failed=0".
func countsNone(before, after []byte) bool {
	before = bytes.TrimSuffix(before, []byte(" "))
	previous := before[bytes.LastIndexAny(before, " \t(")+1:]
	if string(previous) == "0" || bytes.EqualFold(previous, []byte("no")) {
		return true
	}
	rest, zero := bytes.CutPrefix(bytes.TrimLeft(after, ":= "), []byte("0"))
	return zero && (len(rest) == 0 || strings.IndexByte(" ,;)\n", rest[0]) >= 0)
}

// reportsSuccess reports whether line is that of a test that passed, whatever its name.
func reportsSuccess(line []byte) bool {
	line = bytes.TrimSpace(line)
	return bytes.HasSuffix(line, []byte(" ok")) || bytes.HasPrefix(line, []byte("ok ")) || bytes.Contains(line, []byte("PASS"))
}
