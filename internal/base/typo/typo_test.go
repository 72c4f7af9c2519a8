package typo

import (
	"slices"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"grep", "glob", "ls", "sh", "ignore", "ignore-case", "hidden", "hidden", ""}
	for typed, want := range map[string][]string{
		"gerp":       {"grep"},
		"GREP":       {"grep"},
		"grob":       {"glob"},
		"hiden":      {"hidden"},
		"ignorecase": {"ignore-case"},
		"ign":        {"ignore", "ignore-case"},
		"x":          nil,
		"":           nil,
		"frobnicate": nil,
	} {
		if got := Nearest(typed, names); !slices.Equal(got, want) {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"", "abc", 3}, {"read", "read", 0}, {"raed", "read", 1}, {"kitten", "sitting", 3}} {
		if there, back := Distance(c.a, c.b), Distance(c.b, c.a); there != c.want || back != c.want {
			t.Errorf("between %q and %q: %d and %d, want %d", c.a, c.b, there, back, c.want)
		}
	}
}
