package index

import (
	"bytes"

	"adze/walker"
)

// A listing's block holds the folder's stamp, the number of its entries, a row for
// each in the order of their names, and the names:
//
//	stamp  device, inode, size, mtime and ctime, 8 bytes each
//	row    a stamp, the number of the file or folder (4), where the name ends (4), kind (1), binary (1)
//
// An entry that is not indexed has the number none. Only an indexed file has more of a stamp than its inode.
const (
	stampSize   = 40
	listingHead = stampSize + 4
	rowSize     = stampSize + 10
)

type listing struct {
	stamp       walker.Stamp // without its times if they were too fresh to prove anything
	rows, names []byte
}

// A row is an entry of a listing, read in place.
type row []byte

func (r row) stamp() walker.Stamp { return stampAt(r) }
func (r row) inode() uint64       { return le.Uint64(r[8:]) }
func (r row) number() uint32      { return le.Uint32(r[stampSize:]) }
func (r row) nameEnd() uint32     { return le.Uint32(r[stampSize+4:]) }
func (r row) kind() walker.Kind   { return walker.Kind(r[stampSize+8]) }
func (r row) binary() bool        { return r[stampSize+9] != 0 }

func (r row) indexed(kind walker.Kind) bool { return r.kind() == kind && r.number() != none }

func stampAt(b []byte) walker.Stamp {
	return walker.Stamp{
		Device: le.Uint64(b), Inode: le.Uint64(b[8:]),
		Size: int64(le.Uint64(b[16:])), Modified: int64(le.Uint64(b[24:])), Changed: int64(le.Uint64(b[32:])),
	}
}

func appendStamp(b []byte, s walker.Stamp) []byte {
	for _, n := range [...]uint64{s.Device, s.Inode, uint64(s.Size), uint64(s.Modified), uint64(s.Changed)} {
		b = le.AppendUint64(b, n)
	}
	return b
}

func (l *listing) len() int     { return len(l.rows) / rowSize }
func (l *listing) at(i int) row { return l.rows[i*rowSize:][:rowSize] }

func (l *listing) name(i int) []byte {
	var start uint32
	if i > 0 {
		start = l.at(i - 1).nameEnd()
	}
	return l.names[start:l.at(i).nameEnd()]
}

// seek moves *i forward to name, and returns its row if there is one.
func (l *listing) seek(i *int, name string) row {
	for *i < l.len() && string(l.name(*i)) < name {
		*i++
	}
	if *i < l.len() && string(l.name(*i)) == name {
		return l.at(*i)
	}
	return nil
}

// parseListing checks what the accessors rely on, and that no name could lead a walk out of its folder.
func parseListing(b []byte) (listing, error) {
	if len(b) < listingHead {
		return listing{}, errDamaged
	}
	rest, size := b[listingHead:], uint64(le.Uint32(b[stampSize:]))*rowSize
	if size > uint64(len(rest)) {
		return listing{}, errDamaged
	}
	l := listing{stampAt(b), rest[:size], rest[size:]}
	var start uint32
	for i := range l.len() {
		r := l.at(i)
		end := r.nameEnd()
		if end <= start || int(end) > len(l.names) || end-start > maxName || r.kind() > walker.Special {
			return listing{}, errDamaged
		}
		if name := l.names[start:end]; string(name) == "." || string(name) == ".." {
			return listing{}, errDamaged
		}
		start = end
	}
	if bytes.IndexByte(l.names, '/') >= 0 || bytes.IndexByte(l.names, 0) >= 0 {
		return listing{}, errDamaged
	}
	return l, nil
}

const maxName = 4096

func appendListing(b []byte, f *folder) []byte {
	b = le.AppendUint32(appendStamp(b, f.stamp), uint32(len(f.entries)))
	end := 0
	for i := range f.entries {
		e := &f.entries[i]
		end += len(e.name)
		b = le.AppendUint32(le.AppendUint32(appendStamp(b, e.stamp), e.number), uint32(end))
		b = append(b, byte(e.kind), 0)
		if e.binary {
			b[len(b)-1] = 1
		}
	}
	for i := range f.entries {
		b = append(b, f.entries[i].name...)
	}
	return b
}
