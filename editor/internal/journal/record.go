package journal

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"net/url"
	"os"
	"runtime"
	"time"

	"adze/internal/base/parallel"
)

// A record's file is one line of JSON, the Record, and then for each entry in
// turn the old content, and the new content if it was written in place. Once all
// new files are staged, one more line of JSON gives an identity for each entry.
//
// Version 1 had neither that line, nor Session, Dir, Project and Undone, and had NewSum for NewCRC.
const version = 2

// A Record describes one change.
type Record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Session string    `json:"session,omitempty"`
	Dir     Name      `json:"dir,omitempty"` // where the change was made
	Project Name      `json:"project,omitempty"`
	Undone  bool      `json:"undone,omitempty"` // it holds what an undo or a recovery of Command overwrote
	Undoes  uint64    `json:"undoes,omitempty"` // the record that this change takes back
	Entries []Entry   `json:"files"`
	Made    []Name    `json:"made,omitempty"`   // folders, the outer first
	Pruned  []Dir     `json:"pruned,omitempty"` // folders that go if they are left empty

	slot   slot
	header int64      // its size
	end    int64      // of the contents
	staged []identity // nil until the change may have touched a file
}

// ID tells records apart.
func (r *Record) ID() uint64 { return r.slot.id }

// KnowsSession reports whether an empty Session means that the change had none.
func (r *Record) KnowsSession() bool { return r.Version > 1 }

// Action names what the record's process was doing.
func (r *Record) Action() string {
	switch {
	case r.Undoes == 0:
		return r.Command
	case r.Undone:
		return "undo"
	}
	return "redo"
}

func (r *Record) files() []string {
	files := make([]string, len(r.Entries))
	for i, e := range r.Entries {
		files[i] = string(e.Path)
	}
	return files
}

// An identity tells a file that adze made from another program's with the same content.
type identity struct {
	Inode    uint64 `json:"inode,omitempty"`
	Modified int64  `json:"mtime,omitempty"` // in nanoseconds; 0 for a file that is written in place
}

func (id identity) matches(info fs.FileInfo) bool {
	return id.Inode == inodeOf(info) && (id.Modified == 0 || id.Modified == info.ModTime().UnixNano())
}

// identities returns those of a plan's files as they will be once it has been carried out.
func identities(files []*File) []identity {
	ids := make([]identity, len(files))
	for i, f := range files {
		switch {
		case f.overwritten():
			ids[i].Inode = inodeOf(f.info)
		case f.renamedIn() && f.movedInPlace():
			ids[i].Inode = inodeOf(f.staged)
		case f.renamedIn():
			ids[i] = identity{inodeOf(f.staged), f.staged.ModTime().UnixNano()}
		}
	}
	return ids
}

// An Entry is one file of a record.
type Entry struct {
	Path    Name   `json:"path"`
	From    Name   `json:"from,omitempty"` // the path that it was moved from
	Before  State  `json:"before"`
	After   State  `json:"after"`
	OldSize int64  `json:"old_size,omitempty"`
	OldCRC  uint32 `json:"old_crc32,omitempty"`
	NewSum  []byte `json:"new_sha256,omitempty"` // in version 1
	NewCRC  uint64 `json:"new_crc,omitempty"`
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

// doubleCRC joins two CRCs that processors compute in hardware. It need only tell of a later edit,
// and SHA-256 would be a fifth of a large change's time.
func doubleCRC(data []byte) uint64 {
	return uint64(crc32.ChecksumIEEE(data))<<32 | uint64(crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)))
}

// wrote reports whether data is the content that the change gave the file.
func (e *Entry) wrote(data []byte) bool {
	if e.NewSum != nil {
		return bytes.Equal(sum(data), e.NewSum)
	}
	return doubleCRC(data) == e.NewCRC
}

// describe fills the record's entries. They share the files' contents.
func (r *Record) describe(files []*File) {
	r.Entries = make([]Entry, len(files))
	_ = parallel.Each(len(files), runtime.GOMAXPROCS(0), func(i int) error {
		f := files[i]
		r.Entries[i] = Entry{
			Path: Name(f.Path.Real), Before: f.Before, After: State{Kind: f.After.Kind, Mode: f.After.Mode, Data: f.After.Data},
			OldSize: int64(len(f.Before.Data)), OldCRC: crc32.ChecksumIEEE(f.Before.Data), NewCRC: doubleCRC(f.After.Data),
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
	if r.Version < 0 || r.Version > version {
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
	r.end = r.header + offset
	if err != nil || r.Version == 0 || r.end > size || len(r.Entries) == 0 {
		return nil, errDamaged
	}
	r.Undone = r.Undone || r.Version == 1 && r.Undoes != 0
	return r, nil
}

// load reads the contents of a record that was read from the journal.
func (r *Record) load() error {
	file, err := os.Open(r.slot.path())
	if err != nil {
		return err
	}
	defer file.Close()
	if r.slot.status == pending && r.Version > 1 {
		err := json.NewDecoder(io.NewSectionReader(file, r.end, math.MaxInt64-r.end)).Decode(&r.staged)
		if _, unread := errors.AsType[*fs.PathError](err); unread {
			return err
		}
		if err != nil || len(r.staged) != len(r.Entries) { // nothing was touched, and the contents may not be on the disk
			r.staged = nil
			return nil
		}
	}
	return parallel.Each(len(r.Entries), runtime.GOMAXPROCS(0), func(i int) error {
		e := &r.Entries[i]
		data := make([]byte, e.OldSize+e.NewSize)
		if _, err := file.ReadAt(data, r.header+e.offset); err != nil {
			return err
		}
		e.Before.Data, e.After.Data = data[:e.OldSize:e.OldSize], data[e.OldSize:]
		if crc32.ChecksumIEEE(e.Before.Data) != e.OldCRC {
			return fmt.Errorf("the journal's record %s cannot be used: %w; remove it to reach the changes before it", r.slot.path(), errDamaged)
		}
		return nil
	})
}
