package session

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

func TestRepeatsJustWhatWasShown(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	span := func() Span {
		first := 1 + random.IntN(50)
		return Span{first, first + random.IntN(6)}
	}
	for range 200 {
		record := Record{Digest: "same"}
		var shown [60]bool
		for range 25 {
			s := span()
			record.Show(s)
			for line := s.First; line <= s.Last; line++ {
				shown[line] = true
			}
			s = span()
			if want := !slices.Contains(shown[s.First:s.Last+1], false); record.Repeats("same", s) != want || record.Repeats("other", s) {
				t.Fatalf("with %v shown, Repeats(%v) should be %v, and false for other content", record.Shown, s, want)
			}
		}
	}
}

func TestConcurrentUpdatesAllLand(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	const lines = 20
	for _, store := range []Store{new(Memory), Named("../odd name")} {
		var group sync.WaitGroup
		for line := 1; line <= lines; line++ {
			group.Go(func() {
				if err := store.Update("/a", func(r *Record) { r.Know("d"); r.Show(Span{line, line}) }); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		if got := store.Get("/a").Shown; !slices.Equal(got, []Span{{1, lines}}) {
			t.Errorf("%T has %v", store, got)
		}
		if err := store.Forget(); err != nil || store.Get("/a").Digest != "" {
			t.Errorf("%T did not forget: %v", store, err)
		}
	}
}
