package search

import (
	"cmp"
	"slices"

	"adze/matcher"
)

// A Clause holds for a line that matches every pattern of All, and no pattern of None.
type Clause struct{ All, None []*matcher.Pattern }

// A lineFilter tests lines against clauses. It belongs to one goroutine.
type lineFilter struct{ clauses [][]lineTest }

type lineTest struct {
	*matcher.Matcher
	wanted bool
}

// newLineFilter returns nil if there are no clauses.
func newLineFilter(clauses []Clause, poll func()) *lineFilter {
	if clauses == nil {
		return nil
	}
	f := new(lineFilter)
	for _, clause := range clauses {
		var tests []lineTest
		for i, pattern := range slices.Concat(clause.All, clause.None) {
			test := lineTest{pattern.NewMatcher(), i < len(clause.All)}
			test.SetPoll(poll)
			tests = append(tests, test)
		}
		f.clauses = append(f.clauses, tests)
	}
	return f
}

// passes reports whether some clause holds for the line buf[start:]. No line passes once a matcher has given up.
func (f *lineFilter) passes(buf []byte, start int) bool {
	fails := func(t lineTest) bool { return (t.FindLine(buf, start) >= 0) != t.wanted || t.Failed() }
	return slices.ContainsFunc(f.clauses, func(tests []lineTest) bool { return !slices.ContainsFunc(tests, fails) })
}

func (f *lineFilter) failed() bool {
	return f != nil && slices.ContainsFunc(f.clauses, func(tests []lineTest) bool { return slices.ContainsFunc(tests, lineTest.Failed) })
}

// err returns why a matcher has given up, and readies all of them for the next file.
func (f *lineFilter) err() (first error) {
	if f == nil {
		return nil
	}
	for _, tests := range f.clauses {
		for _, test := range tests {
			first = cmp.Or(first, test.Err())
		}
	}
	return first
}
