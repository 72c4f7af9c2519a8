package winbash

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	drive := t.TempDir()
	for _, name := range []string{
		"Windows/System32/bash.exe", "Local/WindowsApps/bash.exe", "msys/usr/bin/bash.exe", "shims/tools/git.exe",
		"Git/cmd/git.exe", "Git/mingw64/bin/git.exe", "Git/bin/git.exe", "Git/bin/bash.exe", "Git/usr/bin/bash.exe",
	} {
		path := filepath.Join(drive, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for dirs, want := range map[string]string{
		"Windows/System32 msys/usr/bin Git/cmd":     "Git/bin/bash.exe",
		"Local/WindowsApps Git/mingw64/bin":         "Git/bin/bash.exe",
		"shims/tools Git/bin":                       "Git/bin/bash.exe",
		"Windows/System32 shims/tools msys/usr/bin": "msys/usr/bin/bash.exe",
		"Windows/System32 Local/WindowsApps":        "",
	} {
		var searchPath []string
		for dir := range strings.FieldsSeq(dirs) {
			searchPath = append(searchPath, filepath.Join(drive, dir))
		}
		got, found := Find(strings.Join(searchPath, string(filepath.ListSeparator)), filepath.Join(drive, "WINDOWS"))
		if found != (want != "") || found && got != filepath.Join(drive, want) {
			t.Errorf("with %s on PATH: got %q, want %q", dirs, got, want)
		}
	}
}
