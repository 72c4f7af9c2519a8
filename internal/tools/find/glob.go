// Package find has the tools that find files by their paths: glob and ls.
package find

import (
	"cmp"
	"context"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/pathglob"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// GlobRequest asks for the files whose paths match a pattern.
type GlobRequest struct {
	Pattern     string `json:"pattern"`
	Path        string `json:"path,omitempty"`
	IgnoreCase  bool   `json:"ignore-case,omitempty"`
	Hidden      bool   `json:"hidden,omitempty"`
	NoIgnore    bool   `json:"no-ignore,omitempty"`
	NoIgnoreVCS bool   `json:"no-ignore-vcs,omitempty"`
	NoIndex     bool   `json:"no-index,omitempty"`
	Null        bool   `json:"null,omitempty"`
	tool.Range

	Terminal bool `json:"-"` // a person is looking, so an empty result is worth a second walk
}

// GlobResult is a page of paths.
type GlobResult struct {
	Pattern string   `json:"pattern"`
	Files   []string `json:"files"`
	Null    bool     `json:"null,omitempty"`
	tool.Page
	Deeper  string       `json:"deeper,omitempty"` // a pattern that matches where this one does not
	Ignored files.Sample `json:"ignored,omitzero"`
	files.Troubles

	wanted tool.Range
}

// Glob finds files by their paths.
var Glob = tool.Def[GlobRequest, *GlobResult]{Info: tool.Info{Name: "glob", Effect: tool.Reads}, Run: glob}

type globbed struct {
	path     string
	modified int64
}

func glob(ctx context.Context, env *tool.Env, req GlobRequest) (*GlobResult, error) {
	if req.Pattern == "" {
		return nil, fault.New(fault.Invalid, "the pattern is empty; use * for a folder's files, or ** for all below it")
	}
	if err := req.Check(); err != nil {
		return nil, err
	}
	operand, rest, err := globStart(env, &req)
	if err != nil {
		return nil, err
	}
	s := files.Selection{NoIgnore: req.NoIgnore, NoIgnoreVCS: req.NoIgnoreVCS}
	base, _ := s.WalkOptions(env, nil) // nothing in s can be wrong
	base.Hidden = base.Hidden || req.Hidden
	operands := []walker.Operand{operand}
	r := &GlobResult{Pattern: req.Pattern, Null: req.Null, wanted: req.Range}
	pattern := pathglob.Compile(rest, req.IgnoreCase)
	opts := matching(base, pattern)
	if !req.NoIndex {
		defer files.Guide(env, &opts, index.Search{}).Close()
	}
	byTime := env.Style.NewestFirst
	found, err := files.Gather(ctx, env, operands, opts, files.Gathering[globbed]{OnError: r.Add, NewPick: files.Picking(func(e *walker.Entry) (globbed, bool) {
		var info walker.Info
		if byTime {
			info, _ = e.Stat()
		}
		return globbed{e.Path(), info.Modified}, true
	})})
	if err != nil || len(found) == 0 && pattern.Err != nil {
		return nil, cmp.Or(err, pattern.Err)
	}
	r.setFiles(found, env.Style.AbsolutePaths)
	if len(found) == 0 && env.Agent() {
		r.Ignored = files.IgnoredPaths(ctx, env, operands, opts)
	}
	nearby := rest == req.Pattern || workspace.Within(env.Workspace.Dir(), operand.Path) // a hint for /*.x is not worth a walk of the whole disk
	if len(found) == 0 && nearby && (env.Agent() || req.Terminal) {
		for _, deeper := range deepened(rest) {
			if deeper != rest && files.SelectsAny(ctx, env, operands, matching(base, pathglob.Compile(deeper, req.IgnoreCase))) {
				r.Deeper = strings.TrimSuffix(req.Pattern, rest) + deeper
				break
			}
		}
	}
	return r, nil
}

// deepened returns what may have been meant by a pattern that matches nothing, the likeliest first.
func deepened(pattern string) []string {
	dir, name := path.Split(pattern)
	anywhere := "**/" + strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "**/")
	switch {
	case name == "":
		return []string{pattern + "**"}
	case len(name) > 2 && strings.HasPrefix(name, "**"): // within a name, two stars are as one
		return []string{dir + "**/" + name[1:]}
	case !strings.ContainsAny(pattern, "*?"): // perhaps a folder
		return []string{anywhere, pattern + "/**"}
	}
	return []string{anywhere}
}

func matching(opts walker.Options, p *pathglob.Pattern) walker.Options {
	files.Narrow(&opts, func(fromOperand, _ string) func(string, bool) bool { return p.In(fromOperand) })
	return opts
}

func (r *GlobResult) setFiles(found []globbed, byBytes bool) {
	slices.SortStableFunc(found, func(a, b globbed) int {
		if byBytes {
			return strings.Compare(a.path, b.path)
		}
		return cmp.Compare(b.modified, a.modified)
	})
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
	if below, ok := strings.CutPrefix(rest, strings.TrimSuffix(filepath.ToSlash(p.Abs), "/")+"/"); ok && !strings.Contains(below, "../") {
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
		r.Spilled = tool.Spill("glob", func(w io.Writer) error {
			_, err := io.WriteString(w, strings.Join(all, "\n")+"\n")
			return err
		})
		b.Fit(least, most, keep) // the note takes room too
	}
}
