package ignore

import (
	"slices"
	"strings"
)

// maxScannedRules is how many rules a set takes before it indexes those that have a literal part.
// Masks cost a little for each rule and name, which a generated file of thousands of rules would make quadratic.
const maxScannedRules = 256

// A key is a literal part of a rule, in lower case so that it serves rules that ignore case too.
type key struct {
	kind      keyKind
	dir, name string
}

type keyKind uint8

const (
	wholePath  keyKind = iota // /dir/name
	wholeName                 // name, **/dir/name
	topDirs                   // dir/*.o, dir/**: the folders before the first wildcard
	namePrefix                // name.*
	nameSuffix                // *.ext
)

// A ruleIndex finds rules by their keys.
type ruleIndex struct {
	rules                  map[key][]rule // each list in the order of the file
	kinds                  [nameSuffix + 1]bool
	prefixLens, suffixLens []int
}

const wildcards = `*?[\`

// keyOf reports false for a rule that has no literal part.
func keyOf(r *rule) (key, bool) {
	dir, name := lower(string(r.dir)), lower(string(r.name))
	firstInDir, firstInName := strings.IndexAny(dir, wildcards), strings.IndexAny(name, wildcards)
	switch {
	case !r.anywhere && firstInDir < 0 && firstInName < 0:
		return key{wholePath, dir, name}, true
	case !r.anywhere && firstInDir < 0:
		return key{topDirs, dir, ""}, dir != ""
	case !r.anywhere && strings.Contains(dir[:firstInDir], "/"):
		return key{topDirs, dir[:strings.LastIndexByte(dir[:firstInDir], '/')+1], ""}, true
	case firstInName < 0:
		return key{wholeName, "", name}, true
	case firstInName > 0:
		return key{namePrefix, "", name[:firstInName]}, true
	}
	suffix := name[1:]
	return key{nameSuffix, "", suffix}, name[0] == '*' && suffix != "" && !strings.ContainsAny(suffix, wildcards)
}

// lower lowers ASCII letters alone, as rules do.
func lower(text string) string {
	isUpper := func(c rune) bool { return 'A' <= c && c <= 'Z' }
	if !strings.ContainsFunc(text, isUpper) {
		return text
	}
	lowered := []byte(text)
	for i, c := range lowered {
		if isUpper(rune(c)) {
			lowered[i] = otherCase(c)
		}
	}
	return string(lowered)
}

func (x *ruleIndex) add(k key, r rule) {
	x.rules[k], x.kinds[k.kind] = append(x.rules[k], r), true
	if k.kind == namePrefix && !slices.Contains(x.prefixLens, len(k.name)) {
		x.prefixLens = append(x.prefixLens, len(k.name))
	}
	if k.kind == nameSuffix && !slices.Contains(x.suffixLens, len(k.name)) {
		x.suffixLens = append(x.suffixLens, len(k.name))
	}
}

// last returns the last rule that matches, of those in x and best, which may be nil.
func (x *ruleIndex) last(best *rule, dir, name string, isDir bool) *rule {
	try := func(k key) {
		if !x.kinds[k.kind] {
			return
		}
		rules := x.rules[k]
		for i := len(rules) - 1; i >= 0 && (best == nil || rules[i].order > best.order); i-- {
			if rules[i].match(dir, name, isDir) {
				best = &rules[i]
			}
		}
	}
	lowDir, lowName := lower(dir), lower(name)
	try(key{wholePath, lowDir, lowName})
	try(key{wholeName, "", lowName})
	for i := 0; i < len(lowDir) && x.kinds[topDirs]; i++ {
		if lowDir[i] == '/' {
			try(key{topDirs, lowDir[:i+1], ""})
		}
	}
	for _, n := range x.prefixLens {
		try(key{namePrefix, "", lowName[:min(n, len(name))]})
	}
	for _, n := range x.suffixLens {
		try(key{nameSuffix, "", lowName[max(len(name)-n, 0):]})
	}
	return best
}
