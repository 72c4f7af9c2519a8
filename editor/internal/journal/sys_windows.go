package journal

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// On Windows a new file takes its owner and its rights from its folder.

func ownerOf(fs.FileInfo) *Owner              { return new(Owner) }
func sharedInode(fs.FileInfo) [2]uint64       { return [2]uint64{} }
func attrsOf(*os.File) []Attr                 { return nil }
func adopt(*os.File, State) error             { return nil }
func syncFolder(*os.File) error               { return nil }
func heldByOther(*os.File) bool               { return false }
func inodeOf(fs.FileInfo) uint64              { return 0 }
func exchange(*os.File, string, string) error { return errors.ErrUnsupported }
func openForWriting(*os.File) bool            { return false }

// lockByte tries to lock one byte until the file is closed.
func lockByte(file *os.File, offset int64, exclusive bool) (taken bool, err error) {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	err = windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{Offset: uint32(offset), OffsetHigh: uint32(offset >> 32)})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return false, nil
	}
	return err == nil, err
}
