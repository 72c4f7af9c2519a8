package matcher

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"adze/internal/base/fault"
	"adze/matcher/internal/charset"
	"adze/matcher/internal/syntax"
)

// A source is patterns as the user gave them, with all that bears on their meaning.
type source struct {
	patterns []string
	Options
	perl bool
}

// parse returns one tree for all patterns, with every option applied.
func (s *source) parse() (*syntax.Tree, error) {
	for _, pattern := range s.patterns {
		if !utf8.ValidString(pattern) {
			return nil, fault.New(fault.Invalid, `the pattern %+q is not valid UTF-8; write a raw byte as (?-u:\xFF), or pass --encoding`, clip(pattern))
		}
	}
	flags := s.flags()
	tree, err := s.join(flags)
	if err == nil && s.Case == CaseSmart && s.allLower(tree) {
		tree, err = s.join(flags | syntax.IgnoreCase)
	}
	if err != nil {
		return nil, err
	}
	if s.BanNUL && !s.perl && !s.NullData && tree.Root.Any(func(n *syntax.Node) bool { return strings.Contains(n.Text, "\x00") }) {
		return nil, fault.New(fault.Invalid, `the pattern holds a NUL ("\0"), which cannot match while binary files are detected; pass --text (-a)`)
	}
	if !s.Multiline {
		if tree.Root, err = s.confine(tree.Root); err != nil {
			return nil, err
		}
	} else if s.AnyEnding {
		tree.Root = withCRLF(tree.Root)
	}
	switch {
	case s.Line:
		tree.Root = between(flags.Anchor(false), tree.Root, flags.Anchor(true))
	case s.Word:
		tree.Root = between(flags.Word(syntax.WordStartHalf), tree.Root, flags.Word(syntax.WordEndHalf))
	}
	return tree, nil
}

// withCRLF returns root with \r?\n for each literal \n. It leaves a pattern alone that names a \r itself,
// or that looks behind at a \n, where the length must be fixed.
func withCRLF(root *syntax.Node) *syntax.Node {
	holds := func(text string) func(*syntax.Node) bool {
		return func(n *syntax.Node) bool { return strings.Contains(n.Text, text) }
	}
	if root.Any(holds("\r")) || root.Any(func(n *syntax.Node) bool { return n.Behind && n.Any(holds("\n")) }) {
		return root
	}
	ending := syntax.NewConcat(syntax.NewRepeat(syntax.NewLiteral("\r", syntax.FoldNone), 0, 1, false), syntax.NewLiteral("\n", syntax.FoldNone))
	return root.Rewrite(func(n *syntax.Node) *syntax.Node {
		if !holds("\n")(n) {
			return n
		}
		var parts []*syntax.Node
		for line := range strings.SplitSeq(n.Text, "\n") {
			parts = append(parts, syntax.NewLiteral(line, n.Fold), ending)
		}
		return syntax.NewConcat(parts[:len(parts)-1]...)
	})
}

func (s *source) sizeLimit() int { return cmp.Or(s.SizeLimit, defaultSizeLimit) }

func (s *source) tooLarge() error {
	return fault.New(fault.TooLarge, "the compiled pattern would exceed the size limit of %d bytes; shorten it, lower its repetition counts, or raise --regex-size-limit", s.sizeLimit())
}

func between(before syntax.Look, n *syntax.Node, after syntax.Look) *syntax.Node {
	return syntax.NewConcat(syntax.NewAssert(before), n, syntax.NewAssert(after))
}

func (s *source) flags() syntax.Flags {
	when := func(on bool, flag syntax.Flags) syntax.Flags {
		if on {
			return flag
		}
		return 0
	}
	return syntax.MultiLine | when(s.Case == CaseInsensitive, syntax.IgnoreCase) | when(!s.NoUnicode, syntax.Unicode) |
		when(s.Multiline && s.DotAll, syntax.DotAll) | when(s.CRLF, syntax.CRLF) | when(s.perl, syntax.Perl)
}

