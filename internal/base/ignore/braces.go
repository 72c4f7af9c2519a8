package ignore

import (
	"errors"
	"fmt"
)

// Brace expansion is exponential in the number of groups, and copies the glob for each of them.
const (
	maxAlternatives = 4096
	maxCopied       = 32 << 20
)

// ExpandBraces returns the alternatives of a glob: "*.{c,h}" gives "*.c" and "*.h".
func ExpandBraces(glob string) ([]string, error) {
	var done []string
	copied := 0
	for todo := []string{glob}; len(todo) > 0; {
		g := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		cuts, err := firstGroup(g)
		if err != nil {
			return nil, err
		}
		if cuts == nil {
			done = append(done, g)
			continue
		}
		before, after := g[:cuts[0]], g[cuts[len(cuts)-1]+1:]
		for i := 1; i < len(cuts); i++ {
			alternative := before + g[cuts[i-1]+1:cuts[i]] + after
			copied += len(alternative)
			if copied > maxCopied {
				return nil, fmt.Errorf("its braces give more than %d MiB of text", maxCopied>>20)
			}
			todo = append(todo, alternative)
		}
		if len(done)+len(todo) > maxAlternatives {
			return nil, fmt.Errorf("its braces give more than %d alternatives", maxAlternatives)
		}
	}
	return done, nil
}

// firstGroup returns the offsets of the first group's braces and of the commas between them.
func firstGroup(glob string) ([]int, error) {
	var cuts []int
	depth, badClass := 0, false
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '[':
			if !badClass { // as in compile, no class is looked for after a bad one
				_, n, err := parseClass(glob[i:], false)
				i, badClass = i+max(n-1, 0), err != nil
			}
		case '{':
			depth++
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case ',':
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case '}':
			depth--
			if depth == 0 {
				return append(cuts, i), nil
			} else if depth < 0 {
				return nil, errors.New("a '}' has no '{'; write [}] for the character")
			}
		}
	}
	if depth > 0 {
		return nil, errors.New("a '{' is never closed; write [{] for the character")
	}
	return nil, nil
}
