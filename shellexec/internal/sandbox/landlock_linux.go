package sandbox

import (
	"errors"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
)

// Landlock's rights that change files. Reading and running are left alone.
const (
	writeFile   = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	writeFolder = writeFile | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM | unix.LANDLOCK_ACCESS_FS_REFER
	// A device node would be a way to the disk, so none may be made anywhere.
	makeDevice = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK

	leastABI = 3 // before it, any file could be truncated
)

// limitWrites lets this thread write only under the writable folders, to shared memory, and to the FIFOs in one more folder.
func limitWrites(writable []string, fifos string) error {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 || abi < leastABI {
		return fault.New(fault.Denied, "this kernel cannot enforce the sandbox, so nothing was run; use Linux 6.2 or later with Landlock enabled, or turn the sandbox off")
	}
	handled := unix.LandlockRulesetAttr{Handled_access_fs: writeFolder | makeDevice}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled.Handled_access_fs), 0)
	if errno != 0 {
		return fault.Path("Landlock", errno)
	}
	defer unix.Close(int(ruleset))
	var err error
	for _, dir := range slices.Concat(writable, []string{"/dev/shm", sharedGitDir(writable[0])}) {
		err = errors.Join(err, allow(ruleset, dir, writeFolder))
	}
	for _, path := range []string{fifos, "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts"} {
		err = errors.Join(err, allow(ruleset, path, writeFile))
	}
	if err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return fault.Path("Landlock", errno)
	}
	return nil
}

// allow grants rights at and under path, if it exists.
func allow(ruleset uintptr, path string, rights uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return fault.Path(path, err)
	}
	defer unix.Close(fd)
	rule := unix.LandlockPathBeneathAttr{Allowed_access: rights, Parent_fd: int32(fd)}
	if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
		return fault.Path("Landlock rule for "+path, errno)
	}
	return nil
}
