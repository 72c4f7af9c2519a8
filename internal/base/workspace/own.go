package workspace

import (
	"hash/fnv"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"adze/internal/base/state"
)

// adze's state and cache hold the text of files from every project, denied ones too, so no file tool sees them.

// ownFolders returns the folders of state and cache, without links.
func ownFolders() []string {
	var folders []string
	for _, dir := range state.Folders() {
		if real, err := realPath("", dir, true); err == nil {
			folders = append(folders, canonical(real))
		}
	}
	return folders
}

// ShowingOwn returns a workspace that does not hide adze's state and cache, unless a guard is on.
// It is for the plain style's grep, which is ripgrep.
func (w *Workspace) ShowingOwn() *Workspace {
	if w.Confined() {
		return w
	}
	showing := *w
	showing.own = func() []string { return nil }
	return &showing
}

// IsOwn reports whether the entry name of the folder dir is adze's state or cache. dir has no links, and ends in a slash.
func (w *Workspace) IsOwn(dir, name string) bool {
	for _, own := range w.own() {
		if strings.EqualFold(filepath.Base(own), name) && sameFile(own, dir+name) {
			return true
		}
	}
	return false
}

// withinOwn reports whether a path without links is adze's state or cache, or lies in them.
func (w *Workspace) withinOwn(real string) bool {
	folded := foldPath(real) + "/"
	return slices.ContainsFunc(w.own(), func(own string) bool {
		return Within(own, real) || strings.HasPrefix(folded, foldPath(own)+"/") && w.folds(real)
	})
}

// SpillName returns what a file of a tool's spilled output must start with, before a dash, to be readable in this workspace.
func (w *Workspace) SpillName(tool string) string {
	if w.root == nil {
		return tool
	}
	hash := fnv.New64a()
	hash.Write([]byte(w.dir))
	return tool + "-" + strconv.FormatUint(hash.Sum64(), 36)
}

// mayReadSpill reports whether real is spilled output that may be read: under a root, only that root's is.
func (w *Workspace) mayReadSpill(real string) bool {
	return spillFolderAround(real) != "" && (w.root == nil || strings.Contains(filepath.Base(real), w.SpillName("")+"-"))
}

// spillFolderAround returns the folder of spilled output if real lies within it.
func spillFolderAround(real string) string {
	dir, err := state.SpillPath()
	if err == nil {
		dir, err = realPath("", dir, true)
	}
	if err != nil || !Within(canonical(dir), real) {
		return ""
	}
	return canonical(dir)
}
