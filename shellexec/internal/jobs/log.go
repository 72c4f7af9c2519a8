//go:build linux || darwin

package jobs

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"adze/shellexec/internal/wire"
)

// logLimits are the size at which a log drops its middle, and how much it then keeps at each end.
type logLimits struct{ size, head, tail int64 }

// A log is the file of a job's output. When it is full, a new file takes its
// name: the head of the old, a line that counts what was dropped, and its tail.
// Bytes in a file never change, so a reader that holds one needs no lock.
//
// A position counts bytes of output, dropped or not; an offset is within the file.
type log struct {
	file   *os.File
	path   string
	limits logLimits
	err    error // why the log stopped growing

	size, end int64 // the file's length, and the position after its last byte
	resume    int64 // the position at which output resumes after the gap; 0 without one
}

func newLog(file *os.File, path string) *log {
	return &log{file: file, path: path, limits: logLimits{size: 128 << 20, head: 1 << 20, tail: 8 << 20}}
}

// append never fails, since a full disk must not stop the job.
func (l *log) append(b []byte) {
	if l.err == nil && l.size+int64(len(b)) > l.limits.size {
		l.err = l.dropMiddle()
	}
	if l.err == nil {
		n, err := l.file.WriteAt(b, l.size)
		l.size, l.end, l.err = l.size+int64(n), l.end+int64(n), err
	}
}

// wouldDrop reports whether appending n bytes would drop output from position on.
func (l *log) wouldDrop(position, n int64) bool {
	return l.err == nil && l.size+n > l.limits.size && position < l.end-l.limits.tail
}

func (l *log) dropMiddle() error {
	next, err := os.CreateTemp(filepath.Dir(l.path), "job-*.tmp")
	if err != nil {
		return err
	}
	resume := l.end - l.limits.tail
	_, err = io.Copy(next, io.NewSectionReader(l.file, 0, l.limits.head))
	if err == nil {
		_, err = fmt.Fprintf(next, "\n[... %d bytes dropped to keep this file small ...]\n", resume-l.limits.head)
	}
	if err == nil {
		_, err = io.Copy(next, io.NewSectionReader(l.file, l.size-l.limits.tail, l.limits.tail))
	}
	if err == nil {
		err = os.Rename(next.Name(), l.path)
	}
	if err != nil {
		next.Close()
		_ = os.Remove(next.Name())
		return err
	}
	l.file.Close()
	l.file, l.resume = next, resume
	l.size, err = next.Seek(0, io.SeekCurrent)
	return err
}

// maxSpan keeps a reader reporting its progress often.
const maxSpan = 1 << 20

// span returns the next part of the file for a reader at position, and its position after that.
func (l *log) span(position int64) (span wire.Span, next int64) {
	offsetOf := func(position int64) int64 { return l.size - (l.end - position) }
	switch {
	case position >= l.resume:
		span = wire.Span{Offset: offsetOf(position), Length: min(l.end-position, maxSpan)}
	case position < l.limits.head:
		span = wire.Span{Offset: position, Length: l.limits.head - position}
	default: // the line that stands for the gap
		return wire.Span{Offset: l.limits.head, Length: offsetOf(l.resume) - l.limits.head}, l.resume
	}
	return span, position + span.Length
}

// last returns up to n bytes from the end.
func (l *log) last(n int64) []byte {
	b := make([]byte, min(n, l.size))
	read, _ := l.file.ReadAt(b, l.size-int64(len(b)))
	return b[:read]
}

func (l *log) close() {
	l.file.Close()
	l.err = os.ErrClosed
}
