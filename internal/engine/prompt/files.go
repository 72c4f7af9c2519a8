// Package prompt builds an agent's system prompt, and finds its skills.
package prompt

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
)

// maxFileBytes is far more than a model's context has room for.
const maxFileBytes = 4 << 20

// A Finder reads instructions and skills.
type Finder struct {
	Tree *workspace.Workspace // for the repository's files, whose links may lead anywhere
	User *workspace.Workspace // for the user's own, which like the config file may lie outside a root

	// Confined keeps the repository's files from leading outside it by a link, where Tree has no root that would.
	Confined bool

	Skipped []string // why each file that exists and was wanted is left out
}

// readText returns a file as UTF-8 without a byte-order mark.
func readText(ws *workspace.Workspace, path string) (string, error) {
	p, err := ws.Resolve(path)
	if err != nil {
		return "", err
	}
	file, _, err := ws.OpenRegular(p)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := workspace.ReadAll(path, file, maxFileBytes)
	if err != nil {
		return "", err
	}
	decoded, _ := textfile.Decode(data)
	text := textfile.TrimBOM(string(decoded))
	if strings.Contains(text, "\x00") {
		return "", fault.New(fault.Binary, "%s is a binary file", path)
	}
	return strings.ToValidUTF8(text, "\uFFFD"), nil
}

// optional is readText for a file that need not be there.
func (f *Finder) optional(ws *workspace.Workspace, path string) (string, bool) {
	if f.Confined && ws == f.Tree && exists(path) && !leadsInto(ws, f.top(), path) {
		f.Skipped = append(f.Skipped, path+" leads outside the repository")
		return "", false
	}
	text, err := readText(ws, path)
	f.skip(path, err)
	return text, err == nil
}

func (f *Finder) skip(path string, err error) {
	if err != nil && exists(path) {
		f.Skipped = append(f.Skipped, err.Error())
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// gitRoot returns the top of the work tree that holds dir, or "".
func gitRoot(dir string) string {
	for !exists(filepath.Join(dir, ".git")) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// forOwn returns the workspace for a path that the user chose. Within the root it is the repository's all the same.
func (f *Finder) forOwn(path string) *workspace.Workspace {
	p, _ := f.User.Resolve(path)
	if workspace.Within(f.Tree.Dir(), path) || workspace.Within(f.Tree.Dir(), p.Real) {
		return f.Tree
	}
	return f.User
}

// top returns the git root, or outside a repository the working directory.
func (f *Finder) top() string { return cmp.Or(gitRoot(f.Tree.Dir()), f.Tree.Dir()) }

// folders returns those from the top down to the working directory.
func (f *Finder) folders() []string {
	dirs, top := []string{f.Tree.Dir()}, f.top()
	for dirs[0] != top {
		dirs = slices.Insert(dirs, 0, filepath.Dir(dirs[0]))
	}
	return dirs
}

// leadsInto reports whether path, with its links followed, lies in dir.
func leadsInto(ws *workspace.Workspace, dir, path string) bool {
	p, err := ws.Resolve(path)
	if err != nil {
		return true // reading it will say what is wrong
	}
	real, err := filepath.EvalSymlinks(dir)
	return err == nil && workspace.Within(real, p.Real)
}
