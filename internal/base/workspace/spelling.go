package workspace

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Many file systems take several spellings for one name: .ENV for .env, or ".env." on Windows. A guard
// therefore also compares folded names, and where only those agree, asks whether the file system folds.

// foldText removes the differences of case and of Unicode form, and the joiners and marks of direction that HFS+ ignores.
func foldText(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(text))
}

// foldName is foldText for one name, which also loses what Windows and FAT drop.
func foldName(name string) string { return foldText(trimWindowsName(name)) }

// trimWindowsName drops the name of a stream, as in .env::$DATA, and the dots and spaces at the end.
func trimWindowsName(name string) string {
	file, _, _ := strings.Cut(name, ":")
	file = strings.TrimRight(file, ". ")
	isDrive := len(name) == 2 && name[1] == ':'
	if file == "" || isDrive {
		return name
	}
	return file
}

// foldPath folds each name of a path, and parts them with slashes.
func foldPath(path string) string {
	if !strings.ContainsAny(path, `\:. `) {
		return foldText(path)
	}
	names := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
	for i, name := range names {
		names[i] = trimWindowsName(name)
	}
	return foldText(strings.Join(names, "/"))
}

// fileSystemFolds reports whether a folder on the way to path takes a name in either case.
// Linux can have that for one mount or one folder, so each is tried.
func fileSystemFolds(path string) bool {
	if runtime.GOOS != "linux" {
		return true
	}
	for path = filepath.Clean(path); path != filepath.Dir(path); path = filepath.Dir(path) {
		dir, name := filepath.Split(path)
		if takesOtherCase(dir, name) || takesOtherCase(dir, nameWithCase(dir)) {
			return true
		}
	}
	return false
}

func otherCase(name string) string {
	if upper := strings.ToUpper(name); upper != name {
		return upper
	}
	return strings.ToLower(name)
}

func takesOtherCase(dir, name string) bool {
	return otherCase(name) != name && sameFile(dir+name, dir+otherCase(name))
}

// nameWithCase returns an entry of dir whose name has a letter, to try in place of a file that is yet to be made.
func nameWithCase(dir string) string {
	f, err := os.Open(dir) // which ends in a separator, so a FIFO is not waited for
	if err != nil {
		return ""
	}
	defer f.Close()
	const enough = 16
	names, _ := f.Readdirnames(enough)
	for _, name := range names {
		if otherCase(name) != name {
			return name
		}
	}
	return ""
}

func sameFile(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// respelled returns a path without links in the spelling that the guards know. One that
// reaches Dir by another name, such as another case or a network share, starts with Dir.
func (w *Workspace) respelled(real string) string {
	real = canonical(real)
	if !w.Confined() || w.dirErr != nil || Within(w.dir, real) {
		return real
	}
	for above := real; above != filepath.Dir(above); above = filepath.Dir(above) {
		if sameFile(above, w.dir) {
			return filepath.Join(w.dir, real[len(above):])
		}
	}
	return real
}
