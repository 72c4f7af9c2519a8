package diff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// check verifies that edits turn old into new, and returns how many lines they remove and add.
func check(t *testing.T, old, new []byte) (size int) {
	t.Helper()
	var built []byte
	at := 0
	for i, e := range slices.Collect(Lines(old, new)) {
		if i > 0 && e.Old.Start <= at {
			t.Fatalf("edit %d touches the one before it", i)
		}
		built, at = append(append(built, old[at:e.Old.Start]...), new[e.New.Start:e.New.End]...), e.Old.End
		size += e.Old.Lines + e.New.Lines
		if len(old) > 1000 {
			continue
		}
		for text, s := range map[*[]byte]Span{&old: e.Old, &new: e.New} {
			if s.Line != countLines((*text)[:s.Start]) || s.Lines != countLines((*text)[s.Start:s.End]) {
				t.Fatalf("span %#v miscounts the lines of %q", s, *text)
			}
		}
	}
	built = append(built, old[at:]...)
	if !bytes.Equal(built, new) {
		t.Fatalf("the edits turn %.200q into %.200q, want %.200q", old, built, new)
	}
	return size
}

func shortest(old, new []byte) int {
	a, b := slices.Collect(bytes.Lines(old)), slices.Collect(bytes.Lines(new))
	row := make([]int, len(b)+1)
	for i := range a {
		next := make([]int, len(b)+1)
		for j := range b {
			next[j+1] = max(next[j], row[j+1])
			if bytes.Equal(a[i], b[j]) {
				next[j+1] = row[j] + 1
			}
		}
		row = next
	}
	return len(a) + len(b) - 2*row[len(b)]
}

func TestSmallDiffsAreShortest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	random := func() (b []byte) {
		for range r.IntN(14) {
			b = append(b, []string{"a\n", "b\n", "c\n", "ab\n", "\n", "a"}[r.IntN(6)]...)
		}
		return b
	}
	for range 20000 {
		old, new := random(), random()
		if got, want := check(t, old, new), shortest(old, new); got != want {
			t.Fatalf("%q to %q takes %d lines, want %d", old, new, got, want)
		}
	}
}

func TestBigDiffsStayTheSizeOfTheChange(t *testing.T) {
	var old, new bytes.Buffer
	for i := range 60000 {
		fmt.Fprintln(&old, i%1000)
		fmt.Fprintln(&new, i%1000)
		if i%20 == 0 {
			fmt.Fprintln(&new, (i+500)%1000)
		}
	}
	if got := check(t, old.Bytes(), new.Bytes()); got != 3000 {
		t.Errorf("3000 added lines take %d", got)
	}
	lines := slices.Collect(bytes.Lines(old.Bytes()))[:5000]
	before := bytes.Join(lines, nil)
	rand.New(rand.NewPCG(2, 2)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	check(t, before, bytes.Join(lines, nil))
}

func hunks(old, new []byte) []byte {
	var b bytes.Buffer
	_ = WriteHunks(&b, old, new) // a buffer takes all
	return b.Bytes()
}

func TestDiffsOfSeveralWindows(t *testing.T) {
	const lines = 3 * window
	numbers := func(edit func(i int) string) []byte {
		var b []byte
		for i := range lines {
			b = append(b, edit(i)...)
		}
		return b
	}
	same := func(i int) string { return strconv.Itoa(i) + "\n" }
	where := func(changes func(i int) bool, to func(i int) string) []byte {
		return numbers(func(i int) string {
			if changes(i) {
				return to(i)
			}
			return same(i)
		})
	}
	old, none, other := numbers(same), func(int) string { return "" }, func(i int) string { return "x" + same(i) }
	for name, c := range map[string]struct {
		new  []byte
		size int
	}{
		"every other line": {where(func(i int) bool { return i%2 == 0 }, other), lines},
		"every line":       {numbers(other), 2 * lines},
		"a few removed":    {where(func(i int) bool { return i%1024 == 0 }, none), lines / 1024},
		"a long run gone":  {where(func(i int) bool { return i == 0 || i == lines-1 || i >= 10 && i < 10+2*window }, none), 2*window + 2},
	} {
		diff := hunks(old, c.new)
		written := bytes.Count(diff, []byte("\n-")) + bytes.Count(diff, []byte("\n+"))
		if got, back := check(t, old, c.new), check(t, c.new, old); got != c.size || back != c.size || written != c.size {
			t.Errorf("%s: %d lines, %d back and %d written, want %d", name, got, back, written, c.size)
		}
	}
}

func TestHunks(t *testing.T) {
	old, new := []byte("1\n2\n3\n4\n5\n6\n7\n8\n9\n10"), []byte("0\n1\n2\n3\n4\n5\n6\n7\n8\n9\nten\n")
	got := hunks(old, new)
	if want := "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -7,4 +8,4 @@\n 7\n 8\n 9\n-10\n\\ No newline at end of file\n+ten\n"; string(got) != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func FuzzLines(f *testing.F) {
	f.Add([]byte("a\nb\nc"), []byte("b\nc\na\n"))
	f.Fuzz(func(t *testing.T, old, new []byte) { check(t, old, new) })
}
