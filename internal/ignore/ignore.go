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

	"adze/internal/fault"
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
	name    []token
	dir     []segment // what must stand before the name, unless anywhere is set
	verdict Verdict

	anywhere, dirOnly bool
}

// A Set is a list of rules. The nil Set is empty. Once filled, it is safe for concurrent use.
type Set struct {
	rules    []rule
	sieves   []*sieve // one for each 64 rules; nil while the set is short
	positive bool

	first, last byteSet // with which the names that any rule matches can start and end
}

// Parse reads the text of an ignore file. It keeps the good rules beside the error for the bad ones.
func Parse(text string, opts Options) (*Set, error) {
	set := new(Set)
	var errs []error
	if !strings.Contains(text, "\n") && strings.Contains(strings.TrimRight(text, "\r"), "\r") {
		errs = append(errs, errors.New("its lines end in CR alone, so they count as one rule, as they do for git; save it with LF or CRLF"))
	}
	n := 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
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
	r := rule{verdict: Matched}
	if rest, ok := strings.CutPrefix(glob, "!"); ok {
		glob, r.verdict = rest, Negated
	}
	glob, anchored := strings.CutPrefix(glob, "/")
	if glob, r.dirOnly = strings.CutSuffix(glob, "/"); r.dirOnly {
		glob = strings.TrimSuffix(glob, `\`)
	}
	r.anywhere = !anchored && !strings.Contains(glob, "/")
	if err := s.addGlob(glob, r, opts); err != nil {
		return fault.New(fault.Invalid, "bad glob '%s': %w", line, err)
	}
	return nil
}

func (s *Set) addGlob(glob string, template rule, opts Options) error {
	globs, err := ExpandBraces(glob)
	if err != nil {
		return err
	}
	for _, glob := range globs {
		segments, err := parseGlob(glob, opts)
		if err != nil {
			return err
		}
		r, last := template, segments[len(segments)-1]
		r.name, r.dir = last.tokens, segments[:len(segments)-1]
		if last.anyDepth { // "a/**" is everything below a, and not a itself
			r.dir = segments
		}
		r.anywhere = r.anywhere || len(r.dir) == 1 && r.dir[0].anyDepth
		s.rules = append(s.rules, r)
		s.positive = s.positive || r.verdict == Matched
		if len(r.name) > 0 {
			s.first.allow(r.name[0])
			s.last.allow(r.name[len(r.name)-1])
		}
		s.sieveNewRule()
	}
	return nil
}

// Empty reports whether the set has no rule.
func (s *Set) Empty() bool { return s == nil || len(s.rules) == 0 }

// HasPositive reports whether any rule is not negated.
func (s *Set) HasPositive() bool { return s != nil && s.positive }

// MayMatch is a look at name, which is not empty, that costs no call. If it says no, Match gives Unmatched.
func (s *Set) MayMatch(name string) bool {
	return s.last.has(name[len(name)-1]) && s.first.has(name[0])
}

// Match judges the entry name of the folder dir, which is relative to the set's
// own folder, and is empty or ends in a slash. It does not judge dir itself.
func (s *Set) Match(dir, name string, isDir bool) Verdict {
	if s == nil || name == "" {
		return Unmatched
	}
	if s.sieves == nil {
		for i := len(s.rules) - 1; i >= 0; i-- {
			if r := &s.rules[i]; r.match(dir, name, isDir) {
				return r.verdict
			}
		}
		return Unmatched
	}
	for i := len(s.sieves) - 1; i >= 0; i-- {
		for left := s.sieves[i].pass(name); left != 0; {
			bit := bits.Len64(left) - 1
			if r := &s.rules[i*64+bit]; r.match(dir, name, isDir) {
				return r.verdict
			}
			left &^= 1 << bit
		}
	}
	return Unmatched
}

func (r *rule) match(dir, name string, isDir bool) bool {
	if r.dirOnly && !isDir || len(r.name) == 0 {
		return false
	}
	if last := &r.name[len(r.name)-1]; !last.star && !last.has(name[len(name)-1]) {
		return false
	}
	return matchName(r.name, name) && (r.anywhere || matchDir(r.dir, dir))
}
