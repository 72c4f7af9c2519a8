package index

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"adze/internal/base/ignore"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/walker"
)

// A keyBatch is the keys of some files.
type keyBatch struct {
	draft
	files []*entry
}

func (h *keyBatch) Size() int { return 4*len(h.keys) + len(h.files) }
func (h *keyBatch) Reset()    { h.keys, h.ends, h.files = h.keys[:0], h.ends[:0], h.files[:0] }

func (e *entry) unread() bool { return e.wanted && e.number == none }

// readFiles is the second pass of a build. It gives each unread file's keys to take, in path order.
func (s *treeScan) readFiles(ctx context.Context, ws *workspace.Workspace, take func(*entry, []key) error) error {
	writers := new(writerCheck)
	opts := walker.Options{Hidden: true, Guide: func(string) func(walker.Listing) error { return s.listUnread }}
	return walker.Walk(ctx, ws, []walker.Operand{{Path: s.place.Tree}}, opts, walker.Job[*keyBatch]{
		NewBatch: func() *keyBatch { return new(keyBatch) },
		NewVisitor: func(out *walker.Output[*keyBatch]) func(*walker.Entry) {
			r := &keyReader{ctx: ctx, writers: writers, collector: newCollector(), buf: make([]byte, 128<<10)}
			return func(found *walker.Entry) {
				if found.Err != nil || found.Depth == 0 {
					return
				}
				e := s.folders[found.Dir()].entry(found.Name)
				if ok, keys := r.read(found, e), r.take(); ok {
					out.Batch.add(keys)
					out.Batch.files = append(out.Batch.files, e)
				}
			}
		},
		Emit: func(h *keyBatch) (err error) {
			for i, start := 0, 0; i < len(h.files) && err == nil; i, start = i+1, h.ends[i] {
				err = take(h.files[i], h.keys[start:h.ends[i]])
			}
			return err
		},
	})
}

func (s *treeScan) listUnread(l walker.Listing) error {
	f := s.folders[l.Dir()]
	for i := range f.entries {
		if e := &f.entries[i]; e.unread() || e.folder != nil && e.folder.unread {
			l.Add([]byte(e.name), e.kind, e.stamp.Inode)
		}
	}
	return nil
}

// A keyReader reads files for one worker.
type keyReader struct {
	*collector
	ctx     context.Context
	writers *writerCheck
	file    walker.File
	buf     []byte
}

// binaryWithin is well inside the first buffer of a search, of which a NUL lets nothing after it be searched.
const binaryWithin = 32 << 10

// read collects a file's keys, and reports whether they may stand for it.
func (r *keyReader) read(found *walker.Entry, e *entry) bool {
	if found.Open(&r.file) != nil {
		return false
	}
	defer r.file.Close()
	if fd, _, ok := r.file.Mappable(); !ok || !r.writers.stampWillShowWrites(int(fd), e.stamp.Device) {
		return false
	}
	var size int64
	for r.ctx.Err() == nil {
		n, err := r.file.Read(r.buf)
		data := r.buf[:n]
		if size == 0 {
			if needsReading(e, data) {
				return false
			}
			if at := bytes.IndexByte(data[:min(n, binaryWithin)], 0); at >= 0 && !textfile.MostlyText(data) {
				e.binary, data, err = true, data[:at], io.EOF
			}
		}
		r.add(data)
		size += int64(n)
		if err != nil || size > e.stamp.Size {
			info, statErr := r.file.Stat()
			return errors.Is(err, io.EOF) && statErr == nil && info.Stamp() == e.stamp
		}
	}
	return false
}

// needsReading reports whether every search must meet the file that starts so: UTF-16, whose
// text is not its bytes, and an ignore file with a fault that a walk reports.
func needsReading(e *entry, start []byte) bool {
	if textfile.MarkOf(start).UTF16() {
		return true
	}
	if !isIgnoreFile(e.name) {
		return false
	}
	_, err := ignore.Parse(string(start), ignore.Options{})
	return err != nil || int64(len(start)) < e.stamp.Size
}

func isIgnoreFile(name string) bool { return name[0] == '.' && strings.HasSuffix(name, "ignore") }
