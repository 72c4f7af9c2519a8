//go:build unix

package search

import "golang.org/x/sys/unix"

func mapFile(fd uintptr, size int64) ([]byte, error) {
	return unix.Mmap(int(fd), 0, int(size), unix.PROT_READ, unix.MAP_SHARED)
}

func unmap(mapping []byte) { _ = unix.Munmap(mapping) }

// dropPages loses nothing: a page that is read again comes back from the file.
func dropPages(part []byte) { _ = unix.Madvise(part, unix.MADV_DONTNEED) }
