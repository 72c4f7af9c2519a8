package matcher

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"adze/internal/base/fault"
	"adze/matcher/internal/syntax"
)

// shown is how many characters an error quotes on either side of a fault.
const shown = 60

// A syntaxError points at the fault in a pattern.
type syntaxError struct {
	pattern string
	cause   *syntax.Error
}

func (e *syntaxError) Code() fault.Code { return fault.Invalid }

func (e *syntaxError) Error() string {
	start, end := min(e.cause.Start, len(e.pattern)), min(e.cause.End, len(e.pattern))
	before := []rune(e.pattern[:start])
	if len(before) > shown {
		before = append([]rune("..."), before[len(before)-shown:]...)
	}
	blamed := clip(e.pattern[start:end])
	line := strings.Map(visible, string(before)+blamed+clip(e.pattern[end:]))
	marker := strings.Repeat(" ", len(before)) + strings.Repeat("^", max(utf8.RuneCountInString(blamed), 1))
	return fmt.Sprintf("regex parse error: %s\n    %s\n    %s\n%s", e.cause.Reason, line, marker, e.advice())
}

func (e *syntaxError) advice() string {
	switch e.cause.Remedy {
	case syntax.Escape:
		return "to search for the text as it is, pass --fixed-strings (-F), or put a backslash before each special character"
	case syntax.UsePerl:
		return "pass --pcre2 (-P) for Perl's syntax, which has look-around and back-references"
	case syntax.Simplify:
		return "simplify the pattern"
	}
	return "correct the marked part, or pass --fixed-strings (-F) to search for the text as it is"
}

// visible keeps a pattern on one line, and its control characters from the terminal.
func visible(c rune) rune {
	if unicode.IsControl(c) {
		return ' '
	}
	return c
}

func clip(text string) string {
	count := 0
	for i := range text {
		count++
		if count > shown {
			return text[:i] + "..."
		}
	}
	return text
}
