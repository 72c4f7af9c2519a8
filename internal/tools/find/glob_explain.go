package find

import (
	"context"
	"path"
	"strings"

	"adze/internal/base/workspace"
	"adze/internal/tool/files"
	"adze/walker"
)

// mostFolders is how many folders a note names. They are the answer, so it is more than other notes give.
const mostFolders = 50

// explainNothing looks for the usual reasons why a pattern matches nothing.
func (g *globber) explainNothing(ctx context.Context, r *GlobResult) {
	asked, _ := g.query(g.rest, g.req.Dirs) // a broken pattern has been reported
	r.Ignored = files.IgnoredPaths(ctx, g.env, g.operands, asked.opts)
	if !g.base.Hidden {
		asked.opts.Hidden, asked.opts.SkipVCS = true, true
		r.Hidden = g.sample(ctx, asked, files.NamedInNote)
	}
	if g.req.Fuzzy {
		return
	}
	if !g.req.Dirs {
		folders, _ := g.query(g.rest, true)
		r.Folders = g.sample(ctx, folders, mostFolders)
	}
	// A hint for /*.x is not worth a walk of the whole disk.
	if g.rest != g.req.Pattern && !workspace.Within(g.env.Workspace.Dir(), g.operands[0].Path) {
		return
	}
	for _, deeper := range deepened(g.rest) {
		q, _ := g.query(deeper, g.req.Dirs)
		if deeper != g.rest && g.sample(ctx, q, 1).Paths != nil {
			r.Deeper = strings.TrimSuffix(g.req.Pattern, g.rest) + deeper
			return
		}
	}
}

// sample returns the first results of a query.
func (g *globber) sample(ctx context.Context, q query, most int) files.Sample {
	paths, _ := files.Gather(ctx, g.env, g.operands, q.opts, files.Gathering[string]{
		Most:    most + 1,
		NewPick: files.Picking(func(e *walker.Entry) (string, bool) { return files.ShownPath(e), q.takes(e) }),
	})
	return files.Sample{Paths: paths[:min(len(paths), most)], More: len(paths) > most}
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
