package daemon

import (
	"crypto/rand"
	"os"

	"golang.org/x/sys/unix"
)

func credentials(fd int) (pid, uid int, err error) {
	cred, err := unix.GetsockoptXucred(fd, unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil {
		return 0, 0, err
	}
	pid, _ = unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) // unknown until the other end accepts
	return pid, int(cred.Uid), nil
}

// aliasFolder returns a short name for dir, good until release.
func aliasFolder(dir string) (alias string, release func(), err error) {
	alias = "/tmp/" + rand.Text()[:16]
	return alias, func() { _ = os.Remove(alias) }, os.Symlink(dir, alias)
}
