package files

import (
	"cmp"
	"path/filepath"
	"strings"

	"adze/internal/tool"
	"adze/walker"
)

// AgentOperand has the paths below path spelled from the workspace's folder, or in full if they lie outside it.
func AgentOperand(env *tool.Env, path string) walker.Operand {
	p, err := env.Workspace.ResolveInput(path)
	if err != nil || path == walker.Stdin {
		return walker.Operand{Path: path}
	}
	shown := env.Workspace.Rel(p.Abs)
	if real := env.Workspace.Rel(p.Real); strings.Contains(path, "..") || filepath.IsAbs(shown) && !filepath.IsAbs(real) {
		shown = real
	}
	return walker.Operand{Path: path, As: shown, Bare: shown == "."}
}

// ComparePaths orders paths as a walk does: by the bytes of each name in turn.
func ComparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
