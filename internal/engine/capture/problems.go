package capture

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	maxProblems     = 1500 // in each list of an index; more than a head can show
	maxProblemBytes = 300
)

// A problem is a line that reports an error, a failure or a warning.
type problem struct {
	text   string
	index  int // among the lines of the view, from 0
	number int // in the raw output, from 1
}

// A problemIndex remembers a bounded number of problems. It keeps them apart by
// severity, and by whether a line of the same shape came before, so that a flood
// of one kind cannot push out the only line of another.
type problemIndex struct {
	novel, similar [failure + 1][]problem
	shapes         map[uint64]bool
	overflowed     bool
	fragments      *fragmentTable
}

func (x *problemIndex) add(line []byte, index, number int) {
	if x.fragments == nil {
		x.fragments, x.shapes = keywordFragments(), map[uint64]bool{}
	}
	level, at := classify(line, x.fragments)
	if level == harmless {
		return
	}
	shape := shapeOf(line)
	list := &x.novel[level]
	if x.shapes[shape] {
		list = &x.similar[level]
	}
	if len(*list) == maxProblems {
		x.overflowed = true
		return
	}
	x.shapes[shape] = true
	*list = append(*list, problem{around(line, at), index, number})
}

// shapeOf is the FNV-1a hash of line without its digits.
func shapeOf(line []byte) uint64 {
	hash := uint64(14695981039346656037)
	for _, c := range line {
		if c < '0' || c > '9' {
			hash = (hash ^ uint64(c)) * 1099511628211
		}
	}
	return hash
}

// around returns line, or if it is long the part near the offset at.
func around(line []byte, at int) string {
	line = bytes.TrimSuffix(line, []byte("\n"))
	if len(line) <= maxProblemBytes {
		return validText(line)
	}
	start := max(0, at-maxProblemBytes/2)
	end := min(len(line), start+maxProblemBytes)
	text := strings.ToValidUTF8(string(line[start:end]), "")
	if start > 0 {
		text = "..." + text
	}
	if end < len(line) {
		text += "..."
	}
	return text
}

// A lineRange holds the lines of a view with an index from from, up to but not with to.
type lineRange struct{ from, to int }

func (r lineRange) keep(problems []problem) []problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p problem) bool { return p.index < r.from || p.index >= r.to })
}

// A problemList is what is shown in the place of omitted lines.
type problemList struct {
	problems []problem
	more     bool // some did not fit
}

const (
	listHeader     = "[Errors and warnings in the omitted part, by line number in the saved file:]\n"
	listFooter     = "[End of the omitted part.]\n"
	listFooterMore = "[End of the omitted part, which holds more such lines.]\n"
	numberRoom     = len("1234567890: \n")
)

// choose returns the problems among omitted that fit in room: lines of a new shape
// first, and among those each severity in turn.
func (x *problemIndex) choose(omitted lineRange, room Size) problemList {
	if x == nil {
		return problemList{}
	}
	list := problemList{more: x.overflowed}
	room = room.minus(measure(listHeader + listFooterMore))
	for _, p := range slices.Concat(interleave(x.novel, omitted), interleave(x.similar, omitted)) {
		need := Size{1, len(p.text) + numberRoom, len(p.text) + numberRoom}
		if !need.within(room) {
			list.more = true
			continue
		}
		room = room.minus(need)
		list.problems = append(list.problems, p)
	}
	slices.SortStableFunc(list.problems, func(a, b problem) int { return cmp.Compare(a.index, b.index) })
	return list
}

// interleave takes one problem within r from each list in turn, the most severe first.
func interleave(lists [failure + 1][]problem, r lineRange) (all []problem) {
	for level := range lists {
		lists[level] = r.keep(lists[level])
	}
	for i := range maxProblems {
		for level := failure; level > harmless; level-- {
			if i < len(lists[level]) {
				all = append(all, lists[level][i])
			}
		}
	}
	return all
}

func (l problemList) within(r lineRange) problemList {
	return problemList{r.keep(l.problems), l.more}
}

// format returns the list as text, for a stream that starts after linesBefore lines of the saved file.
func (l problemList) format(linesBefore int) string {
	if len(l.problems) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(listHeader)
	for _, p := range l.problems {
		fmt.Fprintf(&text, "%d: %s\n", linesBefore+p.number, p.text)
	}
	if l.more {
		return text.String() + listFooterMore
	}
	return text.String() + listFooter
}
