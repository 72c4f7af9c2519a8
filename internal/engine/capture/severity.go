package capture

import (
	"bytes"
	"strings"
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
func classify(line []byte) (worst severity, at int) {
	var recent uint32 // the last four bytes, in lower case
	for i := 0; i < len(line); i++ {
		recent = recent<<8 | uint32(line[i]|0x20)
		if !inKeyword(recent) {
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
		i = max(i, end-1)
	}
	if worst == mention && reportsSuccess(line) {
		return harmless, 0
	}
	return worst, at
}

// inKeyword is a quick test for four letters of any word that judge knows.
func inKeyword(letters uint32) bool {
	switch letters {
	case 'e'<<24 | 'r'<<16 | 'r'<<8 | 'o', ' '<<24 | 'e'<<16 | 'r'<<8 | 'r', 'f'<<24 | 'a'<<16 | 'i'<<8 | 'l',
		'w'<<24 | 'a'<<16 | 'r'<<8 | 'n', 'f'<<24 | 'a'<<16 | 't'<<8 | 'a', 'p'<<24 | 'a'<<16 | 'n'<<8 | 'i',
		'x'<<24 | 'c'<<16 | 'e'<<8 | 'p', 'c'<<24 | 'e'<<16 | 'b'<<8 | 'a', 's'<<24 | 'e'<<16 | 'g'<<8 | 'm',
		'a'<<24 | 'b'<<16 | 'o'<<8 | 'r', 'c'<<24 | 'r'<<16 | 'i'<<8 | 't', 't'<<24 | ' '<<16 | 'o'<<8 | 'k':
		return true
	}
	return false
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
		"fatal", "panic", "exception", "aborted", "critical", "segmentation":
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
