package testenv

import (
	"os"

	"golang.org/x/sys/unix"
)

// KeepTempOnDisk moves temporary folders off tmpfs, where no file is indexed. Call it from TestMain.
func KeepTempOnDisk() {
	var fs unix.Statfs_t
	if unix.Statfs(os.TempDir(), &fs) == nil && fs.Type == unix.TMPFS_MAGIC {
		os.Setenv("TMPDIR", "/var/tmp")
	}
}
