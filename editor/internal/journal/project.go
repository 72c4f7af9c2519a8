package journal

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"time"

	"adze/internal/base/workspace"
)

// What the journal keeps of each project. The newest record stays whatever its size.
const (
	maxAge     = 30 * 24 * time.Hour
	maxBytes   = 1 << 30
	maxRecords = 2000

	expireEvery = 24 * time.Hour
	pathFile    = "path"
)

// repoOf returns the top of the git repository that holds path, or "".
func (j *Journal) repoOf(path string) string {
	if known, ok := j.repos.Load(path); ok {
		return known.(string)
	}
	top := ""
	if _, err := os.Lstat(filepath.Join(path, ".git")); err == nil {
		top = path
	} else if parent := filepath.Dir(path); parent != path {
		top = j.repoOf(parent)
	}
	j.repos.Store(path, top)
	return top
}

// RepoOf returns the top of the git repository that holds the folder dir, or "".
func RepoOf(dir string) string { return new(Journal).repoOf(dir) }

// projectOf returns the folder under which a change is filed, which holds all of its files: their repository,
// or else the folder workDir where the change was made, or else the deepest folder that they share.
func (j *Journal) projectOf(entries []Entry, workDir string) Name {
	shared := filepath.Dir(string(entries[0].Path))
	for _, e := range entries {
		for !workspace.Within(shared, string(e.Path)) && shared != filepath.Dir(shared) {
			shared = filepath.Dir(shared)
		}
	}
	if top := j.repoOf(shared); top != "" {
		return Name(top)
	}
	if workDir != "" && workspace.Within(workDir, shared) {
		return Name(workDir)
	}
	return Name(shared)
}

func (j *Journal) projectDir(project Name) string {
	return filepath.Join(j.dir, "projects", hex.EncodeToString(sum([]byte(project))[:16]))
}

func (j *Journal) projectDirs() (dirs []string) {
	entries, _ := os.ReadDir(filepath.Join(j.dir, "projects"))
	for _, entry := range entries {
		dirs = append(dirs, filepath.Join(j.dir, "projects", entry.Name()))
	}
	return dirs
}

// makeProject returns the folder of a project's records, made if need be.
func (j *Journal) makeProject(project Name) (string, error) {
	dir := j.projectDir(project)
	if _, err := os.Lstat(filepath.Join(dir, pathFile)); err == nil {
		return dir, nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, pathFile), []byte(project), 0o600)
}

func expired(s slot) bool { return s.id < uint64(time.Now().Add(-maxAge).UnixNano()) }

// prune drops those of a project's slots that are too old, or do not fit beside a new record of this size.
func prune(slots []slot, size int64) {
	for i, s := range slices.Backward(slots) {
		size += s.size
		if expired(s) || s.status != partial && (size > maxBytes || len(slots)-i >= maxRecords) {
			_ = os.Remove(s.path()) // or else next time
		}
	}
}

// expire drops the old records of all projects, once a day. They may hold secrets, so
// they must not stay for ever just because nobody works in their project any more.
func (j *Journal) expire() {
	info, err := os.Stat(j.lockPath())
	if err != nil || time.Since(info.ModTime()).Abs() < expireEvery {
		return
	}
	_ = os.Chtimes(j.lockPath(), time.Now(), time.Now())
	for _, dir := range j.projectDirs() {
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > maxAge {
			_ = os.RemoveAll(dir)
		}
	}
	for _, s := range j.slots("") {
		if expired(s) {
			_ = os.Remove(s.path())
		}
	}
}
