package editor

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Replacements that share an index must do what they do one at a time, errors and notes included.
func TestIndexedReplacementsAreMadeInTurn(t *testing.T) {
	random, c := rand.New(rand.NewPCG(6, 6)), new(Change)
	for round := range 60 {
		ending := []string{"\n", "\r\n", ";"}[round%3]
		var b strings.Builder
		for i := range 1200 {
			if ending == ";" && i%400 == 399-round { // long lines with endings of both kinds
				b.WriteString([]string{"\n", "\r\n"}[random.IntN(2)])
			}
			fmt.Fprintf(&b, "%sv%d = %d%s", strings.Repeat("  ", random.IntN(3)), i, random.IntN(50), ending)
		}
		original := []byte(b.String())
		want, list := original, []Replacement(nil)
		var wantErr error
		var wantLoose []int
		for at := 0; len(list) < 40 && wantErr == nil; {
			if random.IntN(3) > 0 { // otherwise it works on the result of the one before
				at = random.IntN(len(want) - 100)
			}
			old := strings.ReplaceAll(string(want[at:at+1+random.IntN(60)]), "\r", "")
			if lines := strings.Split(old, "\n"); len(lines) > 3 && random.IntN(2) == 0 {
				old = "\t" + strings.TrimSpace(lines[1]) + " \n"
			}
			r := Replacement{Old: old, New: fmt.Sprintf("new %d%s", random.IntN(1e6), []string{"", "\n", old}[random.IntN(3)]), All: len(old) > 4 && random.IntN(2) == 0}
			if old == "" {
				continue
			}
			result, tally, err := c.replaceInText("f", want, []Replacement{r})
			if err == nil {
				want, list, wantLoose = result, append(list, r), append(wantLoose, tally.looseLines...)
			} else if len(list) > 30 && round%2 == 0 {
				wantErr, list = err, append(list, r)
			}
			at = min(at, len(want)-100)
		}
		got, tally, err := c.replaceInText("f", original, list)
		if fmt.Sprint(err, tally.looseLines) != fmt.Sprint(wantErr, wantLoose) || err == nil && string(got) != string(want) {
			t.Fatalf("round %d: got %v and loose lines %v, want %v and %v", round, err, tally.looseLines, wantErr, wantLoose)
		}
	}
}
