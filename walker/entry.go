package walker

import (
	"io/fs"
	"os"
	"strings"
	"time"

	"adze/internal/base/fault"
)

// A Kind is the sort of file that an entry is.
type Kind uint8

// The kinds. A link that was followed has its target's.
const (
	Regular Kind = iota
	Folder
	Link
	Special // a FIFO, a socket or a device
)

func kindOf(mode fs.FileMode) Kind {
	switch {
	case mode.IsRegular():
		return Regular
	case mode.IsDir():
		return Folder
	case mode&fs.ModeSymlink != 0:
		return Link
	}
	return Special
}

// An Entry is a file that a walk has met, or trouble that it had. Its strings are
// valid only during the visit.
type Entry struct {
	Name    string // within its folder; of an operand, the whole path
	Kind    Kind
	Depth   int
	Ignored bool
	Hidden  bool  // under Options.MarkHidden, only Options.Hidden would have selected it
	Err     error // the entry could not be read; a *RuleError leaves the walk complete

	in     *folder // nil for an operand
	given  string  // an operand's Path
	item   *item   // in the listing of in; may be nil
	linked bool
	walk   *walk
}

// A RuleError is a fault in an ignore file. The other rules still hold.
type RuleError struct{ Err error }

func (e *RuleError) Error() string { return e.Err.Error() }

// Stdin is the operand that stands for standard input. It is visited as a Special entry, and not opened.
const Stdin = "-"

// Dir returns the entry's folder as the user would write it: empty, or with a slash at the end.
func (e *Entry) Dir() string {
	if e.in == nil {
		return ""
	}
	return e.in.shown
}

// DirFromOperand returns the entry's folder as Options.Narrow is given it.
func (e *Entry) DirFromOperand() string {
	if e.in == nil {
		return ""
	}
	return e.in.abs[e.in.top:]
}

// Path returns Dir and Name together, in a string that may be kept.
func (e *Entry) Path() string {
	if e.Dir() == "" {
		return strings.Clone(e.Name)
	}
	return e.Dir() + e.Name
}

// Info is what is known of a file without reading it.
type Info struct {
	Kind                        Kind
	Size                        int64
	Modified, Accessed, Changed int64 // nanoseconds since 1970
	Device, Inode               uint64
}

// Linked reports whether the entry is a link, and Kind is its target's.
func (e *Entry) Linked() bool { return e.linked }

// direct reports whether the entry is reached from its folder's handle, and not through the workspace.
func (e *Entry) direct() bool { return e.in != nil && !e.linked && !e.in.unopened }

// Source returns a path by which the workspace finds the entry. Beside Err it is empty, but for an operand that cannot be looked at.
func (e *Entry) Source() string {
	if e.in == nil {
		return e.given
	}
	return e.in.real + e.Name
}

// Stat describes the entry, or the target of a link that was followed.
func (e *Entry) Stat() (Info, error) {
	if e.direct() {
		info, err := e.in.handle.stat(e.Name)
		return info, e.worded(err)
	}
	info, err := e.walk.ws.Stat(e.Source())
	if err != nil {
		return Info{}, e.respelled(err)
	}
	return infoOf(info), nil
}

// Modified returns Stat's time of modification, or 0.
func (e *Entry) Modified() int64 {
	if e.item != nil && e.item.spared < 0 {
		return e.in.vouchedFor(e.item).Modified
	}
	info, _ := e.Stat()
	return info.Modified
}

// Created returns when the file was made, or the zero time where the file system does not say.
func (e *Entry) Created() time.Time {
	p, err := e.walk.ws.ResolveInput(e.Source())
	if err != nil {
		return time.Time{}
	}
	return created(p.Real)
}

// Open opens the entry into f. Only an operand that is Special is waited for.
func (e *Entry) Open(f *File) error {
	if e.direct() {
		return e.worded(e.in.handle.open(e.Name, f))
	}
	opened, err := e.walk.ws.OpenInput(e.Source(), e.Kind == Special)
	*f = File{os: opened}
	return e.respelled(err)
}

// respelled puts the entry's path as the user would write it into an error that starts with its Source.
func (e *Entry) respelled(err error) error {
	if err == nil || e.in == nil {
		return err
	}
	if reason, ok := strings.CutPrefix(err.Error(), e.Source()+": "); ok {
		return fault.New(fault.CodeOf(err), "%s: %s", e.Path(), reason)
	}
	return err
}

func (e *Entry) worded(err error) error {
	if err == nil {
		return nil
	}
	return fault.Path(e.Path(), err)
}

// A File is an open entry. It is a value that a visitor reuses, so that opening allocates nothing.
type File struct {
	os *os.File
	raw
}

// Read is io.Reader's. It returns io.EOF with the last bytes where it can tell that they are the last.
func (f *File) Read(p []byte) (int, error) {
	if f.os != nil {
		return f.os.Read(p)
	}
	return f.read(p)
}

// Stat describes the open file.
func (f *File) Stat() (Info, error) {
	if f.os == nil {
		return f.stat()
	}
	info, err := f.os.Stat()
	if err != nil {
		return Info{}, err
	}
	return infoOf(info), nil
}

// Mappable returns the descriptor and size of a regular file.
func (f *File) Mappable() (fd uintptr, size int64, ok bool) {
	info, err := f.Stat()
	if err != nil || info.Kind != Regular {
		return 0, 0, false
	}
	if f.os != nil {
		return f.os.Fd(), info.Size, true
	}
	return uintptr(f.fd), info.Size, true
}

// Close closes the file.
func (f *File) Close() {
	if f.os != nil {
		f.os.Close()
		return
	}
	f.close()
}
