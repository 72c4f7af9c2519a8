package sandbox

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
)

// Attr returns what starts a process in the namespaces, as the same user, with the rights to set them up.
func (i Isolation) Attr() syscall.SysProcAttr {
	if i == (Isolation{}) {
		return syscall.SysProcAttr{}
	}
	attr := syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_READ_SEARCH},
	}
	if i.Mounts {
		attr.Cloneflags |= unix.CLONE_NEWNS
	}
	if i.Network {
		attr.Cloneflags |= unix.CLONE_NEWNET
	}
	return attr
}

// Explain turns the kernel's refusal to make or set up the namespaces into an error that names the ways out.
func (i Isolation) Explain(err error) error {
	errno, _ := errors.AsType[syscall.Errno](err)
	refused := errno == unix.EPERM || errno == unix.EACCES || errno == unix.ENOSPC || errno == unix.EINVAL || errno == unix.ENOSYS || errno == unix.EROFS
	if !refused || i == (Isolation{}) {
		return err
	}
	var settings []string
	if i.Mounts {
		settings = append(settings, "guard.deny_paths in the sandbox")
	}
	if i.Network {
		settings = append(settings, "guard.network = false")
	}
	return fault.New(fault.Denied, "nothing was run, because the kernel cannot enforce %s without a user namespace (%v); "+
		"allow those (sysctl user.max_user_namespaces, on Ubuntu kernel.apparmor_restrict_unprivileged_userns=0, in Docker a seccomp and AppArmor profile that permits them), "+
		"or remove the setting", strings.Join(settings, " and "), errno)
}

// Prepare readies the namespaces for a command, and hides those of the absolute paths that are not hidden yet.
func (b *Box) Prepare(hidden []string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.ready {
		if err := b.setUp(); err != nil {
			return b.Explain(err)
		}
		b.ready = true
	}
	return b.masks.hide(hidden, b.Writable)
}

func (b *Box) setUp() error {
	if b.Network {
		if err := raiseLoopback(); err != nil {
			return err
		}
	}
	if b.Mounts {
		return b.masks.init()
	}
	return nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

// Start calls start on a thread that is under the limits, which its children inherit. They may also write to the FIFOs in a folder.
func (b *Box) Start(fifos string, start func() error) error {
	if !b.Confines() {
		return start()
	}
	return onDisposableThread(func() error {
		if err := b.restrictThread(fifos); err != nil {
			return err
		}
		return start()
	})
}

// onDisposableThread calls f on a thread that ends afterwards.
func onDisposableThread(f func() error) error {
	result := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != os.Getpid() {
			result <- f()
			return
		}
		// The main thread never ends, and its rights count as the whole process's. Holding it forces the use of another.
		defer runtime.UnlockOSThread()
		result <- onDisposableThread(f)
	}()
	return <-result
}

func (b *Box) restrictThread(fifos string) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return fault.Path("giving up privileges", err)
	}
	if b.Isolation != (Isolation{}) { // with any capability, root could read a mask
		var none [2]unix.CapUserData
		if err := unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]); err != nil {
			return fault.Path("giving up capabilities", err)
		}
	}
	if len(b.Writable) == 0 {
		return nil
	}
	return limitWrites(b.Writable, fifos)
}
