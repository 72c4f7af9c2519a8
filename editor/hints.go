package editor

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"adze/editor/internal/find"
	"adze/editor/internal/notebook"
	"adze/editor/internal/text"
	"adze/internal/base/lookalike"
)

const otherNesting = "Its lines are there, but nested differently, so the depth of the new ones would be a guess; copy the file's indents."

func (r *replacer) noMatch(body []byte, hint string) error {
	return &NoMatchError{Path: r.name, Old: r.Old, Nearest: nearest(body, r.old), hint: hint}
}

func nearest(body, wanted []byte) string {
	return strings.ReplaceAll(text.Nearest(body, wanted), notebook.Separator, "(the next cell)")
}

// likelyCause says why Old, which is not in body, may have been taken to be there. It is "" if nothing points to a cause.
func (r *replacer) likelyCause(body []byte) string {
	occurs := func(s string) bool { return s != "" && s != r.Old && contains(body, s) }
	switch {
	case occurs(strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\"`, `"`).Replace(r.Old)):
		return `It is taken literally, so write real newlines, tabs and quotes in place of \n, \t and \".`
	case occurs(regexp.MustCompile(`(?m)^ *\d+(\| ?|\t|→)`).ReplaceAllString(r.Old, "")):
		return "It holds the line numbers of a listing, which are not in the file; leave them out of both texts."
	case occurs(strings.ReplaceAll(r.Old, text.LF, "\r")):
		return "These lines of the file end in a CR alone, which LF does not match; quote the CRs, or stay within one line."
	}
	if cause := invisibleCause(body, r.old); cause != "" {
		return cause
	}
	if len(r.New) >= 8 && occurs(r.New) {
		return "The new text is already there, so this edit may have been made before."
	}
	return ""
}

// invisibleCause says how wanted differs from a part of body that looks the same, or is "".
func invisibleCause(body, wanted []byte) string {
	if addsNonASCII(nil, wanted) && !utf8.Valid(body) {
		return "The file is not UTF-8, and read shows U+FFFD for its other bytes; name its encoding, such as windows-1252, to read and to change them."
	}
	plain := func(b []byte) []byte { return []byte(lookalike.Key(string(bytes.Map(text.Fold, b)))) }
	if !addsNonASCII(nil, wanted) && !addsNonASCII(nil, body) || len(body) > 16<<20 {
		return ""
	}
	plainBody, plainWanted := plain(body), plain(wanted)
	if len(plainWanted) == 0 {
		return ""
	}
	for m := range find.Exact(plainBody, plainWanted) {
		line := lineOf(plainBody, m.Start)
		rest, column := body[text.SkipLines(body, 0, line-1):], m.Start-bytes.LastIndexByte(plainBody[:m.Start], '\n')-1
		for part := range bytes.Lines(wanted) {
			own := rest[:text.SkipLines(rest, 0, 1)]
			if !bytes.Contains(own, text.Chomp(part)) {
				const most = 200
				own = text.Chomp(own)
				own = own[min(max(column-most/4, 0), len(own)):]
				return fmt.Sprintf("It differs from the file only in characters that look alike: in Unicode form, or in the kind of space, quote or dash. Line %d is spelled %s.",
					line, lookalike.Spell(strings.ToValidUTF8(string(own[:min(len(own), most)]), "")))
			}
			rest, line, column = rest[len(own):], line+1, 0
		}
		break
	}
	return ""
}

func contains(body []byte, s string) bool {
	for range find.Exact(body, []byte(s)) {
		return true
	}
	return false
}
