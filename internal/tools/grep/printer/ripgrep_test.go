package printer

import (
	"regexp"
	"strings"
	"testing"

	"adze/internal/base/workspace"
	"adze/internal/engine/search"
)

// printHit prints one hit in colour, and returns that and how many of its bytes cannot be seen.
func printHit(layout Layout, path string) (string, int, error) {
	layout.Color, layout.LineNumber = "always", new(true)
	ws, err := workspace.New(nil, nil)
	if err != nil {
		return "", 0, err
	}
	format, err := NewFormat(Options{Layout: layout, Hostname: "box", Workspace: ws})
	if err != nil {
		return "", 0, err
	}
	hit := &search.Line{Text: []byte("a b\n"), Number: 7, Spans: []search.Span{{Start: 2, End: 3}}}
	out := format.NewPrinter(func(out []byte) ([]byte, bool) { return out, true }).Line(nil, &File{Name: path, Fresh: true}, hit)
	return string(out), format.Unseen(out), nil
}

func TestColorsAndLinks(t *testing.T) {
	got, _, err := printHit(Layout{
		Colors:          []string{"path:none", "line:fg:0x10,2,3", "match:style:nobold", "match:bg:200", "MATCH:style:intense"},
		HyperlinkFormat: "x://{host}{path}#{{{line}}}",
	}, "/é #")
	want := "\x1b]8;;x://box/é%20%23#{7}\x1b\\\x1b[0m/é #\x1b[0m:\x1b[0m\x1b[38;2;16;2;3m7\x1b[0m\x1b]8;;\x1b\\:a \x1b[0m\x1b[38;5;9m\x1b[48;5;200mb\x1b[0m\n"
	if got != want || err != nil {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}

// FuzzColors wants a setting to be refused, or to add nothing but colour.
func FuzzColors(f *testing.F) {
	for _, spec := range []string{"match:fg:0x1,2,3", "highlight:bg:red", "path:style:nobold", "line:none", "line:fg:256"} {
		f.Add(spec)
	}
	colors := regexp.MustCompile("\x1b\\[[0-9;]+m")
	f.Fuzz(func(t *testing.T, spec string) {
		got, unseen, err := printHit(Layout{Colors: []string{spec}}, "f")
		if seen := colors.ReplaceAllString(got, ""); err == nil && (seen != "f:7:a b\n" || unseen != len(got)-len(seen)) {
			t.Errorf("got %q, with %d bytes counted as unseen", got, unseen)
		}
	})
}

// FuzzHyperlinks wants a format to be refused, or to give a link that no file's name can break out of.
func FuzzHyperlinks(f *testing.F) {
	f.Add("vscode", "a\x1b\\b\a")
	f.Add("x:{{{path}}}{wslprefix}{line}{column}", "%20")
	f.Add("x:{path", "")
	isControl := func(r rune) bool { return r < ' ' || r == 0x7f }
	f.Fuzz(func(t *testing.T, format, path string) {
		got, _, err := printHit(Layout{HyperlinkFormat: format}, path)
		if err != nil || !strings.HasPrefix(got, "\x1b]8;;") || strings.ContainsFunc(format, isControl) {
			t.Skip()
		}
		url, rest, _ := strings.Cut(strings.TrimPrefix(got, "\x1b]8;;"), "\x1b\\")
		if strings.ContainsFunc(url, isControl) || !strings.HasPrefix(rest, "\x1b[0m\x1b[35m"+path) {
			t.Errorf("got %q", got)
		}
	})
}
