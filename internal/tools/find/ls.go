package find

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/internal/tool/files"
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
	Long        bool     `json:"long,omitempty"` // with sizes, times and the targets of links
	Spill       bool     `json:"spill,omitempty"`

	// TakesFile lets Path be a file, which is then the only entry. A tool for folders refuses it, so that the model reads it.
	TakesFile bool `json:"-"`
	// Offset, if set, asks for a page of the entries, after so many. It suits a depth of 1, at which a cut keeps the first.
	Offset *int `json:"-"`
}

// LsResult lists a tree from the top down: folders first, then by name without regard to case.
type LsResult struct {
	Path      string       `json:"path"`              // as given
	Dir       string       `json:"dir"`               // absolute
	IsFile    bool         `json:"is_file,omitempty"` // Path is no folder, and Dir is the one that holds it
	Long      bool         `json:"long,omitempty"`
	MaxDepth  int          `json:"max_depth"`
	Entries   []Entry      `json:"entries"`
	Truncated bool         `json:"truncated"`
	Skipped   []string     `json:"skipped,omitempty"` // folders, by the path that lists each
	Ignored   files.Sample `json:"ignored,omitzero"`  // if nothing else is there
	tool.Spilled
	files.Troubles

	limit  int
	spill  bool
	offset *int
	total  int // the entries before the cut
}