// join parses the patterns as one alternation, as ripgrep does: groups are numbered across them.
func (s *source) join(flags syntax.Flags) (*syntax.Tree, error) {
	if s.Fixed || !slices.ContainsFunc(s.patterns, syntax.HasOperators) {
		return syntax.Literals(s.patterns, flags), nil
	}
	joined := "(?:" + strings.Join(s.patterns, ")|(?:") + ")"
	tree, err := syntax.Parse(joined, flags, s.sizeLimit())
	if err != nil && err.Remedy == syntax.Shrink {
		return nil, s.tooLarge()
	}
	for _, pattern := range s.patterns {
		// The groups that join the patterns can balance one such as "x).catch(", which ripgrep then takes.
		if err != nil || s.Engine == EngineBySyntax && strings.Contains(pattern, ")") {
			if _, own := syntax.Parse(pattern, flags, s.sizeLimit()); own != nil {
				return nil, &syntaxError{pattern, own}
			}
		}
	}
	if err != nil {
		return nil, &syntaxError{joined, err}
	}
	return tree, nil
}

// allLower reports whether smart case ignores case.
func (s *source) allLower(tree *syntax.Tree) bool {
	if !s.perl || s.Fixed {
		return (tree.HasLiteral || s.perl) && !tree.HasUpper
	}
	// For Perl's syntax, ripgrep takes any capital that follows no backslash.
	escaped := false
	return !strings.ContainsFunc(strings.Join(s.patterns, ")"), func(c rune) bool {
		upper := !escaped && unicode.IsUpper(c)
		escaped = !escaped && c == '\\'
		return upper
	})
}

// banned returns the characters that end a line, and so lie in no match.
func (s *source) banned() string {
	if s.CRLF && !s.NullData && !s.perl {
		return "\r\n"
	}
	return string(s.terminator())
}

// confine returns a tree that matches in many lines at once as root does in each alone.
func (s *source) confine(root *syntax.Node) (_ *syntax.Node, err error) {
	banned := s.banned()
	var set charset.Set
	for _, c := range banned {
		set = set.Union(charset.Set{{Lo: c, Hi: c}})
	}
	refuse := func(c rune) *syntax.Node {
		if !s.perl {
			err = fault.New(fault.Invalid, "the literal %q is not allowed in a pattern, as it ends a line; pass --multiline (-U) to match across lines", string(c))
		}
		return syntax.NewClass(nil, false)
	}
	cut := map[*charset.Range]charset.Set{} // a shared set stays shared
	return root.Rewrite(func(n *syntax.Node) *syntax.Node {
		switch {
		case n.Op == syntax.Literal:
			if i := strings.IndexAny(n.Text, banned); i >= 0 {
				return refuse(rune(n.Text[i]))
			}
		case n.Op == syntax.Class && strings.ContainsFunc(banned, n.Set.Has):
			if cut[&n.Set[0]] == nil {
				cut[&n.Set[0]] = n.Set.Minus(set)
			}
			if len(cut[&n.Set[0]]) == 0 {
				return refuse(n.Set[0].Lo)
			}
			return syntax.NewClass(cut[&n.Set[0]], n.Bytes)
		case n.Op == syntax.Assert && !s.NullData:
			return syntax.NewAssert(s.lineLook(n.Look))
		}
		return n
	}), err
}

// lineLook turns a look at the ends of the text into one at the ends of a line.
func (s *source) lineLook(look syntax.Look) syntax.Look {
	switch {
	case look == syntax.StartText:
		return syntax.StartLine
	case look == syntax.EndText && s.CRLF:
		return syntax.EndCRLF
	case look == syntax.EndText:
		return syntax.EndLine
	}
	return look
}

// spansLines decides as ripgrep does, since the choice shows in counts and context.
func (s *source) spansLines(root *syntax.Node) bool {
	if !s.Multiline || s.perl {
		return s.Multiline
	}
	alphabet := root.Alphabet()
	return alphabet.Has(s.terminator()) || !s.NullData && root.Any(func(n *syntax.Node) bool {
		return n.Op == syntax.Assert && n.Look < syntax.WordBoundary
	})
}

// anyByte returns a class of all the bytes that a match may hold.
func (s *source) anyByte() *syntax.Node {
	all := charset.Set{{Lo: 0, Hi: 0xFF}}
	end := rune(s.terminator())
	if !s.Multiline {
		all = all.Minus(charset.Set{{Lo: end, Hi: end}})
	}
	return syntax.NewClass(all, true)
}
