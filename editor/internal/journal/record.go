package journal

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"net/url"
	"os"
	"runtime"
	"time"

	"adze/internal/base/parallel"
)

// A record's file is one line of JSON, the Record, and then for each entry in
// turn the old content, and the new content if it was written in place.
const version = 1

// A Record describes one change.
type Record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Undoes  uint64    `json:"undoes,omitempty"` // the record that this change takes back
	Entries []Entry   `json:"files"`
	Made    []Name    `json:"made,omitempty"`   // folders, the outer first
	Pruned  []Dir     `json:"pruned,omitempty"` // folders that go if they are left empty

	slot   slot
	path   string
	header int64 // its size
}

// An Entry is one file of a record.
type Entry struct {
	Path    Name   `json:"path"`
	From    Name   `json:"from,omitempty"` // the path that it was moved from
	Before  State  `json:"before"`
	After   State  `json:"after"`
	OldSize int64  `json:"old_size,omitempty"`
	OldCRC  uint32 `json:"old_crc32,omitempty"`
	NewSum  []byte `json:"new_sha256"`
	NewSize int64  `json:"new_size,omitempty"` // as stored, which it is only in place
	InPlace bool   `json:"in_place,omitempty"`

	offset int64 // of its contents, after the header
}

// A Dir is a folder, and what it takes to make it again.
type Dir struct {
	Path  Name        `json:"path"`
	Mode  fs.FileMode `json:"mode,omitempty"`
	Owner *Owner      `json:"owner,omitempty"`
}

// A Name is an absolute path. It is stored percent-encoded, since JSON holds only UTF-8.
type Name string

func (n Name) MarshalText() ([]byte, error) {
	return []byte((&url.URL{Path: string(n)}).EscapedPath()), nil
}

func (n *Name) UnmarshalText(text []byte) error {
	path, err := url.PathUnescape(string(text))
	*n = Name(path)
	return err
}

func sum(data []byte) []byte {
	digest := sha256.Sum256(data)
	return digest[:]
}

// describe fills the record's entries. They share the files' contents.
func (r *Record) describe(files []*File) {
	r.Entries = make([]Entry, len(files))
	_ = parallel.Each(len(files), runtime.GOMAXPROCS(0), func(i int) error {
		f := files[i]
		r.Entries[i] = Entry{
			Path: Name(f.Path.Real), Before: f.Before, After: State{Kind: f.After.Kind, Mode: f.After.Mode, Data: f.After.Data},
			OldSize: int64(len(f.Before.Data)), OldCRC: crc32.ChecksumIEEE(f.Before.Data), NewSum: sum(f.After.Data),
		}
		if f.From != nil {
			r.Entries[i].From = Name(f.From.Path.Real)
		}
		if f.overwritten() || f.movedInPlace() {
			r.Entries[i].InPlace, r.Entries[i].NewSize = true, int64(len(f.After.Data))
		}
		return nil
	})
}

// encode returns the parts of the record's file, and their size.
func (r *Record) encode() (parts [][]byte, size int64, err error) {
	header, err := json.Marshal(r)
	parts = append(parts, append(header, '\n'))
	for _, e := range r.Entries {
		parts = append(parts, e.Before.Data, e.After.Data[:e.NewSize])
	}
	for _, part := range parts {
		size += int64(len(part))
	}
	return parts, size, err
}

var (
	errDamaged = errors.New("it is damaged")
	errForeign = errors.New("another version of adze wrote it")
)

// decodeRecord reads the header of a record's file, which is size bytes long.
func decodeRecord(file io.Reader, size int64) (*Record, error) {
	header, err := bufio.NewReader(file).ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	r := &Record{header: int64(len(header))}
	err = json.Unmarshal(header, r)
	if r.Version != version && r.Version != 0 {
		return nil, errForeign
	}
	var offset int64
	for i := range r.Entries {
		e := &r.Entries[i]
		if min(e.OldSize, e.NewSize) < 0 || max(e.OldSize, e.NewSize) > MaxSize {
			return nil, errDamaged
		}
		e.offset, offset = offset, offset+e.OldSize+e.NewSize
	}
	if err != nil || r.Version == 0 || r.header+offset != size {
		return nil, errDamaged
	}
	return r, nil
}

// load reads the contents of a record that was read from the journal.
func (r *Record) load() error {
	file, err := os.Open(r.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return parallel.Each(len(r.Entries), runtime.GOMAXPROCS(0), func(i int) error {
		e := &r.Entries[i]
		data := make([]byte, e.OldSize+e.NewSize)
		if _, err := file.ReadAt(data, r.header+e.offset); err != nil {
			return err
		}
		e.Before.Data, e.After.Data = data[:e.OldSize:e.OldSize], data[e.OldSize:]
		if crc32.ChecksumIEEE(e.Before.Data) != e.OldCRC {
			return fmt.Errorf("the journal's record %s cannot be used: %w; remove it to reach the changes before it", r.path, errDamaged)
		}
		return nil
	})
}
