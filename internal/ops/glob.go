package ops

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
	Range
}

// GlobView is what a style needs of Glob.
type GlobView struct {
	Agent    *AgentSight // nil in the plain style
	Absolute bool        // paths are, and come in byte order
	Terminal bool        // a person is looking, so an empty result is worth a second walk
}

// GlobResult is a page of paths.
type GlobResult struct {
	Pattern string   `json:"pattern"`
	Files   []string `json:"files"`
	Null    bool     `json:"null,omitempty"`
	Page
	Deeper  string `json:"deeper,omitempty"` // a pattern that matches where this one does not
	Ignored Sample `json:"ignored,omitzero"`
	Troubles
}

// Glob finds files by their paths.
func (o *Ops) Glob(ctx context.Context, req GlobRequest, view GlobView) (*GlobResult, error) {
	r, err := run(ctx, o, "glob", req, func(ctx context.Context, final GlobRequest) (*GlobResult, error) {
		req = final
		r, err := o.glob(ctx, &req, view)
		if err == nil && o.streams("glob") {
			o.cutGlob(r, &req, view)
		}
		return r, err
	})
	if err == nil && !o.streams("glob") { // so that what a hook takes out is neither counted nor saved
		o.cutGlob(r, &req, view)
	}
	return r, err
}

type globbed struct {
	path     string
	modified int64
}

func (o *Ops) glob(ctx context.Context, req *GlobRequest, view GlobView) (*GlobResult, error) {
	if req.Pattern == "" {
		return nil, fault.New(fault.Invalid, "the pattern is empty; use * for a folder's files, or ** for all below it")
	}
	if err := req.check(); err != nil {
		return nil, err
	}
	operand, rest, err := o.globStart(req, view)
	if err != nil {
		return nil, err
	}
	s := Selection{NoIgnore: req.NoIgnore, NoIgnoreVCS: req.NoIgnoreVCS}
	base, _ := o.walkOptions(&s, view.Agent, nil) // nothing in s can be wrong
	base.Hidden = base.Hidden || req.Hidden
	operands := []walker.Operand{operand}
	r := &GlobResult{Pattern: req.Pattern, Null: req.Null}
	pattern := pathglob.Compile(rest, req.IgnoreCase)
	opts := matching(base, pattern)
	if !req.NoIndex {
		defer o.guide(&opts, index.Search{}).Close()
	}
	byTime := view.Agent != nil && view.Agent.NewestFirst
	found, err := gather(ctx, o, operands, opts, gathering[globbed]{trouble: r.add, newPick: picking(func(e *walker.Entry) (globbed, bool) {
		var info walker.Info
		if byTime {
			info, _ = e.Stat()
		}
		return globbed{e.Path(), info.Modified}, true
	})})
	if err != nil || len(found) == 0 && pattern.Err != nil {
		return nil, cmp.Or(err, pattern.Err)
	}
	r.setFiles(found, view)
	if len(found) == 0 && view.Agent != nil {
		r.Ignored = o.ignoredPaths(ctx, operands, opts)
	}
	nearby := rest == req.Pattern || workspace.Within(o.ws.Dir(), operand.Path) // a hint for /*.x is not worth a walk of the whole disk
	if len(found) == 0 && nearby && (view.Agent != nil || view.Terminal) {
		for _, deeper := range deepened(rest) {
			if deeper != rest && o.selectsAny(ctx, operands, matching(base, pathglob.Compile(deeper, req.IgnoreCase))) {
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
	narrow(&opts, func(fromOperand, _ string) func(string, bool) bool { return p.In(fromOperand) })
	return opts
}

func (r *GlobResult) setFiles(found []globbed, view GlobView) {
	slices.SortStableFunc(found, func(a, b globbed) int {
		if view.Absolute {
			return strings.Compare(a.path, b.path)
		}
		return cmp.Compare(b.modified, a.modified)
	})
	r.Files, r.Page = make([]string, len(found)), newPage(0, len(found), len(found))
	for i := range found {
		r.Files[i] = found[i].path
	}
}

// globStart returns the folder to walk, and what is left of the pattern from there.
func (o *Ops) globStart(req *GlobRequest, view GlobView) (walker.Operand, string, error) {
	dir, rest := cmp.Or(req.Path, "."), filepath.ToSlash(config.ExpandHome(req.Pattern))
	p, err := o.ws.ResolveInput(dir)
	if err != nil {
		return walker.Operand{}, "", err
	}
	if below, ok := strings.CutPrefix(rest, strings.TrimSuffix(filepath.ToSlash(p.Abs), "/")+"/"); ok && !strings.Contains(below, "../") {
		dir, rest = p.Abs, below
	} else if filepath.IsAbs(rest) || strings.Contains("/"+rest, "/../") {
		if dir, rest, err = o.descend(dir, rest); err != nil {
			return walker.Operand{}, "", err
		}
	}
	if p, err = o.folder(dir); err != nil {
		return walker.Operand{}, "", err
	}
	if dir == walker.Stdin {
		dir = "./-"
	}
	switch {
	case view.Absolute:
		return walker.Operand{Path: dir, As: filepath.ToSlash(p.Abs)}, rest, nil
	case view.Agent != nil:
		return o.agentOperand(dir), rest, nil
	}
	return walker.Operand{Path: dir, Bare: req.Path == "" && dir == "."}, rest, nil
}

// descend follows the parts of an absolute or climbing pattern for as long as they name folders.
func (o *Ops) descend(dir, pattern string) (reached, rest string, err error) {
	if filepath.IsAbs(pattern) {
		dir = filepath.VolumeName(pattern) + "/"
		pattern = pattern[len(dir):]
	}
	// From the far end, because under a root the folders above it cannot be asked about.
	for end := strings.LastIndexByte(pattern, '/'); end >= 0; end = strings.LastIndexByte(pattern[:end], '/') {
		reached = filepath.Join(dir, pattern[:end])
		info, err := o.ws.Stat(reached)
		if err == nil && info.IsDir() {
			return reached, pattern[end+1:], nil
		} else if fault.CodeOf(err) == fault.Denied {
			return "", "", err
		}
	}
	return dir, pattern, nil
}

// cutGlob leaves a page of r's files.
func (o *Ops) cutGlob(r *GlobResult, req *GlobRequest, view GlobView) {
	all, limits, usual := r.Files, o.limits(), 0
	capped := view.Agent != nil && !req.Null
	if capped {
		usual = limits.Results
	}
	r.Files = all[min(req.Offset, len(all)):min(req.end(usual), len(all))]
	for i, room := 0, limits.Bytes; capped && i < len(r.Files); i++ {
		room -= view.Agent.PathSize(r.Files[i])
		if room < 0 && i > 0 {
			r.Files = r.Files[:i]
		}
	}
	r.Page = newPage(req.Offset, len(r.Files), len(all))
	if r.Truncated && req.Spill && capped {
		r.Spilled = spill("glob", func(w io.Writer) error {
			_, err := io.WriteString(w, strings.Join(all, "\n")+"\n")
			return err
		})
	}
}
