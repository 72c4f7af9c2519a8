// Package gitrepo reads what git knows about a working tree: its settings and the files that it tracks.
//
// It reads git's files and never runs git, which may be absent, takes longer to start than
// a small search does, and would run programs that a repository's own config names.
package gitrepo

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"adze/internal/base/workspace"
)

// A Repo is a working tree of git. The zero Repo stands for a folder outside any, where only the user's settings hold.
type Repo struct {
	top       string
	gitDir    string // holds what belongs to this working tree alone, such as the index
	commonDir string // holds what all working trees of the repository share
}

// At returns the repository whose top is the folder top. In a linked worktree or
// a submodule, .git is a file that says where the repository is.
func At(top string) Repo { return AtFrom(top, top) }

// AtFrom is At, but a relative path in .git starts at the folder from.
func AtFrom(top, from string) Repo {
	r := Repo{top: top, gitDir: filepath.Join(top, ".git")}
	if text, err := ReadFile(r.gitDir); err == nil {
		r.gitDir = pathFrom(from, firstLine(strings.TrimPrefix(text, "gitdir: ")))
	}
	r.commonDir = r.gitDir
	if text, err := ReadFile(r.gitDir + "/commondir"); err == nil {
		r.commonDir = pathFrom(r.gitDir, firstLine(text))
	}
	return r
}

// Top returns the top of the nearest repository that the folder dir is or lies in, or "".
func Top(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return ""
}

// ExcludePath returns the place of info/exclude.
func (r Repo) ExcludePath() string { return r.commonDir + "/info/exclude" }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

// pathFrom places path, if it is relative, in dir. The result is not cleaned, since a ".." may follow a link.
func pathFrom(dir, path string) string {
	if filepath.IsAbs(path) || dir == "" {
		return path
	}
	return strings.TrimSuffix(dir, "/") + "/" + path
}

// maxFile is the size past which a file of settings or rules is refused.
const maxFile = 64 << 20

// ReadFile reads a file of settings or rules. Whatever is not a regular file counts as absent.
func ReadFile(path string) (string, error) {
	f, _, err := open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := workspace.ReadAll("the file", f, maxFile)
	return string(data), err
}

func open(path string) (f *os.File, size int64, err error) {
	info, err := os.Stat(path) // looking first spares the usual absent file the cost of an os.File
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, fs.ErrNotExist
	}
	f, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return f, info.Size(), err
}
