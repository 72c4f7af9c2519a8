package workspace

import (
	"path/filepath"
	"strings"
)

// canonical spells the folders of path, and its last name, as the disk has them: no
// short name such as SECRET~1, no \\?\ in front, and the drive's letter in upper case.
func canonical(path string) string {
	if rest, ok := strings.CutPrefix(path, `\\?\UNC\`); ok {
		path = `\\` + rest
	} else if volume := filepath.VolumeName(path); len(volume) == len(`\\?\C:`) && strings.HasSuffix(volume, ":") {
		path = path[len(`\\?\`):]
	}
	dir, name := filepath.Split(path)
	if name == "" || dir == "" {
		return strings.ToUpper(path)
	}
	path = filepath.Join(canonical(filepath.Clean(dir)), trimWindowsName(name))
	// EvalSymlinks also looks up the spelling. Where it leads elsewhere, path is a link that must not be followed.
	if onDisk, err := filepath.EvalSymlinks(path); err == nil && sameFile(path, onDisk) {
		return filepath.Join(filepath.Dir(path), filepath.Base(onDisk))
	}
	return path
}
