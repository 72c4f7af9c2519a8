package ignore

import (
	"errors"
	"fmt"
	"strings"
)

// maxAlternatives bounds brace expansion, which is exponential in the number of groups.
const maxAlternatives = 4096

// A segment matches one path component, or, as "**", any number of them.
type segment struct {
	anyDepth bool
	tokens   []token
}

// A token is a star, or one byte: one out of a class, or else either of a pair.
type token struct {
	class *byteSet
	pair  [2]byte // the two cases of a letter, or one byte twice
	star  bool
}

func (t *token) has(c byte) bool {
	if t.class != nil {
		return t.class.has(c)
	}
	return (c == t.pair[0] || c == t.pair[1]) && !t.star
}

type byteSet [4]uint64

var anyByte = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (s *byteSet) has(c byte) bool { return s[c>>6]&(1<<(c&63)) != 0 }
func (s *byteSet) add(c byte)      { s[c>>6] |= 1 << (c & 63) }

// allow adds the bytes that t can match.
func (s *byteSet) allow(t token) {
	switch {
	case t.star:
		*s = anyByte
	case t.class != nil:
		for i := range s {
			s[i] |= t.class[i]
		}
	default:
		s.add(t.pair[0])
		s.add(t.pair[1])
	}
}

func (s *byteSet) invert() {
	for i := range s {
		s[i] = ^s[i]
	}
}

func (s *byteSet) fold() {
	for c := byte('a'); c <= 'z'; c++ {
		if upper := c - 'a' + 'A'; s.has(c) || s.has(upper) {
			s.add(c)
			s.add(upper)
		}
	}
}

