package find

import (
	"context"
	"path"
	"strings"

	"adze/internal/base/workspace"
	"adze/internal/tool/files"
	"adze/walker"
)

// explainNothing looks for the usual reasons why a pattern matches no file.
func (g *globber) explainNothing(ctx context.Context, r *GlobResult) {
	if g.env.Agent() {
		r.Ignored = files.IgnoredPaths(ctx, g.env, g.operands, g.matching(g.compile(g.rest)))
		r.Folders = g.matchingFolders(ctx)
	}
	// A hint for /*.x is not worth a walk of the whole disk.
	if g.rest != g.req.Pattern && !workspace.Within(g.env.Workspace.Dir(), g.operands[0].Path) {
		return
	}
	for _, deeper := range deepened(g.rest) {
		opts := g.matching(g.compile(deeper))
		opts.Links = false
		if deeper != g.rest && files.SelectsAny(ctx, g.env, g.operands, opts) {
			r.Deeper = strings.TrimSuffix(g.req.Pattern, g.rest) + deeper
			return
		}
	}
}

// mostFolders is how many folders a note names. They are the answer, so it is more than other notes give.
const mostFolders = 50

// matchingFolders returns the first folders whose paths match the pattern.
func (g *globber) matchingFolders(ctx context.Context) files.Sample {
	pattern := g.compile(strings.TrimRight(g.rest, "/"))
	opts := g.base
	opts.Everything, opts.FollowNamed = true, pattern.NamesFolder
	files.Narrow(&opts, func(fromOperand, _ string) func(string, bool) bool {
		in := pattern.In(fromOperand)
		return func(name string, isDir bool) bool { return isDir && (in(name, true) || in(name, false)) }
	})
	paths, _ := files.Gather(ctx, g.env, g.operands, opts, files.Gathering[string]{
		Most: mostFolders + 1,
		NewPick: files.Picking(func(e *walker.Entry) (string, bool) {
			return e.Path() + "/", pattern.In(e.DirFromOperand())(e.Name, false)
		}),
	})
	return files.Sample{Paths: paths[:min(len(paths), mostFolders)], More: len(paths) > mostFolders}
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
