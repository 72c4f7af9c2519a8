package tool

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ValidText shows each byte that is not UTF-8 as U+FFFD.
func ValidText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// OneLine keeps a name that holds a newline or an escape from forging lines of a result.
func OneLine(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if strings.ContainsFunc(text, func(r rune) bool { return r < ' ' && r != '\t' }) {
		return strconv.Quote(text)
	}
	return text
}

// EndLine ends the last line of text, if it has one.
func EndLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// Short cuts a text to MaxLineChars.
func Short(text string) string {
	if short := fmt.Sprintf("%.*s", MaxLineChars, text); len(short) < len(text) {
		return short + "..."
	}
	return text
}

// Count gives a number of things.
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// ByteSize gives a size in decimal units.
func ByteSize(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	size, units := float64(n)/1000, "kMGTPE"
	for ; size >= 999.95; size /= 1000 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}
