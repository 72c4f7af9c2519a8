package files

import (
	"slices"
	"strings"
	"sync"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/walker"
)

// PassedLinks are the links that a walk under Options.Links did not follow. Workers may share it.
type PassedLinks struct {
	mu    sync.Mutex
	links []passedLink
}

type passedLink struct{ shown, source string }

// Take notes e if it is a link, and reports whether it was one.
func (p *PassedLinks) Take(e *walker.Entry) bool {
	if !e.Linked() && e.Kind != walker.Link {
		return false
	}
	link := passedLink{ShownPath(e), strings.Clone(e.Source())}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.links = append(p.links, link)
	return true
}

// Sample returns the first links behind which something may have been missed. One that leads
// nowhere hides nothing, and neither does one that leads into version control, or into an operand that was covered.
func (p *PassedLinks) Sample(env *tool.Env, covered []walker.Operand) Sample {
	if p.links == nil {
		return Sample{}
	}
	var seen []string
	for _, operand := range covered {
		if path, err := env.Workspace.ResolveInput(operand.Path); err == nil {
			seen = append(seen, path.Real)
		}
	}
	slices.SortFunc(p.links, func(a, b passedLink) int { return ComparePaths(a.shown, b.shown) })
	var sample Sample
	for _, link := range p.links {
		target, err := env.Workspace.ResolveInput(link.source)
		holdsTarget := func(dir string) bool { return workspace.Within(dir, target.Real) }
		if err == nil && (slices.ContainsFunc(seen, holdsTarget) || env.Workspace.VCSFolder(target) != "") {
			continue
		}
		if err == nil {
			_, err = env.Workspace.Stat(link.source)
		}
		if err == nil || fault.CodeOf(err) == fault.Denied {
			sample.Add(link.shown)
		}
		if sample.More {
			break
		}
	}
	return sample
}

// LinkNotes tells of links that were not followed, if there are any.
func LinkNotes(s Sample) []string {
	if s.Paths == nil {
		return nil
	}
	return []string{"Links were not followed: " + s.String() + ". To look behind one, give it as the path."}
}
