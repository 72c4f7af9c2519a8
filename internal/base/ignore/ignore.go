// Package ignore matches paths against ordered sets of rules in gitignore syntax.
//
// A rule is a glob of bytes: * and ? stop at a slash, [a-z] and [!a-z] are
// classes, {a,b} gives alternatives, and a component ** spans any number of
// folders. A leading ! negates the rule, a trailing slash limits it to folders,
// and any other slash ties it to the set's own folder. The last rule that
// matches decides.
package ignore

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
	"unicode"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// A Verdict is what a set says of a path.
type Verdict uint8

// The verdicts.
const (
	Unmatched Verdict = iota
	Matched           // by a plain rule
	Negated           // by a rule that starts with !
)

// Options say how rules are read.
type Options struct {
	Fold   bool // ASCII letters match in either case
	Strict bool // an unclosed [ is an error, where git takes it as itself
}

type rule struct {
	name    program
	dir     program // what must stand before the name, unless anywhere is set
	order   int32   // in the set
	verdict Verdict
	shape   shape // of name

	anywhere, dirOnly, fold bool
}

// Most names have a shape that one comparison can match.
type shape uint8

const (
	general shape = iota
	literal
	suffix // a star, and then a literal
)

func shapeOf(name program, fold bool) shape {
	tail, starred := strings.CutPrefix(string(name), "*")
	switch {
	case fold || strings.ContainsAny(tail, wildcards):
		return general
	case starred:
		return suffix
	}
	return literal
}

// A Set is a list of rules. The nil Set is empty. Once filled, it is safe for concurrent use.
type Set struct {
	rules    []rule     // but for those in index
	index    *ruleIndex // nil unless the set is long
	count    int32
	masks    []*ruleMask // one for each 64 rules; nil while the set is short
	positive bool

	first, last byteSet // with which the names that any rule matches can start and end
}

// Parse reads the text of an ignore file. It keeps the good rules beside the error for the bad ones.
func Parse(text string, opts Options) (*Set, error) {
	set := &Set{rules: make([]rule, 0, min(strings.Count(text, "\n")+1, 64))}
	var errs []error
	if !strings.Contains(text, "\n") && strings.Contains(strings.TrimRight(text, "\r"), "\r") {
		errs = append(errs, errors.New("its lines end in CR alone, so they count as one rule, as they do for git; save it with LF or CRLF"))
	}
	n := 0
	for line := range strings.Lines(textfile.TrimBOM(text)) {
		n++
		if err := set.Add(strings.TrimRight(line, "\r\n"), opts); err != nil {
			errs = append(errs, fmt.Errorf("line %d: %w", n, err))
		}
	}
	return set, errors.Join(errs...)
}

// Add appends one line's rule. Comments and blank lines add nothing.
func (s *Set) Add(line string, opts Options) error {
	glob := strings.TrimRightFunc(line, unicode.IsSpace)
	if escapes := len(glob) - len(strings.TrimRight(glob, `\`)); escapes%2 == 1 && glob != line {
		glob = line[:len(glob)+1]
	}
	if glob == "" || glob[0] == '#' {
		return nil
	}
	r := rule{verdict: Matched, fold: opts.Fold}
	if rest, ok := strings.CutPrefix(glob, "!"); ok {
		glob, r.verdict = rest, Negated
	}
	glob, anchored := strings.CutPrefix(glob, "/")
	glob, r.dirOnly = strings.CutSuffix(glob, "/")
	if r.dirOnly {
		glob = strings.TrimSuffix(glob, `\`)
	}
	r.anywhere = !anchored && !strings.Contains(glob, "/")
	if err := s.addAlternatives(glob, r, opts); err != nil {
		return fault.New(fault.Invalid, "bad glob '%s': %w", line, err)
	}
	return nil
}

func (s *Set) addAlternatives(glob string, template rule, opts Options) error {
	if strings.IndexByte(glob, '{') < 0 && strings.IndexByte(glob, '}') < 0 {
		return s.addGlob(glob, template, opts)
	}
	globs, err := ExpandBraces(glob)
	for i := 0; i < len(globs) && err == nil; i++ {
		err = s.addGlob(globs[i], template, opts)
	}
	return err
}

func (s *Set) addGlob(glob string, r rule, opts Options) error {
	p, err := compile(glob, opts)
	if err != nil {
		return err
	}
	cut := strings.LastIndexByte(string(p), '/') + 1
	r.dir, r.name = p[:cut], p[cut:]
	if r.name == "**" { // "a/**" is everything below a, and not a itself
		r.dir = p + "/"
	}
	r.anywhere, r.shape = r.anywhere || r.dir == anyDepth, shapeOf(r.name, r.fold)
	r.order = s.count
	s.count++
	s.positive = s.positive || r.verdict == Matched
	if r.name != "" {
		s.first.addAll(r.name.members(r.fold))
		s.last.addAll(r.name.ends()[0].members(r.fold))
	}
	s.store(r)
	return nil
}

func (s *Set) store(r rule) {
	if len(s.rules) >= maxScannedRules {
		if k, ok := keyOf(&r); ok {
			if s.index == nil {
				s.index = &ruleIndex{rules: map[key][]rule{}}
			}
			s.index.add(k, r)
			return
		}
	}
	s.rules = append(s.rules, r)
	s.maskNewRule()
}

// Empty reports whether the set has no rule.
func (s *Set) Empty() bool { return s == nil || len(s.rules) == 0 }

// HasPositive reports whether any rule is not negated.
func (s *Set) HasPositive() bool { return s != nil && s.positive }

// MayMatch is a look at name that costs no call. If it says no, Match gives Unmatched.
// Unlike Match, it takes neither the nil Set nor an empty name.
func (s *Set) MayMatch(name string) bool {
	return s.last.has(name[len(name)-1]) && s.first.has(name[0])
}

// Match judges the entry name of the folder dir, which is relative to the set's
// own folder, and is empty or ends in a slash. It does not judge dir itself.
func (s *Set) Match(dir, name string, isDir bool) Verdict {
	if s == nil || name == "" {
		return Unmatched
	}
	last := s.lastScanned(dir, name, isDir)
	if s.index != nil {
		last = s.index.last(last, dir, name, isDir)
	}
	if last == nil {
		return Unmatched
	}
	return last.verdict
}

// lastScanned returns the last of s.rules that matches, or nil.
func (s *Set) lastScanned(dir, name string, isDir bool) *rule {
	if s.masks == nil {
		for i := len(s.rules) - 1; i >= 0; i-- {
			if r := &s.rules[i]; r.match(dir, name, isDir) {
				return r
			}
		}
		return nil
	}
	start, end := startAndEnd(name)
	for i := len(s.masks) - 1; i >= 0; i-- {
		left := s.masks[i].pass(start, end)
		if twoDots := s.masks[i].twoDots; left&twoDots != 0 && strings.Count(name, ".") < 2 {
			left &^= twoDots
		}
		for left != 0 {
			bit := bits.Len64(left) - 1
			if r := &s.rules[i*64+bit]; r.match(dir, name, isDir) {
				return r
			}
			left &^= 1 << bit
		}
	}
	return nil
}

func (r *rule) match(dir, name string, isDir bool) bool {
	switch {
	case r.dirOnly && !isDir,
		r.shape == literal && name != string(r.name),
		r.shape == suffix && !strings.HasSuffix(name, string(r.name[1:])),
		r.shape == general && !r.name.matchName(name, r.fold):
		return false
	}
	return r.anywhere || r.dir.matchDir(dir, r.fold)
}
