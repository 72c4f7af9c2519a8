// Package find has the tools that find files by their paths: glob and ls.
package find

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/pathglob"
	"adze/internal/engine/index"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// GlobRequest asks for the files whose paths match a pattern.
type GlobRequest struct {
	Pattern     string   `json:"pattern"`
	Path        string   `json:"path,omitempty"`
	Dirs        bool     `json:"dirs,omitempty"`  // folders, in place of files
	Fuzzy       bool     `json:"fuzzy,omitempty"` // the pattern is some letters of a path, in their order
	Exclude     []string `json:"exclude,omitempty"`
	IgnoreCase  bool     `json:"ignore-case,omitempty"`
	Hidden      bool     `json:"hidden,omitempty"`
	NoIgnore    bool     `json:"no-ignore,omitempty"`
	NoIgnoreVCS bool     `json:"no-ignore-vcs,omitempty"`
	NoIndex     bool     `json:"no-index,omitempty"`
	Null        bool     `json:"null,omitempty"`
	tool.Range
}

// GlobResult is a page of paths.
type GlobResult struct {
	Pattern string   `json:"pattern"`
	Files   []string `json:"files"`
	Null    bool     `json:"null,omitempty"`
	tool.Page
	Deeper  string       `json:"deeper,omitempty"` // a pattern that matches where this one does not
	Folders files.Sample `json:"folders,omitzero"` // that match, where no file does
	Links   files.Sample `json:"links,omitzero"`   // to folders that could hold a match, and were not entered
	Ignored files.Sample `json:"ignored,omitzero"`
	Hidden  files.Sample `json:"hidden,omitzero"` // paths that match, where all of them are hidden
	files.Troubles

	wanted tool.Range
}

// Glob finds files by their paths.
var Glob = tool.Def[GlobRequest, *GlobResult]{Info: tool.Info{Name: "glob", Effect: tool.Reads}, Run: glob}

type globbed struct {
	path          string
	operandLength int // of the start of path that spells the folder searched
	modified      int64
}

func glob(ctx context.Context, env *tool.Env, req GlobRequest) (*GlobResult, error) {
	if req.Pattern == "" || req.Fuzzy && len(newLetters(req.Pattern)) == 0 {
		return nil, fault.New(fault.Invalid, "the pattern is empty; use * for a folder's files, or ** for all below it")
	}
	if err := req.Check(); err != nil {
		return nil, err
	}
	operand, rest, err := globStart(env, &req)
	if err != nil {
		return nil, err
	}
	s := files.Selection{NoIgnore: req.NoIgnore, NoIgnoreVCS: req.NoIgnoreVCS, Exclude: req.Exclude, ExcludeDir: req.Exclude, FoldFilters: req.IgnoreCase}
	g := &globber{env: env, req: req, operands: []walker.Operand{operand}, rest: rest}
	if g.base, err = s.WalkOptions(env, nil); err != nil {
		return nil, err
	}
	g.base.Hidden, g.base.Links = g.base.Hidden || req.Hidden, true
	if !req.NoIndex {
		defer files.Guide(env, &g.base, index.Search{Times: env.Style.NewestFirst}).Close()
	}
	r, err := g.find(ctx)
	if err == nil && r.Total == 0 {
		g.explainNothing(ctx, r)
	}
	return r, err
}

// A globber is one call of Glob.
type globber struct {
	env      *tool.Env
	req      GlobRequest
	operands []walker.Operand
	rest     string         // of the pattern, from the operand
	base     walker.Options // without the pattern
}

func (g *globber) compile(pattern string) *pathglob.Pattern {
	if g.env.Agent() {
		return pathglob.CompileLoose(pattern, g.req.IgnoreCase)
	}
	return pathglob.Compile(pattern, g.req.IgnoreCase)
}

// A matcher tests the entries of one folder, which is given from the operand.
type matcher interface {
	// In returns whether a file matches, or whether a folder can hold a match.
	In(dir string) func(name string, isDir bool) bool
	// NamesFolder reports whether a link is to be followed, because it is spelled out.
	NamesFolder(dir, name string) bool
}

// A query is a walk, and which of the entries that it visits are results.
type query struct {
	opts  walker.Options
	takes func(*walker.Entry) bool
}

func (g *globber) filesQuery(m matcher) query {
	opts := g.base
	opts.FollowNamed = m.NamesFolder
	files.Narrow(&opts, func(fromOperand, _ string) func(string, bool) bool { return m.In(fromOperand) })
	return query{opts, func(e *walker.Entry) bool { return e.Kind == walker.Regular }}
}

func (g *globber) foldersQuery(m matcher) query {
	opts := g.base
	opts.Everything, opts.FollowNamed = true, m.NamesFolder
	files.Narrow(&opts, func(fromOperand, _ string) func(string, bool) bool {
		in := m.In(fromOperand)
		return func(name string, isDir bool) bool { return isDir && (in(name, true) || in(name, false)) }
	})
	return query{opts, func(e *walker.Entry) bool { return e.Kind == walker.Folder && m.In(e.DirFromOperand())(e.Name, false) }}
}

// query returns the walk for what is asked. With an error, the pattern still matches names that are spelled like it.
func (g *globber) query(pattern string, dirs bool) (query, error) {
	if dirs {
		pattern = strings.TrimRight(pattern, "/")
	}
	var m matcher = newLetters(pattern)
	var err error
	if !g.req.Fuzzy {
		compiled := g.compile(pattern)
		m, err = compiled, compiled.Err
	}
	if dirs {
		return g.foldersQuery(m), err
	}
	return g.filesQuery(m), err
}

