package text

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	filler := strings.Repeat("\tresult = append(result, item)\n", 100)
	for name, c := range map[string]struct{ body, want, shows string }{
		"typo":           {filler + "timeout = 45\n" + filler, "timeout = 30", "   101\ttimeout = 45\n"},
		"part of a line": {filler + "if err := store.Save(ctx, user); err != nil {\n", "store.save(ctx, usr)", "   101\tif err"},
		"block":          {"func a() {\n\treturn 1\n}\n" + filler + "func b() {\n\treturn 2\n}\n", "func b() {\n\treturn 3\n}", "   105\t\treturn 2\n"},
		"tall block":     {"top\n" + filler + "middle one\n" + filler, "top\n" + filler + "middle two\n" + filler, "   102\tmiddle one\n"},
		"minified":       {strings.Repeat("var a=1;", 9000) + "fetchUser(id,true);" + strings.Repeat("var b=2;", 9000), "fetchUser(id,false)", "fetchUser(id,true)"},
		"taller than it": {"only line\n", "only lime\nand more", "     1\tonly line"},
	} {
		if got := Nearest([]byte(c.body), []byte(c.want)); !strings.Contains(got, c.shows) || len(got) > 2000 {
			t.Errorf("%s: want %q in\n%s", name, c.shows, got)
		}
	}
	if got := Nearest([]byte(filler), []byte("zzz qqq www")); got != "" {
		t.Errorf("an unlike text is shown:\n%s", got)
	}
}

func FuzzNearest(f *testing.F) {
	f.Add([]byte("one\ntwo\n"), []byte("\n\ntwa\r\n"))
	f.Fuzz(func(t *testing.T, body, want []byte) {
		if got := Nearest(body, want); strings.Count(got, LF) >= maxShownLines {
			t.Fatalf("too much is shown:\n%s", got)
		}
	})
}
