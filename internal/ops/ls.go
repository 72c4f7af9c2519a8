package ops

import (
	"cmp"
	"context"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/workspace"
	"adze/walker"
)

// LsRequest asks for the entries of a folder.
type LsRequest struct {
	Path        string   `json:"path,omitempty"`
	Ignore      []string `json:"ignore,omitempty"`
	MaxDepth    *int     `json:"max-depth,omitempty"` // nil is the style's; 0 is no limit
	Limit       *int     `json:"limit,omitempty"`     // likewise
	Hidden      bool     `json:"hidden,omitempty"`
	NoIgnore    bool     `json:"no-ignore,omitempty"`
	NoIgnoreVCS bool     `json:"no-ignore-vcs,omitempty"`
	Spill       bool     `json:"spill,omitempty"`
}

// LsView is what a style needs of Ls.
type LsView struct {
	Agent *AgentSight          // nil in the plain style
	Line  func(LsEntry) string // what an agent style prints for an entry
	Depth int                  // 0 is the whole tree
	Limit int                  // of an agent style, if it is not the usual one
	Skip  []string             // names of folders that are left out, and told of
}

// LsResult lists a tree from the top down: folders first, then by name without regard to case.
type LsResult struct {
	Path      string    `json:"path"` // as given
	Dir       string    `json:"dir"`  // absolute
	MaxDepth  int       `json:"max_depth"`
	Entries   []LsEntry `json:"entries"`
	Truncated bool      `json:"truncated"`
	Skipped   []string  `json:"skipped,omitempty"`
	Ignored   Sample    `json:"ignored,omitzero"` // if nothing else is there
	Spilled
	Troubles
}

// An LsEntry is a file or a folder.
type LsEntry struct {
	Path string    `json:"path"` // from the listed folder
	Type EntryType `json:"type"` // of a link, its target's
	Link bool      `json:"link,omitempty"`
}

// An EntryType is the sort of file that an entry is.
type EntryType string

// The types.
const (
	TypeFile   EntryType = "file"
	TypeFolder EntryType = "dir"
	TypeOther  EntryType = "other"
)

// Name returns the last part of the path.
func (e LsEntry) Name() string { return path.Base(e.Path) }

// Depth is 1 for an entry of the listed folder itself.
func (e LsEntry) Depth() int { return strings.Count(e.Path, "/") + 1 }

// Ls lists a folder.
func (o *Ops) Ls(ctx context.Context, req LsRequest, view LsView) (*LsResult, error) {
	var l *lister
	r, err := run(ctx, o, "ls", req, func(ctx context.Context, req LsRequest) (r *LsResult, err error) {
		if l, err = o.newLister(req, view); err != nil {
			return nil, err
		}
		if r, err = l.list(ctx); err == nil && o.streams("ls") {
			l.cut(r)
		}
		return r, err
	})
	if err == nil && !o.streams("ls") { // so that what a hook takes out is neither counted nor saved
		l.cut(r)
	}
	return r, err
}

// folder resolves a name that must be a folder's.
func (o *Ops) folder(name string) (workspace.Path, error) {
	p, err := o.ws.ResolveInput(name)
	if err != nil {
		return p, err
	}
	info, err := o.ws.Stat(name)
	switch {
	case fault.CodeOf(err) == fault.NotFound:
		if near := o.nearPaths(name); len(near) > 0 {
			return p, fault.New(fault.NotFound, "%s: no such folder; did you mean %s?", name, strings.Join(near, ", or "))
		}
		return p, fault.New(fault.NotFound, "%s: no such folder; list the one above it with ls", name)
	case err == nil && !info.IsDir():
		return p, fault.New(fault.Invalid, "%s is a file, not a directory; name its folder, or show it with read", name)
	case err != nil:
		return p, err
	}
	f, err := o.ws.Open(p) // one that cannot be read must not pass for empty
	if err != nil {
		return p, err
	}
	return p, f.Close()
}

type lister struct {
	*Ops
	req          LsRequest
	view         LsView
	dir          workspace.Path
	opts         walker.Options
	depth, limit int

	mu      sync.Mutex
	skipped map[string]bool
}

func (o *Ops) newLister(req LsRequest, view LsView) (l *lister, err error) {
	l = &lister{Ops: o, req: req, view: view, depth: view.Depth, skipped: map[string]bool{}}
	if req.MaxDepth != nil {
		l.depth = *req.MaxDepth
	}
	if l.depth < 0 || req.Limit != nil && *req.Limit < 0 {
		return nil, fault.New(fault.Invalid, "depth and limit cannot be negative")
	}
	usual := 0
	if view.Agent != nil {
		usual = cmp.Or(o.cfg.Limits.Results, view.Limit, defaultResults)
	}
	l.limit = (&Range{Limit: req.Limit}).limit(usual)
	if l.dir, err = o.folder(cmp.Or(req.Path, ".")); err != nil {
		return nil, err
	}
	unwanted, err := filterSet(req.Ignore)
	if err != nil {
		return nil, err
	}
	s := Selection{NoIgnore: req.NoIgnore, NoIgnoreVCS: req.NoIgnoreVCS}
	l.opts = walker.Options{Everything: true, Hidden: req.Hidden, Ignore: s.ignoring(view.Agent)}
	l.opts.Ignore.Folders, l.opts.Ignore.Marker = nil, ""
	l.opts.Narrow = func(fromOperand, _ string) func(string, bool) bool {
		return func(name string, isDir bool) bool {
			if name[0] == '.' && !req.Hidden { // even one that a rule such as !.gitkeep asks for
				return false
			}
			return unwanted.Match(fromOperand, name, isDir) != ignore.Matched && (!isDir || !l.skips(name))
		}
	}
	return l, nil
}

