// Package winbash finds a bash for Windows. The first bash.exe on PATH is often the
// launcher of WSL, which runs commands in another system, with other paths and programs.
package winbash

import (
	"os"
	"path/filepath"
	"strings"
)

// Find returns the bash that was installed with a git.exe on searchPath, or else
// the first on it that is not WSL's. systemRoot is the folder of Windows.
func Find(searchPath, systemRoot string) (bash string, found bool) {
	var besideGit, onPath []string
	for _, dir := range filepath.SplitList(searchPath) {
		if !filepath.IsAbs(dir) || holdsLaunchers(dir, systemRoot) {
			continue
		}
		onPath = append(onPath, dir)
		if isFile(filepath.Join(dir, "git.exe")) {
			// git.exe is in cmd, bin or mingw64\bin. The bash in bin is the one that puts Git's programs on PATH.
			besideGit = append(besideGit, filepath.Join(dir, "..", "bin"), filepath.Join(dir, "..", "..", "bin"), filepath.Join(dir, "..", "usr", "bin"))
		}
	}
	for _, dir := range append(besideGit, onPath...) {
		if bash = filepath.Join(dir, "bash.exe"); isFile(bash) {
			return bash, true
		}
	}
	return "", false
}

func holdsLaunchers(dir, systemRoot string) bool {
	return strings.EqualFold(filepath.Base(dir), "WindowsApps") || strings.EqualFold(filepath.Dir(filepath.Clean(dir)), filepath.Clean(systemRoot))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
