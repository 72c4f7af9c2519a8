package index

import (
	"errors"
	"io/fs"
	"time"
)

// A State says whether there is an index.
type State string

// The states.
const (
	Absent  State = "absent"
	Damaged State = "damaged" // or of another version; searches ignore what fails its checksum
	Ready   State = "ready"
)

// Status describes a tree's index.
type Status struct {
	Tree    string    `json:"path"`
	State   State     `json:"state"`
	File    string    `json:"file,omitempty"`
	Size    int64     `json:"size,omitempty"` // of File
	Files   int64     `json:"files"`          // that are indexed
	Bytes   int64     `json:"bytes"`          // in those
	Built   time.Time `json:"built,omitzero"`
	Watcher *Watcher  `json:"watcher,omitempty"`
}

// Watcher describes a running watcher.
type Watcher struct {
	PID     int    `json:"pid"`
	Folders int    `json:"folders"`           // in the index
	Quiet   int    `json:"quiet"`             // of those, how many a search need not check
	Trouble string `json:"trouble,omitempty"` // what keeps it from being as fast as it could
}

// Status reads all of the index, to tell whether it is whole.
func (p Place) Status() Status {
	s := Status{Tree: p.Tree, State: Absent, Watcher: p.watcher()}
	ix, err := p.open()
	if errors.Is(err, fs.ErrNotExist) {
		return s
	}
	s.State, s.File = Damaged, p.file(indexName)
	if err != nil {
		return s
	}
	defer ix.close()
	if ix.verify() == nil {
		s.State, s.Size, s.Files, s.Bytes, s.Built = Ready, ix.size, ix.Files, ix.Bytes, time.Unix(0, ix.Built)
	}
	return s
}

// Guards are what a watcher's builds must keep to: the arguments of workspace.New, and the folder of that call.
type Guards struct {
	Dir         string
	Roots, Deny []string
}

// HelperName is argument 0 of a watcher and its builds.
const HelperName = "adze-index"

// A watcher reads one of these bytes, answers, and hangs up.
const (
	askQuiet  = 'q' // an answer: the index's seed (4 bytes), the mount namespace (8), and the bitset of quiet folders
	askStatus = 's' // a Watcher, in JSON
	askReady  = 'r' // the same, once it has caught up with the index
	askStop   = 'x' // nothing
)
