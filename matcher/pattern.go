// Package matcher finds the lines and spans that match patterns written in
// ripgrep's syntax.
package matcher

import (
	"errors"
	"slices"
	"sync"
	"time"

	"adze/matcher/internal/backtrack"
	"adze/matcher/internal/linear"
	"adze/matcher/internal/nfa"
	"adze/matcher/internal/syntax"
)

const (
	defaultSizeLimit = 100 << 20
	backtrackTimeout = 3 * time.Second
)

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

	// Spans come from backtracker if there is one, and else from the other two.
	backtracker *backtrack.Program
	matches     func() *linear.Program
	captures    func() *nfa.Prog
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
	root := tree.Root
	if src.perl && (backtrack.Needed(root) || backtrack.LoopsOnEmpty(root)) {
		config := backtrack.Config{Groups: len(p.groups), Unicode: !src.NoUnicode, Timeout: backtrackTimeout, Deadline: src.Deadline}
		if p.backtracker, err = backtrack.Compile(root, config); err != nil {
			return nil, err
		}
		p.required, p.decisive = backtrack.Relax(root, src.anyByte())
		if wanted, unwanted := backtrack.Conditions(root); wanted != nil && !p.decisive && !src.Multiline && !src.NullData && !src.CRLF {
			p.required, p.vetoes, p.decisive = wanted, unwanted, true
		}
	} else {
		p.required, p.decisive = []*syntax.Node{root.WithoutGroups()}, true
	}
	// Perl's classes may take a carriage return, but not the one that ends a line.
	if src.perl && src.CRLF {
		p.decisive = false
	}
	p.prepare(root, nfa.Context{NULEdge: src.NullData && !p.spans, Perl: src.perl})
	return p, nil
}

// prepare sets up the programs. Each is built when first used: most searches need only one.
func (p *Pattern) prepare(root *syntax.Node, context nfa.Context) {
	config := linear.Config{Context: context, Terminator: p.opts.terminator(), Spanning: p.spans, CacheLimit: p.opts.CacheLimit}
	p.matches = sync.OnceValue(func() *linear.Program { return linear.Compile(p.required[0], config) })
	p.captures = sync.OnceValue(func() *nfa.Prog { return nfa.Compile(root, nfa.Config{Context: context}) })
	for i, node := range slices.Concat(p.required, p.vetoes) {
		p.lines = append(p.lines, sync.OnceValue(func() *linear.Program {
			if core := node.Core(); core != node || i > 0 {
				return linear.Compile(core, config)
			}
			return p.matches()
		}))
	}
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
