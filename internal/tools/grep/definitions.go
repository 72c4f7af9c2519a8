package grep

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"adze/internal/base/parallel"
	"adze/internal/base/textfile"
	"adze/internal/engine/search"
	"adze/internal/engine/structure"
)

// A Definition is a place where the name that was searched for is defined.
type Definition struct {
	Path      string
	Line      int
	Signature string
	secondary bool // in a test or a generated file
}

// soughtName returns the name that the pattern is, or "". It may be between word boundaries or before a
// parenthesis, and hyphens may join its words.
func (g *plan) soughtName() string {
	if len(g.patterns) != 1 || g.req.Invert || g.readsStdin() {
		return ""
	}
	name := g.patterns[0]
	if !g.req.Fixed {
		name = strings.TrimSuffix(strings.TrimPrefix(name, `\b`), `\b`)
		name = strings.TrimSuffix(name, `\(`)
	}
	name = strings.TrimSuffix(name, "(")
	if !structure.IsName(strings.ReplaceAll(name, "-", "_")) || strings.Trim(name, "-_") == "" {
		return ""
	}
	return name
}

// ignoresCase reports whether a name matches in any case.
func (g *plan) ignoresCase(name string) bool {
	return g.req.IgnoreCase || g.req.SmartCase && name == strings.ToLower(name)
}

// A hint says whether a file looks as if it defines the name that is searched for.
type hint struct {
	likelihood structure.Likelihood
	end        int64 // the offset after the last line that is so likely
}

func (h *hint) add(likelihood structure.Likelihood, l *search.Line) {
	if likelihood >= h.likelihood {
		*h = hint{likelihood, l.Offset + int64(len(l.Text))}
	}
}

// A definitionWatch is a sink that judges whether each hit looks like a definition, including the hits that no page will show.
type definitionWatch struct {
	*recordingSink
	name     []byte
	fold     bool
	lang     *structure.Language
	started  bool // on a file
	counting bool // the recordingSink wants no more of it
}

func (s *definitionWatch) Line(l *search.Line) search.Verdict {
	if !s.started {
		s.started, s.lang = true, structure.ByName(s.entry.Name)
	}
	if !s.counting {
		verdict := s.recordingSink.Line(l)
		if verdict == search.Stop {
			return verdict
		}
		s.counting = verdict == search.CountRest
	}
	file := s.current()
	if s.lang != nil && !l.Context {
		text := l.Text
		if s.fold {
			text = bytes.ToLower(text)
		}
		file.hint.add(s.lang.MayDefine(text, s.name), l)
	}
	if s.counting && s.lang == nil {
		return search.CountRest
	}
	return search.More
}

func (s *definitionWatch) end() {
	s.started, s.counting = false, false
	s.recordingSink.end()
}

// watching returns sink, with a watch for definitions if an overview may need them.
func (r *ranking) watching(sink *recordingSink) sink {
	name := r.soughtName()
	if name == "" || !r.wantsOverview() {
		return sink
	}
	watch := &definitionWatch{recordingSink: sink, name: []byte(name), fold: r.ignoresCase(name)}
	if watch.fold {
		watch.name = bytes.ToLower(watch.name)
	}
	return watch
}

// hintOf judges a file that has been through the hooks, as a definitionWatch would have.
func (r *ranking) hintOf(file *record) (h hint) {
	if name, lang := r.soughtName(), structure.ByName(file.Name); name != "" && lang != nil {
		for i := range file.lines {
			h.add(lang.MayDefine(file.lines[i].Text, []byte(name)), &file.lines[i])
		}
	}
	return h
}

// definitions lexes the files that match, the likeliest first, and reports whether it may have left definitions out.
// Unless they are small, lexing them all would cost more than the search. Each is then lexed only as far as its
// hint, and the less likely it is, the sooner the bytes allowed run out.
func (r *ranking) definitions(ctx context.Context, name string, hooked *records) (found []Definition, more bool) {
	const small = 256 << 10
	allowed := [...]int64{structure.Unlikely: small / 4, structure.Possible: small, structure.Likely: 16 << 20}
	const possibleIfNoneFound = 1 << 20
	const signatureBytes = 2048
	const filesAtOnce = 8

	queue := r.candidates()
	var total, lexed int64
	for _, f := range queue {
		total += f.size
	}
	for len(queue) > 0 && len(found) <= maxDefinitions && ctx.Err() == nil {
		limit := allowed[queue[0].likelihood]
		if total <= small || queue[0].likelihood == structure.Possible && found == nil {
			limit = possibleIfNoneFound
		}
		n := 0
		for ; n < min(filesAtOnce, len(queue)) && queue[n].likelihood == queue[0].likelihood && lexed < limit; n++ {
			if total > small {
				queue[n].size = min(queue[n].size, queue[n].end)
			}
			lexed += queue[n].size
		}
		if n == 0 {
			more = queue[0].likelihood == structure.Likely
			break
		}
		each := make([][]Definition, n)
		_ = parallel.Each(n, runtime.GOMAXPROCS(0), func(i int) error {
			each[i] = r.definitionsIn(queue[i].Path, queue[i].size+signatureBytes, name)
			return nil
		})
		found, queue = append(found, hooked.allow(slices.Concat(each...))...), queue[n:]
	}
	slices.SortStableFunc(found, func(a, b Definition) int { return compareBool(a.secondary, b.secondary) })
	return found[:min(len(found), maxDefinitions)], more || len(found) > maxDefinitions
}

// candidates returns the files that match and may have symbols, in the order in which they are worth lexing.
func (r *ranking) candidates() []matchedFile {
	var groups [2 * (structure.Likely + 1)][]matchedFile
	for _, f := range r.matched {
		if f.likelihood == structure.Unlikely && (len(groups[len(groups)-2]) >= r.need || !structure.MayKnow(f.Path)) {
			continue
		}
		group := 2 * (structure.Likely - f.likelihood)
		if structure.IsSecondary(f.Path, nil) {
			group++
		}
		groups[group] = append(groups[group], f)
	}
	return slices.Concat(groups[:]...)
}

// definitionsIn returns those in the first size bytes of a file.
func (r *ranking) definitionsIn(path string, size int64, name string) []Definition {
	content, err := r.env.Workspace.ReadInput(path, structure.MaxSize)
	if err != nil {
		return nil // it has changed since the search, and a note need not say so
	}
	text, _ := textfile.Decode(content)
	lang := structure.Detect(path, text)
	if lang == nil {
		return nil
	}
	var found []Definition
	fold := r.ignoresCase(name)
	for _, s := range lang.Symbols(text[:min(int64(len(text)), size)]) {
		if !s.Extension && s.Kind != structure.Heading && (s.Name == name || fold && strings.EqualFold(s.Name, name)) {
			found = append(found, Definition{path, s.Line, s.Signature, structure.IsSecondary(path, text)})
		}
	}
	return found
}

// allow returns the definitions whose lines have come back from the hooks, with those lines for signatures.
// Without hooks there are no records, and it returns them all.
func (r *records) allow(definitions []Definition) []Definition {
	if r == nil {
		return definitions
	}
	var allowed []Definition
	for _, d := range definitions {
		for _, file := range r.files {
			if file.Name != d.Path {
				continue
			}
			if i := slices.IndexFunc(file.lines, func(l search.Line) bool { return l.Number == int64(d.Line) }); i >= 0 {
				d.Signature = fmt.Sprintf("%.200s", bytes.TrimSpace(file.lines[i].Text))
				allowed = append(allowed, d)
			}
		}
	}
	return allowed
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
