package find

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sahilm/fuzzy"
)

// letters are what someone remembers of a path, in lower case. A path matches if it holds them in this order.
type letters []rune

func newLetters(typed string) letters {
	return letters(strings.ToLower(strings.Join(strings.Fields(typed), "")))
}

// after returns the letters that are still to be found behind text.
func (l letters) after(text string) letters {
	for _, r := range text {
		if len(l) > 0 && unicode.ToLower(r) == l[0] {
			l = l[1:]
		}
	}
	return l
}

func (l letters) In(dir string) func(string, bool) bool {
	due := l.after(dir)
	return func(name string, isDir bool) bool { return isDir || len(due.after(name)) == 0 }
}

func (letters) NamesFolder(_, _ string) bool { return false }

// rank puts the best first. A name that holds all the letters beats a path that needs its folders for them.
func (l letters) rank(found []globbed) []globbed {
	type scored struct {
		globbed
		tier, score int
	}
	pattern := string(l)
	all := make([]scored, len(found))
	for i, f := range found {
		text, tier := f.path[f.operandLength:], 2
		name := path.Base(text)
		switch {
		case strings.EqualFold(name, pattern) || strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), pattern):
			text, tier = name, 0
		case len(l.after(name)) == 0:
			text, tier = name, 1
		}
		all[i] = scored{globbed: f, tier: tier}
		if matches := fuzzy.FindNoSort(pattern, []string{text}); len(matches) > 0 {
			all[i].score = matches[0].Score
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int {
		return cmp.Or(a.tier-b.tier, cmp.Compare(b.score, a.score), len(a.path)-len(b.path))
	})
	for i := range all {
		found[i] = all[i].globbed
	}
	return found
}