// An Entry is a file or a folder.
type Entry struct {
	Path string    `json:"path"` // from the listed folder
	Type EntryType `json:"type"` // of a link, its target's
	Link bool      `json:"link,omitempty"`
	Details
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
func (e Entry) Name() string { return path.Base(e.Path) }

// Depth is 1 for an entry of the listed folder itself.
func (e Entry) Depth() int { return strings.Count(e.Path, "/") + 1 }

// Ls lists a folder.
var Ls = tool.Def[LsRequest, *LsResult]{Info: tool.Info{Name: "ls", Effect: tool.Reads}, Run: ls}

func ls(ctx context.Context, env *tool.Env, req LsRequest) (*LsResult, error) {
	if req.TakesFile {
		if r := lsFile(env, req); r != nil {
			return r, nil
		}
	}
	l, err := newLister(env, req)
	if err != nil {
		return nil, err
	}
	return l.list(ctx)
}

type lister struct {
	env          *tool.Env
	req          LsRequest
	dir          workspace.Path
	opts         walker.Options
	depth, limit int

	mu      sync.Mutex
	skipped map[string]bool
}

func newLister(env *tool.Env, req LsRequest) (l *lister, err error) {
	l = &lister{env: env, req: req, depth: env.Style.ListDepth, skipped: map[string]bool{}}
	if req.MaxDepth != nil {
		l.depth = *req.MaxDepth
	}
	if l.depth < 0 || req.Limit != nil && *req.Limit < 0 {
		return nil, fault.New(fault.Invalid, "depth and limit cannot be negative")
	}
	usual := 0
	if env.Agent() {
		usual = cmp.Or(env.Config.Limits.Results, env.Style.ListLimit, env.Limits().Results)
	}
	l.limit = (&tool.Range{Limit: req.Limit}).Count(usual)
	if l.dir, err = env.Folder(cmp.Or(req.Path, ".")); err != nil {
		return nil, err
	}
	unwanted, err := files.FilterSet(env, req.Ignore, false)
	if err != nil {
		return nil, err
	}
	s := files.Selection{NoIgnore: req.NoIgnore, NoIgnoreVCS: req.NoIgnoreVCS}
	l.opts = walker.Options{Everything: true, Hidden: req.Hidden, Ignore: s.Ignoring(env), Count: env.FileCount}
	l.opts.Ignore.Folders, l.opts.Ignore.Marker = nil, ""
	l.opts.Narrow = func(fromOperand, typed string) func(string, bool) bool {
		return func(name string, isDir bool) bool {
			if name[0] == '.' && !req.Hidden { // even one that a rule such as !.gitkeep asks for
				return false
			}
			return unwanted.Match(fromOperand, name, isDir) != ignore.Matched && (!isDir || !l.skips(typed, name))
		}
	}
	return l, nil
}

// skips reports whether the style leaves out the folder name of dir, and notes its path.
func (l *lister) skips(dir, name string) bool {
	if !slices.Contains(l.env.Style.ListSkips, name) || l.req.NoIgnore && !workspace.IsVCSName(name) {
		return false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if name[0] != '.' {
		l.skipped[strings.Clone(dir+name)] = true
	}
	return true
}

// list goes one level deeper at a time while all can be shown, so that a limit spares it most of a big tree.
func (l *lister) list(ctx context.Context) (*LsResult, error) {
	deepest, depth := cmp.Or(l.depth, tool.Unlimited), 1
	if l.limit == tool.Unlimited || l.req.Spill || l.env.Withheld {
		depth = deepest
	}
	operands := []walker.Operand{{Path: l.dir.Real, As: l.dir.Given, Bare: l.dir.Given == "."}}
	for ; ; depth++ {
		r := &LsResult{Path: l.dir.Given, Dir: filepath.ToSlash(l.dir.Abs), Long: l.req.Long, MaxDepth: l.depth, limit: l.limit, spill: l.req.Spill, offset: l.req.Offset}
		l.opts.MaxDepth = &depth
		entries, err := files.Gather(ctx, l.env, operands, l.opts, files.Gathering[Entry]{OnError: r.Add, NewPick: files.Picking(l.entry)})
		if err != nil {
			return nil, err
		}
		goesOn := slices.ContainsFunc(entries, func(e Entry) bool { return e.Type == TypeFolder && !e.Link && e.Depth() == depth })
		if !goesOn || depth == deepest || len(entries) > l.limit {
			r.Entries, r.Skipped = sortEntries(entries), slices.SortedFunc(maps.Keys(l.skipped), shallowFirst)
			if len(entries) == 0 {
				r.Ignored = files.IgnoredPaths(ctx, l.env, operands, l.opts)
			}
			return r, nil
		}
	}
}

func shallowFirst(a, b string) int {
	return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
}

func (l *lister) entry(e *walker.Entry) (Entry, bool) {
	below := e.Path()
	if l.dir.Given != "." {
		below = strings.TrimPrefix(below[len(l.dir.Given):], "/")
	}
	entry := Entry{Path: below, Type: TypeOther, Link: e.Linked() || e.Kind == walker.Link}
	switch e.Kind {
	case walker.Regular:
		entry.Type = TypeFile
	case walker.Folder:
		entry.Type = TypeFolder
	}
	if l.req.Long {
		entry.Details = detailsOf(l.env, e.Source(), entry.Link)
	}
	return entry, true
}

// sortEntries returns the entries in the order of a result.
func sortEntries(entries []Entry) []Entry {
	children := map[string][]Entry{}
	for _, e := range entries {
		children[path.Dir(e.Path)] = append(children[path.Dir(e.Path)], e)
	}
	sorted := make([]Entry, 0, len(entries))
	var add func(dir string)
	add = func(dir string) {
		slices.SortFunc(children[dir], func(a, b Entry) int {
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

// Cut keeps the shallow entries, and on the level that does not fit, takes from each folder in turn.
func (r *LsResult) Cut(_ context.Context, b *tool.Budget) {
	type place struct{ depth, rank, index int }
	r.total = len(r.Entries)
	if r.offset != nil {
		r.Entries = r.Entries[min(*r.offset, r.total):]
	}
	all, siblings := r.Entries, map[string]int{}
	places := make([]place, len(all))
	for i, e := range all {
		places[i] = place{e.Depth(), siblings[path.Dir(e.Path)], i}
		siblings[path.Dir(e.Path)]++
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(a.depth-b.depth, a.rank-b.rank) })
	keep := func(n int) {
		kept := slices.SortedFunc(slices.Values(places[:n]), func(a, b place) int { return a.index - b.index })
		r.Entries, r.Truncated = make([]Entry, n), n < len(all)
		for i, p := range kept {
			r.Entries[i] = all[p.index]
		}
	}
	least := min(len(all), 1)
	most := b.Fit(least, min(len(all), r.limit, b.Lines), keep)
	if r.Truncated && r.spill && b.Capped() {
		r.Spilled = b.Spill("ls", &LsResult{Path: r.Path, Dir: r.Dir, Long: r.Long, Entries: all})
		b.Fit(least, most, keep) // the note takes room too
	}
}
