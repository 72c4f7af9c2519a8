// Package state locates the private folders where adze keeps its own files.
package state

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The usual places, below the home folder.
const (
	stateHome = ".local/state"
	cacheHome = ".cache"
)

// Path returns the place of name under $XDG_STATE_HOME/adze, without making it.
func Path(name string) (string, error) { return base("XDG_STATE_HOME", stateHome, name) }

// CachePath returns the place of name under $XDG_CACHE_HOME/adze, without making it.
func CachePath(name string) (string, error) { return base("XDG_CACHE_HOME", cacheHome, name) }

// ConfigPath returns the place of name under $XDG_CONFIG_HOME/adze.
func ConfigPath(name string) (string, error) { return base("XDG_CONFIG_HOME", ".config", name) }

// Folders returns the folders of state and cache. Where a variable moves one, its usual place
// is given too, since programs that clear the environment still have adze use that.
func Folders() []string {
	var folders []string
	for _, place := range [][2]string{{"XDG_STATE_HOME", stateHome}, {"XDG_CACHE_HOME", cacheHome}, {"", stateHome}, {"", cacheHome}} {
		if dir, err := base(place[0], place[1], ""); err == nil && !slices.Contains(folders, dir) {
			folders = append(folders, dir)
		}
	}
	return folders
}

// Dir returns the folder Path(name), made if need be, and open to its owner alone.
func Dir(name string) (string, error) {
	dir, err := Path(name)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o700)
}

// base ignores a relative value, as the XDG specification asks: it would point into the user's tree.
func base(variable, underHome, name string) (string, error) {
	if dir := os.Getenv(variable); filepath.IsAbs(dir) {
		return filepath.Join(dir, "adze", name), nil
	}
	home, err := os.UserHomeDir()
	if err != nil || !filepath.IsAbs(home) {
		return "", fmt.Errorf("neither %s nor HOME names a folder", variable)
	}
	return filepath.Join(home, underHome, "adze", name), nil
}

// Limits say how much of a folder is kept.
type Limits struct {
	Age   time.Duration
	Bytes int64
	Files int // 0 is any number; each prune has to look at them all
}

// Prune removes the files of dir that are too old, and then the oldest until the
// rest are within the limits. What it cannot remove is left for the next time.
func Prune(dir string, most Limits) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var kept int64
	for i, file := range files {
		kept += file.Size()
		if kept > most.Bytes || most.Files > 0 && i >= most.Files || time.Since(file.ModTime()) > most.Age {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