func (g *globber) find(ctx context.Context) (*GlobResult, error) {
	r := &GlobResult{Pattern: g.req.Pattern, Null: g.req.Null, wanted: g.req.Range}
	var links files.PassedLinks
	q, patternErr := g.query(g.rest, g.req.Dirs)
	pick := func(e *walker.Entry) (globbed, bool) {
		if !q.takes(e) {
			if !g.req.Dirs {
				links.Take(e)
			}
			return globbed{}, false
		}
		found := globbed{path: files.ShownPath(e), operandLength: len(e.Dir()) - len(e.DirFromOperand())}
		if g.env.Style.NewestFirst {
			found.modified = e.Modified()
		}
		return found, true
	}
	found, err := files.Gather(ctx, g.env, g.operands, q.opts, files.Gathering[globbed]{OnError: r.Add, NewPick: files.Picking(pick)})
	if err != nil || len(found) == 0 && patternErr != nil {
		return nil, cmp.Or(err, patternErr)
	}
	r.setFiles(g.ordered(found))
	var covered []walker.Operand
	if len(found) > 0 && g.goesByNameAlone() { // what lies behind a link within the tree was found under its own name
		covered = g.operands
	}
	if g.env.Agent() || len(found) == 0 {
		r.Links = links.Sample(g.env, covered)
	}
	return r, nil
}

// goesByNameAlone reports whether a match would be one in any folder.
func (g *globber) goesByNameAlone() bool {
	name, anyDepth := strings.CutPrefix(g.rest, "**/")
	return len(g.req.Exclude) == 0 && (g.req.Fuzzy || anyDepth && !strings.Contains(name, "/"))
}

func (g *globber) ordered(found []globbed) []globbed {
	switch {
	case g.req.Fuzzy:
		return newLetters(g.rest).rank(found)
	case g.env.Style.AbsolutePaths:
		slices.SortFunc(found, func(a, b globbed) int { return strings.Compare(a.path, b.path) })
	case g.env.Style.NewestFirst:
		slices.SortStableFunc(found, func(a, b globbed) int { return cmp.Compare(b.modified, a.modified) })
	}
	return found
}

func (r *GlobResult) setFiles(found []globbed) {
	r.Files, r.Page = make([]string, len(found)), tool.NewPage(0, len(found), len(found))
	for i := range found {
		r.Files[i] = found[i].path
	}
}

// globStart returns the folder to walk, and what is left of the pattern from there.
func globStart(env *tool.Env, req *GlobRequest) (walker.Operand, string, error) {
	dir, rest := cmp.Or(req.Path, "."), filepath.ToSlash(config.ExpandHome(req.Pattern))
	p, err := env.Workspace.ResolveInput(dir)
	if err != nil {
		return walker.Operand{}, "", err
	}
	if req.Fuzzy {
		rest = req.Pattern
	} else if below, ok := strings.CutPrefix(rest, strings.TrimSuffix(filepath.ToSlash(p.Abs), "/")+"/"); ok && !strings.Contains(below, "../") {
		dir, rest = p.Abs, below
	} else if filepath.IsAbs(rest) || strings.Contains("/"+rest, "/../") {
		if dir, rest, err = descend(env, dir, rest); err != nil {
			return walker.Operand{}, "", err
		}
	}
	if p, err = env.Folder(dir); err != nil {
		return walker.Operand{}, "", err
	}
	if dir == walker.Stdin {
		dir = "./-"
	}
	switch {
	case env.Style.AbsolutePaths:
		return walker.Operand{Path: dir, As: filepath.ToSlash(p.Abs)}, rest, nil
	case env.Agent():
		return files.AgentOperand(env, dir), rest, nil
	}
	return walker.Operand{Path: dir, Bare: req.Path == "" && dir == "."}, rest, nil
}

// Places returns the folder where the search starts, which the pattern may name.
func (r GlobRequest) Places(env *tool.Env) []string {
	operand, _, err := globStart(env, &r)
	if err != nil {
		return nil
	}
	return []string{operand.Path}
}

// descend follows the parts of an absolute or climbing pattern for as long as they name folders.
func descend(env *tool.Env, dir, pattern string) (reached, rest string, err error) {
	if filepath.IsAbs(pattern) {
		dir = filepath.VolumeName(pattern) + "/"
		pattern = pattern[len(dir):]
	}
	// From the far end, because under a root the folders above it cannot be asked about.
	for end := strings.LastIndexByte(pattern, '/'); end >= 0; end = strings.LastIndexByte(pattern[:end], '/') {
		reached = filepath.Join(dir, pattern[:end])
		info, err := env.Workspace.Stat(reached)
		if err == nil && info.IsDir() {
			return reached, pattern[end+1:], nil
		} else if fault.CodeOf(err) == fault.Denied {
			return "", "", err
		}
	}
	return dir, pattern, nil
}

// Cut leaves a page of the files. A list with NULs is for a program, and is cut only as it asks.
func (r *GlobResult) Cut(_ context.Context, b *tool.Budget) {
	all, wanted := r.Files, r.wanted
	capped := b.Capped() && !r.Null
	usual := 0
	if capped {
		usual = b.Results
	}
	page := all[min(wanted.Offset, len(all)):min(wanted.End(usual), len(all))]
	r.Page = tool.NewPage(wanted.Offset, 0, len(all))
	keep := func(n int) {
		r.Files = page[:n]
		r.Show(n)
	}
	if !capped {
		keep(len(page))
		return
	}
	least, most := min(len(page), 1), min(len(page), b.Lines)
	most = b.Fit(least, most, keep)
	if r.Truncated && wanted.Spill {
		r.Spilled = b.Save("glob", func(w io.Writer) error {
			_, err := io.WriteString(w, strings.Join(all, "\n")+"\n")
			return err
		})
		b.Fit(least, most, keep) // the note takes room too
	}
}
