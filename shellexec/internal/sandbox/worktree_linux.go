package sandbox

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// sharedGitDir returns the folder of the repository of which root is a linked worktree, or "".
//
// A command can rewrite root/.git, so that file alone proves nothing: the
// repository must name root as one of its worktrees in return.
func sharedGitDir(root string) string {
	link := filepath.Join(root, ".git")
	own := pathIn(link, "gitdir: ")
	if filepath.Base(filepath.Dir(own)) != "worktrees" || pathIn(filepath.Join(own, "gitdir"), "") != link {
		return ""
	}
	shared := filepath.Dir(filepath.Dir(own))
	if _, err := os.Stat(filepath.Join(shared, "objects")); err != nil {
		return ""
	}
	return shared
}

// pathIn returns the path that file holds after prefix, without links, or "".
func pathIn(file, prefix string) string {
	f, err := os.OpenFile(file, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := io.ReadAll(io.LimitReader(f, unix.PathMax))
	path, found := strings.CutPrefix(strings.TrimRight(string(text), "\r\n"), prefix)
	if !found {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}
