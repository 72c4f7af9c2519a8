package pathglob

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

// finds reports whether a walk that enters only the folders that p allows would find file.
func finds(p *Pattern, file string) bool {
	dir := ""
	for {
		name, rest, isDir := strings.Cut(file[len(dir):], "/")
		if allowed := p.In(dir)(name, isDir); !allowed || !isDir {
			return allowed
		}
		dir = file[:len(file)-len(rest)]
	}
}

func TestAgainstDoublestar(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	path := func(choices ...string) string {
		parts := make([]string, 1+r.IntN(4))
		for i := range parts {
			parts[i] = choices[r.IntN(len(choices))]
		}
		return strings.Join(parts, "/")
	}
	found := 0
	for range 2000 {
		pattern := path("a", "b", "*", "**", "**", "*.c", "?", "[ab]", "[!a]*", "{a,b}", "{a/b,é.c}", "a{,b}")
		p := Compile(pattern, false)
		for range 20 {
			file := path("a", "b", "ab", "é", "é.c")
			// For doublestar, "a/**" matches a itself, which as a file is not below it.
			want := doublestar.MatchUnvalidated(pattern, file)
			if strings.HasSuffix(pattern, "**") {
				want = doublestar.MatchUnvalidated(pattern+"/*", file)
			}
			if got := finds(p, file); got != want || p.Err != nil {
				t.Fatalf("%s finds %s: %v, want %v (error: %v)", pattern, file, got, want, p.Err)
			} else if got {
				found++
			}
		}
	}
	if found < 1000 {
		t.Errorf("only %d paths matched, which tests too little", found)
	}
}

func TestFoldersThatCannotMatchAreNotEntered(t *testing.T) {
	p := Compile("src/*/*.go", false)
	if p.In("")("docs", true) || p.In("src/a/")("b.go", true) || !p.In("src/")("a", true) {
		t.Error("want only src and the folders right below it entered")
	}
}

// FuzzCompile wants any path to find itself, whatever its characters mean in a pattern.
func FuzzCompile(f *testing.F) {
	f.Add("app/[id]/{slug}/page.tsx", false)
	f.Add("A[/**/{b", true)
	f.Add("[}0", false)
	f.Fuzz(func(t *testing.T, file string, fold bool) {
		if len(file) > 100 {
			t.Skip()
		}
		p := Compile(file, fold)
		if parts := "/" + file + "/"; strings.Contains(parts, "//") || strings.Contains(parts, "/./") {
			t.Skip()
		}
		if !finds(p, file) {
			t.Errorf("%q does not find itself", file)
		}
	})
}

func TestLoosePatterns(t *testing.T) {
	files := []string{"a.ts", "a.tsx", "a.js", "src/b.ts", "src/b.tsx", "x,y", "(auth)/c.ts", "my file"}
	for pattern, want := range map[string]string{
		"*.ts,*.tsx": "a.ts a.tsx", "*.ts, *.js": "a.ts a.js", "*.ts|*.js": "a.ts a.js", "*.ts *.js": "a.ts a.js",
		"*.{ts, tsx}": "a.ts a.tsx", "*.{ ts , js }": "a.ts a.js", "*.{ts|js}": "a.ts a.js",
		"*.@(ts|tsx)": "a.ts a.tsx", "*.+(js|tsx)": "a.tsx a.js", "*.(js|tsx)": "a.tsx a.js", "*.ts?(x)": "a.ts a.tsx", "*.@(js|ts?(x))": "a.ts a.tsx a.js",
		"src/*.ts,*.js": "a.js src/b.ts", "**/b.ts,b.tsx": "src/b.ts src/b.tsx",
		"x,y": "x,y", "x[,]y": "x,y", "(auth)/*": "(auth)/c.ts", "my file": "my file",
	} {
		p := CompileLoose(pattern, false)
		found := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !finds(p, file) })
		if got := strings.Join(found, " "); got != want || p.Err != nil {
			t.Errorf("%s finds %q, want %q (error: %v)", pattern, got, want, p.Err)
		}
	}
	if CompileLoose("!(*.d).ts", false).Err == nil {
		t.Error("a negated group is taken in silence")
	}
}

func TestOnlyAFolderThatIsSpelledOutIsNamed(t *testing.T) {
	p := Compile("{app,lib}/*/docs/x", false)
	if !p.NamesFolder("", "lib") || !p.NamesFolder("app/a/", "docs") || p.NamesFolder("app/", "a") || p.NamesFolder("", "docs") || p.NamesFolder("app/a/docs/", "x") {
		t.Error("want app, lib and docs named, each in its place")
	}
}

func FuzzReadings(f *testing.F) {
	f.Add(`a/@(b|{c, d}),[|]\`)
	f.Fuzz(func(t *testing.T, glob string) {
		if readings, err := Readings(glob); err == nil && glob != "" && readings[0] != glob {
			t.Errorf("%q is not the first of %q", glob, readings)
		}
	})
}
