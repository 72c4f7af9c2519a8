// Package matcher finds the lines and spans that match patterns written in
// ripgrep's syntax.
package matcher

import (
	"errors"
	"slices"
	"sync"

	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/linear"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

const defaultSizeLimit = 100 << 20

// A Pattern is a compiled set of patterns. Goroutines may share it.
type Pattern struct {
	opts   Options
	groups []string // their names
	spans  bool

	// required all match in any line that matches, and none of vetoes does. If
	// decisive, that settles it.
	required, vetoes []*syntax.Node
	decisive         bool
	lines            []func() *linear.Program // for each of required, then of vetoes

	// Spans come from perl if there is one, and else from matches, less margins.
	perl    *perlProgram
	matches func() *linear.Program
	margins backtrack.Margins
	solid   bool // see SearchesBlocks

	// Groups come from groupProgram, and where that is nil or too slow from captures. That is nil if the pattern needs backtracking.
	groupProgram func() *backtrack.Program
	captures     func() *nfa.Prog
	resumes      bool // where a match starts depends on where the search does, as with \K and \G
}

// Compile joins patterns into one that matches wherever any of them does.
// Errors carry the code fault.Invalid or fault.TooLarge.
func Compile(patterns []string, opts Options) (*Pattern, error) {
	p, err := compile(source{patterns, opts, opts.Engine == EngineBacktrack})
	refusal, unparsed := errors.AsType[*syntaxError](err)
	if err != nil && opts.Engine == EngineAuto || unparsed && opts.Engine == EngineBySyntax {
		perl, perlErr := compile(source{patterns, opts, true})
		if perlErr == nil || unparsed && refusal.cause.Remedy == syntax.UsePerl {
			return perl, perlErr
		}
	}
	return p, err
}

func compile(src source) (*Pattern, error) {
	tree, err := src.parse()
	if err != nil {
		return nil, err
	}
	if !isLiterals(tree.Root) && tree.Root.Size() > float64(src.sizeLimit()) {
		return nil, src.tooLarge()
	}
	p := &Pattern{opts: src.Options, groups: tree.Groups, spans: src.spansLines(tree.Root)}
	root, context := tree.Root, nfa.Context{NULEdge: src.NullData && !p.spans, Perl: src.perl}
	config := backtrack.Config{Context: context, Groups: len(p.groups), WholeChar: src.perl && !src.NoUnicode}
	var automaton *syntax.Node
	if src.perl {
		automaton, p.margins = backtrack.Linearize(root)
	} else {
		automaton = root.WithoutGroups()
	}
	if automaton != nil {
		p.required, p.decisive = []*syntax.Node{automaton}, true
	} else {
		p.preparePerl(&src, root, config)
	}
	// Perl's classes may take a carriage return, but not the one that ends a line.
	if src.perl && src.CRLF {
		p.decisive = false
	}
	sameInLines := !src.NullData && (!src.perl || !src.CRLF)
	p.solid = (p.spans || sameInLines) && isSolid(root, p.spans)
	p.prepareLinear(context)
	p.prepareGroups(root, config)
	return p, nil
}

// prepareLinear sets up the programs. Each is built when first used: most searches need only one.
func (p *Pattern) prepareLinear(context nfa.Context) {
	config := linear.Config{Context: context, Terminator: p.opts.terminator(), CacheLimit: p.opts.CacheLimit}
	p.matches = sync.OnceValue(func() *linear.Program { return linear.Compile(p.required[0], config) })
	for i, node := range slices.Concat(p.required, p.vetoes) {
		p.lines = append(p.lines, sync.OnceValue(func() *linear.Program {
			if core := node.Core(); core != node || i > 0 {
				return linear.Compile(core, config)
			}
			return p.matches()
		}))
	}
}

// LookAhead is how far past a hit a multi-line pattern may look while its matches are listed.
const LookAhead = 128

// isSolid reports whether no match of root is empty, and none depends on where the search starts or on text far behind its lines.
func isSolid(root *syntax.Node, spans bool) bool {
	items := root.Items()
	reported := slices.IndexFunc(items, func(n *syntax.Node) bool { return n.Op == syntax.Keep }) + 1
	unfit := func(n *syntax.Node) bool {
		if n.Op == syntax.LookAround && !n.Behind && spans {
			_, most := n.Subs[0].Lengths()
			return most >= LookAhead
		}
		return n.Op == syntax.Keep || n.Op == syntax.Resume || n.Op == syntax.Grapheme
	}
	for i, item := range items {
		if i != reported-1 && item.Any(unfit) {
			return false
		}
	}
	return slices.ContainsFunc(items[reported:], func(n *syntax.Node) bool { return !n.CanBeEmpty() })
}

// isLiterals reports whether n is only plain text, whose automaton is no larger than its spelling.
func isLiterals(n *syntax.Node) bool {
	return !n.Any(func(n *syntax.Node) bool {
		return n.Op != syntax.Alternate && (n.Op != syntax.Literal || n.Fold != syntax.FoldNone)
	})
}

// SpansLines reports whether a match can depend on more than one line. The
// caller must then use Find on the whole text, not FindLine.
func (p *Pattern) SpansLines() bool { return p.spans }

// SearchesBlocks reports whether no match is empty, and Find in a block of whole lines
// gives the same matches as in the lines of each hit alone.
func (p *Pattern) SearchesBlocks() bool { return p.solid }

// Backtracks reports whether Find backtracks. FindLine is then the faster way through text with few matches.
func (p *Pattern) Backtracks() bool { return p.perl != nil }
