package journal

import (
	"os"

	"golang.org/x/sys/unix"
)

const setDescriptionLock = 90 // F_OFD_SETLK, which x/sys does not name for macOS

func exchange(dir *os.File, a, b string) error {
	return unix.RenameatxNp(int(dir.Fd()), a, int(dir.Fd()), b, unix.RENAME_SWAP)
}

func openForWriting(*os.File) bool { return false }
