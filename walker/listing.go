package walker

import (
	"math/bits"
	"sync"
	"unsafe"
)

// A listing is a folder's entries. Each worker reads into one of its own, and packs what
// must outlast that into a reused one, so a walk allocates nothing for a file.
type listing struct {
	names  []byte // each is followed by a NUL, ready for a system call; other bytes may lie between
	items  []item
	stamps []Stamp
	dots   int        // how many names start with a dot
	home   *sync.Pool // of a packed listing
}

type item struct {
	inode  uint64
	offset uint32
	spared int32 // 0, or the place in stamps, from 1, of the state in which it needs no visit; negated, of a vouched state
	length uint16
	kind   Kind

	linked, ignored, hidden, enter bool
	trackedOnly                    bool // an ignored folder that is entered for what git tracks in it
}

func (l *listing) reset() {
	l.names, l.items, l.stamps, l.dots = l.names[:0], l.items[:0], l.stamps[:0], 0
}

// roomFor makes room in s for n more, in few, long strides: fresh memory costs page faults that a short
// walk never earns back. Unlike slices.Grow, it leaves the new pages untouched.
func roomFor[T any](s []T, n int) []T {
	if cap(s)-len(s) >= n {
		return s
	}
	return append(make([]T, 0, max(2*(len(s)+n), 1024)), s...)
}

// packed[n] holds listings with room for 1<<n entries. They never grow, and so leave no garbage.
var packed [32]sync.Pool

// pack returns a copy of l that holds no names but its items'.
func (l *listing) pack() *listing {
	const usualName = 16
	size := 0
	for i := range l.items {
		size += int(l.items[i].length) + 1
	}
	class := bits.Len(uint(max(len(l.items), size/usualName, 7)))
	p, ok := packed[class].Get().(*listing)
	if !ok {
		p = &listing{names: make([]byte, 0, usualName<<class), items: make([]item, 0, 1<<class), home: &packed[class]}
	}
	p.items = append(p.items, l.items...)
	items, names := p.items, p.names
	for i := range items {
		it := &items[i]
		name := l.names[it.offset:][:int(it.length)+1]
		it.offset, names = uint32(len(names)), append(names, name...)
	}
	p.names, p.stamps = names, append(p.stamps, l.stamps...)
	return p
}

func (l *listing) release() {
	if l.home != nil {
		l.reset()
		l.home.Put(l)
	}
}

func (l *listing) add(name []byte, kind Kind, inode uint64) {
	const stride = 32 // one move of a fixed size, which also takes what lies behind the name, spares a call and a guess at its length
	at, end := len(l.names), len(l.names)+len(name)
	if len(name) < stride && cap(name) >= stride && cap(l.names)-at >= stride {
		*(*[stride]byte)(l.names[at : at+stride]) = [stride]byte(name[:stride])
		l.names = l.names[:end+1]
		l.names[end] = 0
	} else {
		l.names = append(append(l.names, name...), 0)
	}
	l.place(at, len(name), kind, inode)
}

// place adds the entry whose name is in names already.
func (l *listing) place(offset, length int, kind Kind, inode uint64) {
	l.items = append(l.items, item{})
	it := &l.items[len(l.items)-1] // filled in place: copying a struct that was just written field by field stalls the processor
	it.inode, it.offset, it.length, it.kind = inode, uint32(offset), uint16(length), kind
	if l.names[offset] == '.' {
		l.dots++
	}
}

func (l *listing) name(it *item) string { return unsafe.String(&l.names[it.offset], it.length) }

func (l *listing) find(name string) *item {
	if name[0] == '.' && l.dots == 0 {
		return nil
	}
	for i := range l.items {
		if it := &l.items[i]; int(it.length) == len(name) && l.name(it) == name {
			return it
		}
	}
	return nil
}

func (l *listing) holds(name string) bool { return l.find(name) != nil }