func (l *lister) skips(name string) bool {
	if !slices.Contains(l.view.Skip, name) || l.req.NoIgnore && name != ".git" {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if name[0] != '.' {
		l.skipped[strings.Clone(name)] = true
	}
	return true
}

// list goes one level deeper at a time while all can be shown, so that a limit spares it most of a big tree.
func (l *lister) list(ctx context.Context) (*LsResult, error) {
	deepest, depth := cmp.Or(l.depth, unlimited), 1
	if l.limit == unlimited || l.req.Spill || !l.streams("ls") {
		depth = deepest
	}
	operands := []walker.Operand{{Path: l.dir.Real, As: l.dir.Given, Bare: l.dir.Given == "."}}
	for ; ; depth++ {
		r := &LsResult{Path: l.dir.Given, Dir: filepath.ToSlash(l.dir.Abs), MaxDepth: l.depth}
		l.opts.MaxDepth = &depth
		entries, err := gather(ctx, l.Ops, operands, l.opts, gathering[LsEntry]{trouble: r.add, newPick: picking(l.entry)})
		if err != nil {
			return nil, err
		}
		goesOn := slices.ContainsFunc(entries, func(e LsEntry) bool { return e.Type == TypeFolder && !e.Link && e.Depth() == depth })
		if !goesOn || depth == deepest || len(entries) > l.limit {
			r.Entries, r.Skipped = sortEntries(entries), slices.Sorted(maps.Keys(l.skipped))
			if len(entries) == 0 {
				r.Ignored = l.ignoredPaths(ctx, operands, l.opts)
			}
			return r, nil
		}
	}
}

func (l *lister) entry(e *walker.Entry) (LsEntry, bool) {
	below := e.Path()
	if l.dir.Given != "." {
		below = strings.TrimPrefix(below[len(l.dir.Given):], "/")
	}
	entry := LsEntry{Path: below, Type: TypeOther, Link: e.Linked() || e.Kind == walker.Link}
	switch e.Kind {
	case walker.Regular:
		entry.Type = TypeFile
	case walker.Folder:
		entry.Type = TypeFolder
	}
	return entry, true
}

// sortEntries returns the entries in the order of a result.
func sortEntries(entries []LsEntry) []LsEntry {
	children := map[string][]LsEntry{}
	for _, e := range entries {
		children[path.Dir(e.Path)] = append(children[path.Dir(e.Path)], e)
	}
	sorted := make([]LsEntry, 0, len(entries))
	var add func(dir string)
	add = func(dir string) {
		slices.SortFunc(children[dir], func(a, b LsEntry) int {
			if (a.Type == TypeFolder) != (b.Type == TypeFolder) {
				return cmp.Compare(a.Type, b.Type) // "dir" comes first
			}
			return cmp.Or(cmp.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name())), cmp.Compare(a.Path, b.Path))
		})
		for _, e := range children[dir] {
			sorted = append(sorted, e)
			add(e.Path)
		}
	}
	add(".")
	return sorted
}

// cut keeps the shallow entries, and on the level that does not fit, takes from each folder in turn.
func (l *lister) cut(r *LsResult) {
	type place struct{ depth, rank, index int }
	all, siblings := r.Entries, map[string]int{}
	places := make([]place, len(all))
	for i, e := range all {
		places[i] = place{e.Depth(), siblings[path.Dir(e.Path)], i}
		siblings[path.Dir(e.Path)]++
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(a.depth-b.depth, a.rank-b.rank) })
	places = places[:min(len(places), l.limit)]
	for i, room := 0, l.limits().Bytes-len(r.Dir); l.view.Agent != nil && i < len(places); i++ {
		room -= len(l.view.Line(all[places[i].index]))
		if room < 0 && i > 0 {
			places = places[:i]
		}
	}
	r.Truncated = len(places) < len(all)
	if !r.Truncated {
		return
	}
	slices.SortFunc(places, func(a, b place) int { return a.index - b.index })
	r.Entries = make([]LsEntry, len(places))
	for i, p := range places {
		r.Entries[i] = all[p.index]
	}
	if l.req.Spill && l.view.Agent != nil {
		r.Spilled = spill("ls", func(w io.Writer) error {
			for _, e := range all {
				io.WriteString(w, l.view.Line(e))
			}
			return nil // the writer keeps its error
		})
	}
}
