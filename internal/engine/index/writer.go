package index

import (
	"bufio"
	"cmp"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"adze/walker"
)

// A writer writes an index file. It makes the file only once there is something to write.
type writer struct {
	path     string
	old      *reader
	kept     []segmentRow // of old; they come first
	seed     uint32
	filling  *draft
	first    uint32      // the number of filling's first file
	encoding chan *draft // holds the other draft, unless it is being written; that owns the fields below

	encoder  *encoder
	file     *os.File
	out      *bufio.Writer // keeps its first error
	offset   uint64
	segments []segmentRow
	err      error
}

func newWriter(path string, old *reader, kept []segmentRow) *writer {
	w := &writer{path: path, old: old, kept: kept, seed: rand.Uint32(), filling: new(draft), encoding: make(chan *draft, 1), encoder: new(encoder)}
	w.encoding <- new(draft)
	for _, s := range kept {
		w.first += uint32(s.span())
	}
	return w
}

// addFile returns the number of a file with these keys.
func (w *writer) addFile(keys []key) (number uint32, err error) {
	number = w.first + uint32(len(w.filling.ends))
	w.filling.add(keys)
	if w.filling.full() {
		err = w.rotate()
	}
	return number, err
}

// rotate has the draft encoded and written while the next one fills.
func (w *writer) rotate() error {
	full := w.filling
	w.filling = <-w.encoding
	w.first += uint32(segmentRow{Files: uint32(len(full.ends))}.span())
	err := w.err
	go func() {
		w.open()
		if w.err == nil && len(full.ends) > 0 {
			data, row := w.encoder.encode(full)
			row.Offset = w.offset
			w.segments = append(w.segments, row)
			w.write(data)
		}
		full.keys, full.ends = full.keys[:0], full.ends[:0]
		w.encoding <- full
	}()
	return err
}

func (w *writer) wait() { w.encoding <- <-w.encoding }

// open makes the file if need be, with the kept segments.
func (w *writer) open() {
	if w.file != nil || w.err != nil {
		return
	}
	w.file, w.err = os.OpenFile(w.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if w.err != nil {
		return
	}
	w.out = bufio.NewWriterSize(w.file, 1<<20)
	for _, row := range w.kept {
		_, err := io.CopyN(w.file, io.NewSectionReader(w.old.file, int64(row.Offset), int64(row.Length)), int64(row.Length))
		row.Offset, w.offset = w.offset, w.offset+uint64(row.Length)
		w.segments, w.err = append(w.segments, row), cmp.Or(w.err, err)
	}
}

func (w *writer) write(data []byte) {
	_, w.err = w.out.Write(data)
	w.offset += uint64(len(data))
}

func (w *writer) block(data []byte) extent {
	at := extent{w.offset, uint32(len(data) + sumSize)}
	w.write(seal(data, 0, w.seed, w.offset))
	return at
}

// finish writes all that follows the segments. Nothing is synced: after a crash the checksums tell.
func (w *writer) finish(tree string, folders []*folder) error {
	_ = w.rotate() // its error is w.err
	w.wait()
	if w.err != nil {
		return w.err
	}
	h := head{Built: time.Now().UnixNano(), Segments: uint32(len(w.segments))}
	var table folderTable
	var runs, buf []byte
	listings := make([]extent, len(folders))
	for _, f := range slices.SortedFunc(slices.Values(folders), inWalkOrder) { // so that a search can read ahead
		buf = appendListing(buf[:0], f)
		listings[f.number] = w.block(buf)
	}
	for _, f := range folders {
		row := folderRow{f.stamp.Device, f.stamp.Inode, listings[f.number], none, f.traits()}
		if f.parent != nil {
			row.parent = f.parent.number
		}
		table, runs = table.add(row), f.appendRuns(runs, &h)
	}
	h.Folders, h.Runs = w.block(table), w.block(runs)
	buf = appendRecord(buf[:0], h)
	for _, row := range w.segments {
		buf = appendRecord(buf, row)
	}
	w.write(appendRecord(nil, foot{w.block(append(buf, tree...)), w.seed, version, [len(magic)]byte([]byte(magic))}))
	return w.out.Flush()
}

func inWalkOrder(a, b *folder) int { return strings.Compare(a.sortKey, b.sortKey) }

func (w *writer) close() error {
	w.wait()
	if w.file == nil {
		return nil
	}
	return w.file.Close()
}

func (f *folder) traits() (t traits) {
	for i := range f.entries {
		switch e := &f.entries[i]; {
		case e.kind >= walker.Link && e.name[0] != '.': // with a dot it may stand for an ignore file
			t |= holdsLink
		case e.number == none:
			t |= holdsUnknown
		case e.binary:
			t |= holdsBinary
		}
	}
	return t
}

// appendRuns also counts the folder's files in h.
func (f *folder) appendRuns(b []byte, h *head) []byte {
	r := run{folder: f.number}
	for i := range f.entries {
		e := &f.entries[i]
		if e.kind != walker.Regular || e.number == none {
			continue
		}
		h.Files, h.Bytes = h.Files+1, h.Bytes+e.stamp.Size
		if r.count > 0 && e.number == r.first+r.count {
			b, r.count = b[:len(b)-runSize], r.count+1
		} else {
			r.first, r.count = e.number, 1
		}
		b = appendRun(b, r)
	}
	return b
}
