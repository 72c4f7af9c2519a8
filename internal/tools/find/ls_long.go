package find

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// Details are what a long listing adds to an entry. The size and the time of a link are its target's.
type Details struct {
	Size     *int64    `json:"size,omitempty"` // of a regular file
	Modified time.Time `json:"modified,omitzero"`
	Target   string    `json:"target,omitempty"` // as the link spells it
}

// detailsOf leaves out what cannot be learned, as of a link that leads nowhere or out of the root.
func detailsOf(env *tool.Env, name string, isLink bool) (d Details) {
	if info, err := env.Workspace.Stat(name); err == nil {
		d.Modified = info.ModTime()
		if info.Mode().IsRegular() {
			d.Size = new(info.Size())
		}
	}
	if !isLink {
		return d
	}
	if p, err := env.Workspace.ResolveLink(name); err == nil {
		d.Target, _ = os.Readlink(p.Real)
	}
	return d
}

// lsFile returns the listing of a path that is there and is no folder, or else nil.
func lsFile(env *tool.Env, req LsRequest) *LsResult {
	if req.Path == "" {
		return nil
	}
	p, err := env.Workspace.ResolveLink(req.Path)
	if err != nil {
		return nil
	}
	own, err := os.Lstat(p.Real)
	if err != nil {
		return nil
	}
	entry := Entry{Path: filepath.Base(p.Abs), Type: TypeOther, Link: own.Mode()&fs.ModeSymlink != 0}
	switch info, err := env.Workspace.Stat(req.Path); {
	case fault.CodeOf(err) == fault.NotFound: // a broken link
	case err != nil || info.IsDir():
		return nil
	case info.Mode().IsRegular():
		entry.Type = TypeFile
	}
	if req.Long {
		entry.Details = detailsOf(env, req.Path, entry.Link)
	}
	return &LsResult{Path: req.Path, Dir: filepath.ToSlash(filepath.Dir(p.Abs)), IsFile: true, Long: req.Long, MaxDepth: 1, Entries: []Entry{entry}, limit: 1}
}

// Columns returns the size and the time as text. A rounded size is for people.
func (d Details) Columns(rounded bool) (size, modified string) {
	size, modified = "-", "-"
	switch {
	case d.Size == nil:
	case rounded:
		size = tool.ByteSize(*d.Size)
	default:
		size = strconv.FormatInt(*d.Size, 10)
	}
	if !d.Modified.IsZero() {
		modified = d.Modified.Format("2006-01-02 15:04")
	}
	return size, modified
}

// Arrow returns what follows the name of a link.
func (d Details) Arrow() string {
	if d.Target == "" {
		return ""
	}
	return " -> " + tool.OneLine(d.Target)
}
