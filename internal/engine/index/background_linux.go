package index

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/base/workspace"
)

// A search starts a background build, and does not wait for it. One lock for all trees, which
// the build inherits, allows one at a time. The time of a place's pause file is the earliest for the next.
const (
	backgroundLockName = "index.lock" // beside the shelf
	backgroundLockFD   = 3
	pauseName          = "pause"

	pauseAfterBuild   = 15 * time.Second
	pauseAfterNothing = 10 * time.Minute // what searches find unindexed is then likely to stay so
	pauseAfterFailure = time.Hour
)

// BuildInBackground starts a build or a refresh at low priority, unless another is running, it is too soon, or the disk is nearly full.
func (p Place) BuildInBackground(g Guards) {
	if p.paused() || workspace.Within(p.Tree, homeFolder()) || !provesFiles(p.Tree) {
		return
	}
	lock, err := lockBackground()
	if err != nil {
		return
	}
	defer lock.Close()
	if spareDisk(lock) <= 0 || p.pause(pauseAfterBuild) != nil {
		return
	}
	cmd := helperCommand(context.Background(), roleBackground, p, g)
	cmd.Dir, cmd.ExtraFiles = "/", []*os.File{lock} // "/" keeps no folder busy
	if startAtLowPriority(cmd) == nil {
		go cmd.Wait() //nolint:errcheck // only so that a server is left no zombie
	}
}

func lockBackground() (*os.File, error) {
	path, err := state.CachePath(backgroundLockName)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		lock.Close()
		return nil, err
	}
	return lock, nil
}

func (p Place) paused() bool {
	info, err := os.Stat(p.file(pauseName))
	if err != nil {
		return false
	}
	left := time.Until(info.ModTime())
	return left > 0 && left <= pauseAfterFailure // more means that the clock was set back
}

func (p Place) pause(length time.Duration) error {
	err := os.MkdirAll(p.dir, 0o700)
	if err == nil {
		err = os.WriteFile(p.file(pauseName), nil, 0o600)
	}
	if err == nil {
		err = os.Chtimes(p.file(pauseName), time.Time{}, time.Now().Add(length))
	}
	return err
}

// spareDisk returns how many bytes may be written to the disk of f before it counts as nearly full.
func spareDisk(f *os.File) int64 {
	var fs unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &fs) != nil {
		return 0
	}
	return spareBytes(int64(fs.Bavail)*int64(fs.Bsize), int64(fs.Blocks)*int64(fs.Bsize)) //nolint:unconvert // narrower on some processors
}

// spareBytes keeps a twentieth of a disk free, but at least 1 GiB and at most 10.
func spareBytes(free, size int64) int64 { return free - min(max(size/20, 1<<30), 10<<30) }

// runBackground is the work of the process that BuildInBackground starts.
func (p Place) runBackground(ctx context.Context, ws *workspace.Workspace) error {
	lock := os.NewFile(backgroundLockFD, backgroundLockName)
	defer lock.Close()
	read, err := p.build(ctx, ws, nil, min(maxShelfBytes, spareDisk(lock)))
	if err == nil && p.size() > maxShelfBytes {
		_ = os.Remove(p.file(indexName)) // if this fails, pruning will remove it
		err = fault.New(fault.TooLarge, "the index of %s is too big to keep", p.Tree)
	}
	if _, statErr := os.Stat(p.dir); statErr != nil || ctx.Err() != nil { // removed or stopped on purpose
		return err
	}
	switch {
	case err != nil:
		_ = p.pause(pauseAfterFailure) // err says more
		return err
	case read == 0:
		return p.pause(pauseAfterNothing)
	}
	return p.pause(pauseAfterBuild)
}

// helperCommand returns a run of this very version of adze, even if it was replaced on disk, in a process group of its own.
func helperCommand(ctx context.Context, role string, p Place, g Guards) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args, cmd.SysProcAttr = helperArgs(role, p, g), &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// startAtLowPriority sets priorities by group, as each thread has its own. The kernel derives that of disk access from it.
func startAtLowPriority(cmd *exec.Cmd) error {
	const niceness = 15
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, niceness) // it fails if the priority is lower already
	return nil
}