// ExpandBraces returns the alternatives of a glob: "*.{c,h}" gives "*.c" and "*.h".
func ExpandBraces(glob string) ([]string, error) {
	if !strings.ContainsAny(glob, "{}") {
		return []string{glob}, nil
	}
	var done []string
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
			todo = append(todo, before+g[cuts[i-1]+1:cuts[i]]+after)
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
	depth := 0
	for i := 0; i < len(glob); i++ {
		switch glob[i] {
		case '\\':
			i++
		case '[':
			if _, n, err := parseClass(glob[i:], false); err == nil {
				i += n - 1
			}
		case '{':
			if depth++; depth == 1 {
				cuts = append(cuts, i)
			}
		case ',':
			if depth == 1 {
				cuts = append(cuts, i)
			}
		case '}':
			if depth--; depth == 0 {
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

// parseGlob splits a glob without braces into its segments.
func parseGlob(glob string, opts Options) ([]segment, error) {
	var segments []segment
	tokens := make([]token, 0, len(glob))
	start := 0
	for i := 0; ; i++ {
		if i == len(glob) || glob[i] == '/' {
			segments = append(segments, segment{anyDepth: glob[start:i] == "**", tokens: tokens})
			if i == len(glob) {
				return segments, nil
			}
			tokens, start = tokens[len(tokens):], i+1
			continue
		}
		t, n, err := parseToken(glob[i:], opts)
		if err != nil {
			return nil, err
		}
		if n > 0 {
			tokens = append(tokens, t)
			i += n - 1
		}
	}
}

// parseToken returns the token that s starts with and its length, which is 0
// for the backslash before a slash.
func parseToken(s string, opts Options) (t token, n int, err error) {
	c, n := s[0], 1
	switch c {
	case '*':
		return token{star: true}, 1, nil
	case '?':
		return token{class: &anyByte}, 1, nil
	case '[':
		set, n, err := parseClass(s, opts.Fold)
		if !errors.Is(err, errUnclosedClass) || opts.Strict {
			return token{class: &set}, n, err
		}
	case '\\':
		if len(s) == 1 {
			return t, 0, errors.New("it ends in a backslash")
		}
		if s[1] == '/' {
			return t, 0, nil
		}
		c, n = s[1], 2
	}
	t.pair = [2]byte{c, c}
	if lower := c | 0x20; opts.Fold && 'a' <= lower && lower <= 'z' {
		t.pair[1] ^= 0x20
	}
	return t, n, nil
}

var errUnclosedClass = errors.New("a '[' is never closed; write [[] for the character")

// parseClass reads the bracket expression that s starts with, and returns its length.
func parseClass(s string, fold bool) (set byteSet, n int, err error) {
	first := 1
	negated := len(s) > 1 && (s[1] == '!' || s[1] == '^')
	if negated {
		first++
	}
	for i := first; i < len(s); i++ {
		if s[i] == ']' && i > first {
			if fold {
				set.fold()
			}
			if negated {
				set.invert()
			}
			return set, i + 1, nil
		}
		ranges, width := posixClass(s[i:])
		switch {
		case width > 0:
			i += width - 1
		case i+2 < len(s) && s[i+1] == '-' && s[i+2] != ']':
			if s[i] > s[i+2] && s[i] < 0x80 {
				return set, 0, fmt.Errorf("the range %q runs backwards", s[i:i+3])
			}
			ranges = s[i:i+1] + s[i+2:i+3]
			i += 2
		default:
			set.add(s[i])
		}
		for ; ranges != ""; ranges = ranges[2:] {
			for c := int(ranges[0]); c <= int(ranges[1]); c++ {
				set.add(byte(c))
			}
		}
	}
	return set, 0, errUnclosedClass
}

// posixClass reads a name such as [:digit:] from the start of s, and returns its bytes as pairs of bounds.
func posixClass(s string) (ranges string, width int) {
	if !strings.HasPrefix(s, "[:") {
		return "", 0
	}
	for _, class := range [...]struct{ name, ranges string }{
		{"[:alnum:]", "09AZaz"}, {"[:alpha:]", "AZaz"}, {"[:blank:]", "\t\t  "}, {"[:cntrl:]", "\x00\x1f\x7f\x7f"},
		{"[:digit:]", "09"}, {"[:graph:]", "!~"}, {"[:lower:]", "az"}, {"[:print:]", " ~"},
		{"[:punct:]", "!/:@[`{~"}, {"[:space:]", "\t\r  "}, {"[:upper:]", "AZ"}, {"[:xdigit:]", "09AFaf"},
	} {
		if strings.HasPrefix(s, class.name) {
			return class.ranges, len(class.name)
		}
	}
	return "", 0
}

// matchName goes back only to the latest star, so it takes at most len(tokens)*len(name) steps.
func matchName(tokens []token, name string) bool {
	t, star, resume := 0, -1, 0
	for n := 0; n < len(name); {
		switch {
		case t < len(tokens) && tokens[t].has(name[n]):
			t++
			n++
		case t < len(tokens) && tokens[t].star:
			if t++; t == len(tokens) {
				return true
			}
			star, resume = t, n
		case star >= 0:
			resume++
			for next := &tokens[star]; !next.star && resume < len(name) && !next.has(name[resume]); {
				resume++
			}
			t, n = star, resume
		default:
			return false
		}
	}
	for t < len(tokens) && tokens[t].star {
		t++
	}
	return t == len(tokens)
}

// matchDir is matchName one level up: "**" is the star, and dir ends in a slash or is empty.
func matchDir(segments []segment, dir string) bool {
	s, star, resume := 0, -1, ""
	for dir != "" {
		name, rest, _ := strings.Cut(dir, "/")
		switch {
		case s < len(segments) && segments[s].anyDepth:
			if s++; s == len(segments) {
				return true
			}
			star, resume = s, dir
		case s < len(segments) && matchName(segments[s].tokens, name):
			s, dir = s+1, rest
		case star >= 0:
			_, resume, _ = strings.Cut(resume, "/")
			s, dir = star, resume
		default:
			return false
		}
	}
	for s < len(segments) && segments[s].anyDepth {
		s++
	}
	return s == len(segments)
}
