package outline

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/typo"
	"adze/internal/engine/index"
	"adze/internal/engine/search"
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/matcher"
	"adze/walker"
)

// A Definition is a symbol, and the file that it is in.
type Definition struct {
	Path string `json:"path"`
	structure.Symbol
}

// Found is the definitions of a name.
type Found struct {
	Definitions []Definition // those in tests and generated files last
	InOneFile   bool         // the caller named it
	files.Troubles
}

// A query is a name, perhaps after its parent's.
type query struct{ whole, parent, name string }

func parseQuery(text string) query {
	q := query{whole: text, name: text}
	if i := strings.LastIndexAny(text, ".:#"); i > 0 && i < len(text)-1 {
		q.parent, q.name = strings.TrimRight(text[:i], ".:"), text[i+1:]
		if text[i-1:i+1] == ".#" { // a private name of JavaScript
			q.name = text[i:]
		}
		q.parent = q.parent[strings.LastIndexAny(q.parent, ".:")+1:]
		q.parent = strings.Trim(q.parent, "(*)") // as Go prints a method
	}
	return q
}

// matches also takes the name of its file or folder for the parent of what has none, as modules and packages are so named.
func (q query) matches(path string, s structure.Symbol) bool {
	switch {
	case s.Name == q.whole:
		return true
	case s.Name != q.name:
		return false
	case s.Parent != "":
		return s.Parent[strings.LastIndexAny(s.Parent, ".:")+1:] == q.parent
	}
	return q.parent == filepath.Base(filepath.Dir(path)) || q.parent+filepath.Ext(path) == filepath.Base(path)
}

// Find returns the definitions of a name at or below some paths, or in the whole workspace. It is an error if there is none.
// Only the files that hold the name are lexed, so the answer is as fresh as a search, and nearly as quick.
func Find(ctx context.Context, env *tool.Env, paths []string, name string) (*Found, error) {
	found := new(Found)
	t, err := newTree(env, paths, files.Selection{}, &found.Troubles)
	if err != nil {
		return nil, err
	}
	q := parseQuery(strings.TrimSpace(name))
	if q.name == "" || strings.ContainsAny(q.whole, "\n\x00") {
		return nil, fault.New(fault.Invalid, "%q is not the name of a symbol; give Name or Parent.Name", name)
	}
	pattern, err := matcher.Compile([]string{q.name}, matcher.Options{Fixed: true, Word: structure.IsName(q.name)})
	if err != nil {
		return nil, err
	}
	sources, err := t.holding(ctx, pattern, nil, func(s structure.Symbol) bool { return t.oneFile || s.Name == q.name || s.Name == q.whole })
	if err != nil {
		return nil, err
	}
	found.Definitions, found.InOneFile = q.pick(sources), t.oneFile
	if found.Definitions == nil {
		return nil, t.notFound(ctx, q, sources)
	}
	return found, nil
}

// pick returns the definitions that match. An impl or an extension counts only if nothing else does.
func (q query) pick(sources []source) []Definition {
	var primary, secondary, extensions []Definition
	for _, file := range sources {
		shown := 0 // a constructor is shown with its class
		for _, s := range file.Symbols {
			switch d := (Definition{file.Path, s}); {
			case s.EndLine <= shown || !q.matches(file.Path, s):
			case s.Extension:
				extensions = append(extensions, d)
			case file.secondary || s.Kind == structure.Heading:
				secondary, shown = append(secondary, d), s.EndLine
			default:
				primary, shown = append(primary, d), s.EndLine
			}
		}
	}
	if primary == nil && secondary == nil {
		return extensions
	}
	return append(primary, secondary...)
}

