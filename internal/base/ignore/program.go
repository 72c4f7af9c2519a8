package ignore

import (
	"errors"
	"strings"
)

// A program is a glob without braces, in a form that needs no parsing to match. It differs from the
// glob in that a backslash always has a byte behind it, which is not a slash, and that [ is followed
// by the class's members, four bits to a byte. So a slash always ends a component, and most globs
// are their own program, which costs a tree with hundreds of ignore files no memory.
type program string

const classWidth = 1 + 256/4

func compile(glob string, opts Options) (program, error) {
	if strings.IndexByte(glob, '[') < 0 && strings.IndexByte(glob, '\\') < 0 {
		return program(glob), nil
	}
	var p []byte
	unclosed := false // after one such [, looking for the end of each later one would take quadratic time
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '[' && unclosed:
			p = append(p, '\\', c)
		case c == '[':
			set, n, err := parseClass(glob[i:], opts.Fold)
			switch {
			case err == nil:
				p, i = appendClass(p, &set), i+n-1
			case errors.Is(err, errUnclosedClass) && !opts.Strict:
				p, unclosed = append(p, '\\', c), true
			default:
				return "", err
			}
		case c != '\\':
			p = append(p, c)
		case i+1 == len(glob):
			return "", errors.New("it ends in a backslash")
		case glob[i+1] != '/':
			p, i = append(p, c, glob[i+1]), i+1
		case strings.HasSuffix(glob[:i], "**"): // as in ripgrep, **\/ spans no folders
			p = append(p, '*')
		}
	}
	return program(p), nil
}

func appendClass(p []byte, set *byteSet) []byte {
	p = append(p, '[')
	for c := 0; c < 256; c += 4 {
		p = append(p, byte(set[c/64]>>(c%64))&15)
	}
	return p
}

// width returns the length of p's first token.
func (p program) width() int {
	switch p[0] {
	case '[':
		return classWidth
	case '\\':
		return 2
	}
	return 1
}

// takes reports whether p's first token, which is not a star, matches c.
func (p program) takes(c byte, fold bool) bool {
	want := p[0]
	switch want {
	case '?':
		return true
	case '[':
		return p[1+c/4]>>(c%4)&1 != 0
	case '\\':
		want = p[1]
	}
	return c == want || fold && c == otherCase(want)
}

func otherCase(c byte) byte {
	if lower := c | 0x20; 'a' <= lower && lower <= 'z' {
		return c ^ 0x20
	}
	return c
}

// members returns the bytes that p's first token can match.
func (p program) members(fold bool) (set byteSet) {
	switch p[0] {
	case '*', '?':
		set.invert()
	case '[':
		for c := 0; c < 256; c += 4 {
			set[c/64] |= uint64(p[1+c/4]) << (c % 64)
		}
	default:
		c := p[p.width()-1]
		set.add(c)
		if fold {
			set.add(otherCase(c))
		}
	}
	return set
}

// ends returns p from its last token, from the one before and from the one before that; "" where there is none.
func (p program) ends() (from [3]program) {
	for ; p != ""; p = p[p.width():] {
		from = [3]program{p, from[0], from[1]}
	}
	return from
}

// matchName goes back only to the latest star, so it takes at most len(p)*len(name) steps.
func (p program) matchName(name string, fold bool) bool {
	var afterStar program
	resume := 0
	for n := 0; n < len(name); {
		switch {
		case p != "" && p[0] == '*':
			p = p[1:]
			if p == "" {
				return true
			}
			afterStar, resume = p, n
		case p != "" && p.takes(name[n], fold):
			p = p[p.width():]
			n++
		case afterStar != "":
			for resume++; resume < len(name) && !afterStar.takes(name[resume], fold); {
				resume++
			}
			p, n = afterStar, resume
		default:
			return false
		}
	}
	return strings.Trim(string(p), "*") == ""
}

// anyDepth is the component that matches any number of folders, or none.
const anyDepth = "**/"

// matchDir is matchName one level up, with anyDepth for the star. Both p and dir are empty or end in a slash.
func (p program) matchDir(dir string, fold bool) bool {
	var afterStar program
	resume := ""
	for dir != "" {
		name, below, _ := strings.Cut(dir, "/")
		part, rest, _ := strings.Cut(string(p), "/")
		switch {
		case strings.HasPrefix(string(p), anyDepth):
			p = program(rest)
			if p == "" {
				return true
			}
			afterStar, resume = p, dir
		case p != "" && program(part).matchName(name, fold):
			p, dir = program(rest), below
		case afterStar != "":
			_, resume, _ = strings.Cut(resume, "/")
			p, dir = afterStar, resume
		default:
			return false
		}
	}
	for strings.HasPrefix(string(p), anyDepth) {
		p = p[len(anyDepth):]
	}
	return p == ""
}
