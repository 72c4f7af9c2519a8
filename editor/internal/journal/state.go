package journal

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"adze/editor/internal/slab"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// MaxSize is the size of the largest file that can be changed.
const MaxSize = 1 << 30

// A Kind is what stands at a path.
type Kind string

// The kinds.
const (
	Absent  Kind = ""
	Regular Kind = "file"
	Link    Kind = "link"
	Folder  Kind = "folder"
)

// A State is all that is kept of a file.
type State struct {
	Kind Kind        `json:"kind,omitempty"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Owner is nil for a new file, whose Mode the umask then narrows.
	Owner *Owner `json:"owner,omitempty"`
	Attrs []Attr `json:"attrs,omitempty"`
	Data  []byte `json:"-"` // the content, or a link's target
}

// An Owner is a user and a group.
type Owner struct {
	User  int `json:"uid"`
	Group int `json:"gid"`
}

// An Attr is an extended attribute, such as an access control list.
type Attr struct {
	Name  string `json:"name"`
	Value []byte `json:"value"`
}

// Exists reports whether s is a file or a link.
func (s State) Exists() bool { return s.Kind == Regular || s.Kind == Link }

// SameData reports whether two states hold the same, whatever their modes.
func (s State) SameData(t State) bool {
	return !s.Exists() && !t.Exists() || s.Kind == t.Kind && bytes.Equal(s.Data, t.Data)
}

// A File is a path, what stood there when it was read, and what is to stand there.
type File struct {
	Path          workspace.Path
	Before, After State
	From          *File // the file that is moved here, if any

	info      fs.FileInfo // of Before
	inPlace   bool        // it must keep its inode, so it is overwritten and not replaced
	linked    bool        // it was staged as another name of From
	recent    bool        // it had just been written when it was read, so another write might not move its time
	staged    fs.FileInfo // of its temporary file
	placed    bool        // that file has taken its name
	displaced bool        // and the old one has the temporary name
	rescued   bool        // another program's version of it is kept for redo
	base      string      // the deepest folder above it that exists
}

// Changed reports whether there is anything to write.
func (f *File) Changed() bool {
	return !f.Before.SameData(f.After) || f.After.Kind == Regular && f.Before.Mode != f.After.Mode
}

// Inode names the file behind a path that has other hard links. It is zero for any other path.
func (f *File) Inode() (id [2]uint64) {
	if f.Before.Kind == Regular {
		id = sharedInode(f.info)
	}
	return id
}

// HasOtherNames reports whether a file has other hard links.
func HasOtherNames(info fs.FileInfo) bool {
	return info.Mode().IsRegular() && sharedInode(info) != [2]uint64{}
}

// movesLinks reports whether f is a moved file with hard links, which must stay the same file.
func (f *File) movesLinks() bool {
	return f.From != nil && f.From.Inode() != [2]uint64{} && f.After.Kind == Regular
}

// movedInPlace reports whether such a file changes too, and so has to be overwritten.
func (f *File) movedInPlace() bool {
	return f.movesLinks() && (f.After.Mode != f.From.Before.Mode || !f.After.SameData(f.From.Before))
}

// Parted reports whether a committed file had to be copied to its new name, so that its other hard links lack its change.
func (f *File) Parted() bool { return f.movedInPlace() && !f.linked }

// A Tree reads files for one change. It is safe for concurrent use.
type Tree struct {
	ws    *workspace.Workspace
	bases sync.Map // folder -> base
	room  slab.Pool
}

// NewTree returns a Tree over the files of ws.
func NewTree(ws *workspace.Workspace) *Tree { return &Tree{ws: ws} }

// base returns dir if it is a folder reached through no link, and else the deepest such folder above it.
func (t *Tree) base(dir string) string {
	if known, ok := t.bases.Load(dir); ok {
		return known.(string)
	}
	base := dir
	if parent := filepath.Dir(dir); parent != dir && dir != t.ws.Dir() {
		base = t.base(parent)
		if base == parent {
			if info, err := os.Lstat(dir); err == nil && info.IsDir() {
				base = dir
			}
		}
	}
	t.bases.Store(dir, base)
	return base
}

// Read returns what stands at p.Real, following no link, with nothing yet to change.
func (t *Tree) Read(p workspace.Path) (*File, error) {
	f := &File{Path: p, base: t.base(filepath.Dir(p.Real))}
	if f.base != filepath.Dir(p.Real) {
		return f, nil
	}
	var err error
	switch f.info, err = os.Lstat(p.Real); {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, fault.Path(p.Given, err)
	case f.info.IsDir():
		f.Before.Kind = Folder
	case f.info.Mode()&fs.ModeSymlink != 0:
		err = f.readLink()
	case !f.info.Mode().IsRegular():
		err = workspace.Regular(p.Given, f.info.Mode())
	default:
		err = t.readRegular(f)
	}
	f.After = f.Before
	return f, err
}

func (f *File) readLink() error {
	target, err := os.Readlink(f.Path.Real)
	if err != nil {
		return fault.Path(f.Path.Given, err)
	}
	f.Before = State{Kind: Link, Owner: ownerOf(f.info), Data: []byte(target)}
	return nil
}

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

func (t *Tree) readRegular(f *File) error {
	if f.info.Size() > MaxSize {
		return TooLarge(f.Path.Given)
	}
	file, err := t.ws.Open(f.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	f.recent = withinATick(f.info.ModTime())
	// If what was opened is not what was described, the check before writing finds that out.
	data := t.room.Make(int(f.info.Size()))[:f.info.Size()]
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return fault.Path(f.Path.Given, err)
	}
	f.Before = State{Regular, f.info.Mode() & modeBits, ownerOf(f.info), attrsOf(file), data[:n]}
	f.inPlace = f.Inode() != [2]uint64{}
	return nil
}

// withinATick reports whether a write now could leave a file's time at modified.
func withinATick(modified time.Time) bool {
	if modified.Nanosecond() == 0 { // the file system may count in steps of two seconds
		return time.Since(modified).Abs() < 3*time.Second
	}
	return time.Since(modified).Abs() < 20*time.Millisecond
}

// TooLarge refuses a file that is, or would be, over MaxSize.
func TooLarge(name string) error {
	return fault.New(fault.TooLarge, "%s: over the limit of 1 GiB for a file that is changed; use a streaming tool such as sed", name)
}

// absent reports whether err says that there is nothing at a path.
func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }
