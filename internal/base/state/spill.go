package state

import (
	"os"
	"time"
)

// Limits of spilled output.
const (
	MaxSpill      = 256 << 20 // bytes in one file; whoever writes it stops there, and says so
	maxSpillTotal = 1 << 30
	maxSpills     = 2000
	maxSpillAge   = 7 * 24 * time.Hour
)

// SpillPath returns the folder of spilled output, which stays readable under a root.
func SpillPath() (string, error) { return Path("output") }

// CreateSpill makes a new file for the whole of a result that is shown cut.
func CreateSpill(tool string) (*os.File, error) {
	dir, err := Dir("output")
	if err != nil {
		return nil, err
	}
	Prune(dir, Limits{Age: maxSpillAge, Bytes: maxSpillTotal - MaxSpill, Files: maxSpills - 1})
	return os.CreateTemp(dir, tool+"-*.txt")
}
