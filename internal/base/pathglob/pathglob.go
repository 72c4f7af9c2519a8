// Package pathglob matches the patterns of the glob command one folder at a time,
// so that a walk opens no folder that cannot hold a match.
package pathglob

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/lookalike"
)

// A Pattern is a glob that is anchored at a folder. Each of its parts also matches the name that is spelled like it.
type Pattern struct {
	parts  []part // of each alternative in turn, with an empty one behind it
	starts []int
	fold   bool

	// Err says what is wrong with the syntax. The pattern then still matches names that are spelled like its parts.
	Err error
}

// A part matches one name. Its braces have been expanded, so those that are left are escaped in glob.
type part struct{ spelled, glob string }

func (p part) isEnd() bool    { return p.spelled == "" }
func (p part) anyDepth() bool { return p.spelled == "**" }

func (p part) matches(name string) bool {
	return p.spelled == name || p.anyDepth() || doublestar.MatchUnvalidated(p.glob, name)
}

// Compile parses a relative pattern.
func Compile(pattern string, fold bool) *Pattern {
	p := &Pattern{fold: fold}
	p.addPattern(pattern)
	return p
}

// CompileLoose is Compile for all the Readings of pattern at once.
func CompileLoose(pattern string, fold bool) *Pattern {
	p := Compile(pattern, fold)
	readings, err := Readings(pattern)
	p.Err = cmp.Or(err, p.Err)
	for _, reading := range readings {
		if reading != pattern {
			p.addPattern(reading)
		}
	}
	return p
}

func (p *Pattern) addPattern(pattern string) {
	alternatives, err := ignore.ExpandBraces(p.folded(pattern))
	if err != nil {
		p.Err = fault.New(fault.Invalid, "bad glob '%s': %w", pattern, err)
	} else if !doublestar.ValidatePattern(pattern) {
		p.Err = fault.New(fault.Invalid, "bad glob '%s': a '[' is empty or never closed, or a backslash ends it; write \\[ for the character", pattern)
	}
	for _, alternative := range alternatives {
		p.add(alternative, strings.NewReplacer())
	}
	if len(alternatives) != 1 || alternatives[0] != p.folded(pattern) {
		p.add(p.folded(pattern), strings.NewReplacer("{", `\{`, "}", `\}`))
	}
}

func (p *Pattern) add(alternative string, escape *strings.Replacer) {
	if strings.HasSuffix(alternative, "/") { // it names folders, and only files match
		return
	}
	p.starts = append(p.starts, len(p.parts))
	for text := range strings.SplitSeq(alternative, "/") {
		if text != "" && text != "." {
			p.parts = append(p.parts, part{text, escape.Replace(text)})
		}
	}
	p.parts = append(p.parts, part{})
}

// folded returns the same text for names that look alike, as those that macOS writes and those that people type do.
func (p *Pattern) folded(text string) string {
	text = lookalike.Key(text)
	if p.fold {
		return strings.ToLower(text)
	}
	return text
}

// In returns a test for the entries of dir, which is empty or ends in a slash:
// whether a file matches, or whether a folder can hold a match.
func (p *Pattern) In(dir string) func(name string, isDir bool) bool {
	due := p.dueIn(dir)
	return func(name string, isDir bool) bool {
		name = p.folded(name)
		return slices.ContainsFunc(due, func(i int) bool {
			last := p.parts[i+1].isEnd()
			return (isDir != last || isDir && p.parts[i].anyDepth()) && p.parts[i].matches(name)
		})
	}
}

// NamesFolder reports whether the pattern spells out the entry name of dir as a folder on the way to a match.
func (p *Pattern) NamesFolder(dir, name string) bool {
	return slices.ContainsFunc(p.dueIn(dir), func(i int) bool { return p.parts[i].spelled == p.folded(name) && !p.parts[i+1].isEnd() })
}

// dueIn returns the parts that an entry of dir may match.
func (p *Pattern) dueIn(dir string) []int {
	var due []int
	for _, start := range p.starts {
		due = p.reach(due, start)
	}
	for name := range strings.SplitSeq(p.folded(dir), "/") {
		if name != "" {
			due = p.enter(due, name)
		}
	}
	return due
}

// reach adds part i, and those behind it that "**" can skip to. due stays sorted.
func (p *Pattern) reach(due []int, i int) []int {
	for ; !p.parts[i].isEnd(); i++ {
		if len(due) == 0 || due[len(due)-1] < i {
			due = append(due, i)
		}
		if !p.parts[i].anyDepth() {
			break
		}
	}
	return due
}

func (p *Pattern) enter(due []int, name string) []int {
	var next []int
	for _, i := range due {
		if p.parts[i].anyDepth() {
			next = p.reach(next, i)
		} else if p.parts[i].matches(name) {
			next = p.reach(next, i+1)
		}
	}
	return next
}
