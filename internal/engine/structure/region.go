package structure

import (
	"fmt"
	"sort"

	"adze/internal/base/textfile"
)

// A Region is a part of source code that a search or a substitution can be kept to. "" is all of it.
type Region string

// The regions.
const (
	InDefinitions Region = "definitions"
	InCode        Region = "code"
	InComments    Region = "comments"
	InStrings     Region = "strings"
)

// Regions lists the regions.
func Regions() []string {
	return []string{string(InDefinitions), string(InCode), string(InComments), string(InStrings)}
}

// Validate returns an error unless r is "" or one of the regions.
func (r Region) Validate() error {
	switch r {
	case "", InDefinitions, InCode, InComments, InStrings:
		return nil
	}
	return fmt.Errorf("%q is no part of code; choose definitions, code, comments or strings", string(r))
}

// A Mask tells which matches in one file lie in a region.
type Mask struct {
	region Region
	src    []byte
	spans  []Span
}

// Mask returns the mask of a region of src.
func (lang *Language) Mask(src []byte, region Region) Mask {
	m := Mask{region: region, src: src}
	if region != InDefinitions {
		m.spans = lang.Spans(src)
		return m
	}
	for _, s := range lang.Symbols(textfile.SplitAtCR(src)) {
		if !s.Extension {
			m.spans = append(m.spans, Span{Start: s.NameStart, End: s.NameEnd})
		}
	}
	sort.Slice(m.spans, func(i, j int) bool { return m.spans[i].Start < m.spans[j].Start })
	return m
}

// Holds reports whether the match from start up to end counts. In definitions, it must overlap a name that is being
// defined. Otherwise its first byte that is not blank decides.
func (m Mask) Holds(start, end int) bool {
	if m.region == InDefinitions {
		return m.spanFrom(start).Start < max(end, start+1)
	}
	for start < end-1 && isSpace(m.src[start]) {
		start++
	}
	class := Code
	if span := m.spanFrom(start); span.Start <= start {
		class = span.Class
	}
	switch m.region {
	case InComments:
		return class == Comment
	case InStrings:
		return class == String
	}
	return class == Code || class == Keyword || class == Number
}

// spanFrom returns the first span that ends after offset, or one past the end of the source.
func (m Mask) spanFrom(offset int) Span {
	i := sort.Search(len(m.spans), func(i int) bool { return m.spans[i].End > offset })
	if i == len(m.spans) {
		return Span{Start: len(m.src) + 1}
	}
	return m.spans[i]
}
