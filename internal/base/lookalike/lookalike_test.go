package lookalike

import (
	"regexp"
	"testing"
	"unicode/utf8"
)

func FuzzPatternMatchesWhatLooksAlike(f *testing.F) {
	for _, text := range []string{"plain", "café noir", "cafe\u0301", "a\u00a0(b", "한글", "x\u200by"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		pattern := Pattern(text)
		if !utf8.ValidString(text) || pattern == "" {
			return
		}
		if !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(Key(text)) {
			t.Errorf("%s does not match %+q", pattern, Key(text))
		}
	})
}
