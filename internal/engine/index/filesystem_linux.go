package index

import (
	"slices"

	"golang.org/x/sys/unix"
)

// keepsStamps reports whether every change to a file of dir shows in its stamp at once.
// That is not so on a network, under FUSE, on FAT or in /proc.
func keepsStamps(dir string) bool {
	const zfs, bcachefs = 0x2fc12fc1, 0xca451a4e
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && slices.Contains([]uint32{
		unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfs, bcachefs,
	}, uint32(fs.Type))
}

// provesFiles reports whether an index of dir can hold files, and not only listings. See writerCheck.
func provesFiles(dir string) bool {
	var fs unix.Statfs_t
	return keepsStamps(dir) && unix.Statfs(dir, &fs) == nil && fs.Type != unix.TMPFS_MAGIC
}
