package capture

import (
	"cmp"
	"io"
	"os"
)

// A Spill says where long output is saved.
type Spill struct {
	Create   func() (*os.File, error)
	MaxBytes int64 // in one file
}

// A spillFile takes bytes up to its limit, or its first error. A full disk must not fail the command.
type spillFile struct {
	*os.File
	size, limit int64
	err         error
}

func (s Spill) create() *spillFile {
	f, err := s.Create()
	return &spillFile{File: f, limit: s.MaxBytes, err: err}
}

func (f *spillFile) write(b []byte) {
	b = b[:min(int64(len(b)), f.limit-f.size)]
	if f.err == nil && len(b) > 0 {
		n, err := f.Write(b)
		f.size, f.err = f.size+int64(n), err
	}
}

func (f *spillFile) remove() {
	if f != nil && f.File != nil {
		f.Close()
		_ = os.Remove(f.Name())
	}
}

// absorb moves the contents of other to the end of f, as far as they fit.
func (f *spillFile) absorb(other *spillFile) {
	if other.File != nil {
		defer other.remove()
		if _, err := other.Seek(0, io.SeekStart); f.err == nil && err == nil {
			n, err := io.CopyN(f.File, other.File, min(other.size, f.limit-f.size))
			f.size, f.err = f.size+n, err
		}
	}
	f.err = cmp.Or(f.err, other.err)
}

// save leaves stdout, and then stderr, in one file.
func save(stdout, stderr *stream) *Cut {
	stdout.open()
	f := stdout.file
	if stderr.file != nil {
		f.absorb(stderr.file)
	} else {
		f.write(stderr.raw.head)
		f.write(stderr.raw.tail)
	}
	cut := &Cut{Bytes: stdout.raw.bytes + stderr.raw.bytes, Saved: f.size, Err: f.err}
	if f.File != nil {
		cut.File, cut.Err = f.Name(), cmp.Or(f.err, f.Close())
	}
	return cut
}
