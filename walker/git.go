package walker

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"adze/internal/base/config"
)

// readSetting reads one of git's own files. Whatever is not a regular file counts as absent.
func readSetting(path string) (string, error) {
	// Looking first spares the usual absent file the cost of an os.File.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fs.ErrNotExist
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return readRules(f)
}

// readExclude reads info/exclude for the repository whose top is dir. In a linked
// worktree or a submodule, .git is a file that says where the repository is.
func readExclude(dir string) (string, error) {
	gitDir := dir + ".git"
	if text, err := readSetting(gitDir); err == nil {
		gitDir = from(dir, strings.TrimPrefix(text, "gitdir: "))
		if text, err := readSetting(filepath.Join(gitDir, "commondir")); err == nil {
			gitDir = from(gitDir, text)
		}
	}
	return readSetting(filepath.Join(gitDir, "info", "exclude"))
}

// from places the path on the first line of text.
func from(dir, text string) string {
	line, _, _ := strings.Cut(text, "\n")
	line = strings.TrimSpace(line)
	if filepath.IsAbs(line) {
		return line
	}
	return filepath.Join(dir, line)
}

// globalExcludesPath returns git's core.excludesFile, or its default.
func globalExcludesPath() string {
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), config.ExpandHome("~/.config"))
	files := []string{config.ExpandHome("~/.gitconfig"), filepath.Join(xdg, "git", "config")}
	if path := os.Getenv("GIT_CONFIG_GLOBAL"); path != "" {
		files = []string{path}
	}
	for _, file := range append(files, cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig")) {
		text, _ := readSetting(file)
		if path := excludesFileIn(text); path != "" {
			return config.ExpandHome(path)
		}
	}
	return filepath.Join(xdg, "git", "ignore")
}

// excludesFileIn returns the last value of excludesFile in a git config file.
func excludesFileIn(text string) (path string) {
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		if !strings.EqualFold(strings.TrimSpace(key), "excludesFile") {
			continue
		}
		if quoted, ok := strings.CutPrefix(strings.TrimSpace(value), `"`); ok {
			value, _, _ = strings.Cut(quoted, `"`)
		} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
			value = value[:comment]
		}
		path = strings.TrimSpace(value)
	}
	return path
}
