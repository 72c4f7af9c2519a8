// Package index rules files out of a search, and only files that are proven unchanged.
//
// An index holds a tree's listings, the stamp of each folder and file, and which
// files hold each key (keys.go). It guides the ordinary walk, so rules, order and guards
// hold as ever, and matches come from the live files. A folder or file is known by its
// stamp and never by its path, so an index that is old or of another tree is only useless.
package index

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"adze/walker"
)

// An index file is made of blocks. A block is its bytes and their CRC-32, which starts from a
// seed and the block's place, so that one of another file or place fails too. Numbers are little-endian.
//
//	segments  the postings of up to 8,192 files each; see segment.go
//	listings  a block for each folder, in the order of a walk; see listing.go
//	folders   a block of folderRow, by device and inode; a folder's number is its place here
//	runs      a block of run, which lead from a file's number to its folder
//	head      a block: head, a segmentRow for each segment, and the tree's path
//	foot      foot, without a checksum
const (
	magic   = "adzeidx\n"
	version = 2
	sumSize = 4
)

var le = binary.LittleEndian

// errDamaged stands for every way in which a file is not a whole index of this version.
var errDamaged = errors.New("the index is damaged, or of another version")

// An extent is the place of a block, with its checksum.
type extent struct {
	Offset uint64
	Length uint32
}

type foot struct {
	Head    extent
	Seed    uint32 // of all blocks outside segments; random, so it also names this very file
	Version uint32
	Magic   [len(magic)]byte
}

type head struct {
	Built         int64 // nanoseconds since 1970
	Files, Bytes  int64 // that are indexed
	Folders, Runs extent
	Segments      uint32
}

// A segmentRow's files are numbered from the sum of the spans before it.
type segmentRow struct {
	Offset uint64
	Length uint32
	Seed   uint32 // its own, so that a refresh can copy the segment as it is
	Files  uint32
}

// span is Files in whole words of a bitset.
func (s segmentRow) span() int { return (int(s.Files) + 63) &^ 63 }

// none is the number of no folder or file.
const none = ^uint32(0)

// Traits say what a folder holds that a search may want whatever its pattern.
type traits uint32

const (
	holdsUnknown traits = 1 << iota // a file or folder that is not indexed
	holdsBinary
	holdsLink
)

type folderRow struct {
	device, inode uint64
	listing       extent
	parent        uint32
	traits        traits
}

const folderRowSize = 36

// A folderTable is read in place: a search looks at few of its rows.
type folderTable []byte

func (t folderTable) len() int { return len(t) / folderRowSize }

func (t folderTable) at(n uint32) folderRow {
	b := t[int(n)*folderRowSize:][:folderRowSize]
	return folderRow{le.Uint64(b), le.Uint64(b[8:]), extent{le.Uint64(b[16:]), le.Uint32(b[24:])}, le.Uint32(b[28:]), traits(le.Uint32(b[32:]))}
}

func (t folderTable) add(r folderRow) folderTable {
	t = le.AppendUint64(le.AppendUint64(le.AppendUint64(t, r.device), r.inode), r.listing.Offset)
	return le.AppendUint32(le.AppendUint32(le.AppendUint32(t, r.listing.Length), r.parent), uint32(r.traits))
}

// find returns the number of the folder with this device and inode, or none.
func (t folderTable) find(s walker.Stamp) uint32 {
	for lo, hi := uint32(0), uint32(t.len()); lo < hi; {
		mid := lo + (hi-lo)/2
		switch r := t.at(mid); {
		case r.device == s.Device && r.inode == s.Inode:
			return mid
		case r.device < s.Device || r.device == s.Device && r.inode < s.Inode:
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return none
}

// A run is files with consecutive numbers in one folder. A file in no run has since changed or gone.
type run struct{ first, count, folder uint32 }

const runSize = 12

func runAt(b []byte) run { return run{le.Uint32(b), le.Uint32(b[4:]), le.Uint32(b[8:])} }

func appendRun(b []byte, r run) []byte {
	return le.AppendUint32(le.AppendUint32(le.AppendUint32(b, r.first), r.count), r.folder)
}

// appendRecord appends one of the structs above that have exported fields.
func appendRecord[T foot | head | segmentRow](b []byte, record T) []byte {
	b, _ = binary.Append(b, le, record) // it fails only for a type of no fixed size
	return b
}

func checksum(data []byte, seed uint32, offset uint64) uint32 {
	return crc32.Update(seed^uint32(offset), crc32.IEEETable, data)
}

// seal makes a block of b[from:], which will lie at offset.
func seal(b []byte, from int, seed uint32, offset uint64) []byte {
	return le.AppendUint32(b, checksum(b[from:], seed, offset))
}

// unseal returns the bytes of a block that lay at offset.
func unseal(block []byte, seed uint32, offset uint64) ([]byte, error) {
	n := len(block) - sumSize
	if n < 0 || checksum(block[:n], seed, offset) != le.Uint32(block[n:]) {
		return nil, errDamaged
	}
	return block[:n], nil
}
