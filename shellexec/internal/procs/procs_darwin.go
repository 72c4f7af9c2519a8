package procs

import (
	"time"

	"golang.org/x/sys/unix"
)

// Now reads the clock by which processes' starts are dated.
func Now() time.Duration { return time.Duration(time.Now().UnixNano()) }

// Stamp does nothing: macOS has no place for a mark.
func (m Mark) Stamp(int) Mark { return m }

func list() []process {
	const zombie = 5 // SZOMB
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var table []process
	for i := range all {
		if p := &all[i]; p.Proc.P_stat != zombie && p.Proc.P_pid != 0 {
			pid := int(p.Proc.P_pid)
			session, _ := unix.Getsid(pid)
			table = append(table, process{pid: pid, parent: int(p.Eproc.Ppid), session: session, start: time.Duration(p.Proc.P_starttime.Nano())})
		}
	}
	return table
}

// Restricted is false, since adze has no sandbox here.
func Restricted(int) bool { return false }

// WaitOnTerminal cannot tell, since macOS does not show what a process waits for.
func WaitOnTerminal(int, uint64) InputWait { return Asleep }
