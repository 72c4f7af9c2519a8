package index

import "golang.org/x/sys/unix"

// keepsStamps reports whether every change to a file of dir shows in its stamp at once.
func keepsStamps(dir string) bool {
	var fs unix.Statfs_t
	if unix.Statfs(dir, &fs) != nil {
		return false
	}
	name := unix.ByteSliceToString(fs.Fstypename[:])
	return name == "apfs" || name == "hfs"
}
