package search

import "golang.org/x/sys/unix"

// growHuge returns a buffer with the contents of buf and room for size bytes. It is mapped, so it
// grows again without a copy, and takes its memory in large pages. mapped says that buf is such a one.
func growHuge(buf []byte, mapped bool, size int) ([]byte, error) {
	if mapped {
		grown, err := unix.Mremap(buf[:cap(buf)], size, unix.MREMAP_MAYMOVE)
		if err != nil {
			return buf, err
		}
		return grown[:len(buf)], nil
	}
	grown, err := unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_PRIVATE|unix.MAP_NORESERVE)
	if err != nil {
		return buf, err
	}
	_ = unix.Madvise(grown, unix.MADV_HUGEPAGE) // small pages work too
	return grown[:copy(grown, buf)], nil
}

func freeHuge(buf []byte) { unmap(buf[:cap(buf)]) }