// holding returns the wanted symbols of the files that match pattern in a line that accept, unless nil, takes. A file that was named is read in any case.
func (t *tree) holding(ctx context.Context, pattern *matcher.Pattern, accept func(*search.Line) bool, wanted func(structure.Symbol) bool) ([]source, error) {
	defer t.guide(index.Search{Needs: pattern.Needs()})()
	opts := &search.Options{Pattern: pattern, Terminator: '\n', Spans: true}
	if accept == nil {
		opts.Spans, opts.CountOnly, opts.MaxCount = false, true, 1
	}
	return t.gather(ctx, func() func(*walker.Entry) (source, bool) {
		reader, sink := new(sourceReader), &acceptingSink{accept: accept}
		searcher := search.New(ctx, opts, sink)
		return func(e *walker.Entry) (source, bool) {
			if e.Depth > 0 {
				if err := reader.open(e); err != nil {
					return source{err: err}, true
				}
				sink.accepted = accept == nil
				outcome, err := searcher.Search(search.Source{Reader: &reader.handle})
				reader.handle.Close()
				if err != nil {
					return source{err: fault.Path(e.Path(), err)}, true
				}
				if outcome.Hits == 0 || !sink.accepted {
					return source{}, false
				}
			}
			s := reader.read(e)
			s.Symbols = slices.Clone(slices.DeleteFunc(s.Symbols, func(s structure.Symbol) bool { return !wanted(s) }))
			return s, len(s.Symbols) > 0 || s.whyNone != "" || s.err != nil
		}
	})
}

// An acceptingSink ends a file's search at the first line that it accepts.
type acceptingSink struct {
	accept   func(*search.Line) bool
	accepted bool
}

func (s *acceptingSink) Pause() bool { return true }

func (s *acceptingSink) Line(l *search.Line) search.Verdict {
	s.accepted = s.accept(l)
	if s.accepted {
		return search.Stop
	}
	return search.More
}

// notFound returns the error for a name that nothing defines. sources hold the symbols of that name under other parents.
func (t *tree) notFound(ctx context.Context, q query, sources []source) error {
	where := "the tree"
	if len(t.operands) == 1 && t.operands[0].Path != "." {
		where = t.operands[0].Path
	}
	cause := "no definition of " + tool.Short(q.whole) + " was found in " + where
	for _, s := range sources {
		if s.whyNone != "" {
			cause += ": " + s.whyNone
			break
		}
	}
	if failures := t.troubles.Errors; failures != nil {
		return fault.New(fault.NotFound, "%s, but not all could be read: %s", cause, failures[0].Message)
	}
	if !t.env.Withheld { // no hook has seen the other names
		if near := t.nearNames(ctx, q, sources); near != nil {
			return fault.New(fault.NotFound, "%s; did you mean %s?", cause, strings.Join(near, " or "))
		}
	}
	return fault.New(fault.NotFound, "%s; look for the text with grep", cause)
}

// nearNames returns the qualified names of a few symbols that may have been meant.
func (t *tree) nearNames(ctx context.Context, q query, sources []source) []string {
	near := structure.NewNearNames(q.name)
	if !t.oneFile && len(sources) == 0 && structure.IsName(q.name) {
		if pattern, err := matcher.Compile(near.Patterns(), matcher.Options{Case: matcher.CaseInsensitive, NoUnicode: true}); err == nil {
			holdsNear := func(l *search.Line) bool {
				return slices.ContainsFunc(l.Spans, func(span search.Span) bool {
					_, ok := near.At(l.Text, span.Start, span.End)
					return ok
				})
			}
			sources, _ = t.holding(ctx, pattern, holdsNear, func(s structure.Symbol) bool { return near.Holds(s.Name) })
		}
	}
	qualified := make(map[string][]string)
	var lowered []string
	for _, file := range sources {
		for _, s := range file.Symbols {
			near.Add(s.Name)
			key := strings.ToLower(s.Name)
			if qualified[key] == nil {
				lowered = append(lowered, key)
			}
			qualified[key] = append(qualified[key], s.QualifiedName())
		}
	}
	const most = 5
	var names []string
	for _, name := range slices.Concat([]string{q.name}, near.Best(), typo.Nearest(q.name, lowered)) {
		for _, full := range qualified[strings.ToLower(name)] {
			if len(names) < most && !slices.Contains(names, full) {
				names = append(names, full)
			}
		}
	}
	return names
}
