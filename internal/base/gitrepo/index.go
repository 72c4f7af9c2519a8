package gitrepo

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
)

// Git's index file, as gitformat-index(5) describes it. Numbers are big-endian.
//
//	header      "DIRC", the version (2, 3 or 4) and the number of entries, 4 bytes each
//	entries     40 bytes of stat data, an object's name, 2 bytes of flags, 2 more if those say so, and a path
//	extensions  each a signature, a length of 4 bytes, and that many bytes
//	checksum    as long as an object's name
//
// Before version 4, a path is whole, and 1 to 8 NULs pad the entry to a multiple of 8 bytes. In version 4,
// it is the number of bytes to take off the end of the path before it, what to put there, and one NUL.
const (
	headerSize    = 12
	statSize      = 40
	flagsSize     = 2
	extendedFlag  = 0x40 // in the first byte of the flags
	extensionHead = 8

	maxEntry     = 32 << 10 // bytes; more than any system allows a path
	maxPathBytes = 1 << 30  // of all paths together
)

var errDamaged = errors.New("it is damaged")

// readIndex returns the paths of an index file, and its "link" extension if it is split.
func readIndex(path string, hashSize int) (paths pathList, link []byte, err error) {
	f, size, err := open(path)
	if err != nil {
		return pathList{}, nil, err
	}
	defer f.Close()
	return parseIndex(f, size, hashSize)
}

// parseIndex passes the file through a small buffer, because most of it is not wanted, and fresh memory is slow to touch.
func parseIndex(file io.Reader, size int64, hashSize int) (paths pathList, link []byte, err error) {
	in := bufio.NewReaderSize(io.LimitReader(file, size-int64(hashSize)), 4*maxEntry)
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); err != nil || string(header[:4]) != "DIRC" {
		return pathList{}, nil, errDamaged
	}
	p := entryParser{version: binary.BigEndian.Uint32(header[4:]), fixedSize: statSize + hashSize + flagsSize}
	if p.version < 2 || p.version > 4 {
		return pathList{}, nil, fmt.Errorf("its version is %d, and only 2 to 4 are known", p.version)
	}
	count := int64(binary.BigEndian.Uint32(header[8:]))
	pathBytes := size - count*int64(p.fixedSize)
	if pathBytes < 0 || pathBytes > maxPathBytes {
		return pathList{}, nil, errDamaged
	}
	p.text.Grow(int(pathBytes))
	p.spans = make([]span, 0, count)
	for range count {
		window, _ := in.Peek(maxEntry) // at the end of the file it is shorter
		length := p.parse(window)
		if length == 0 || p.text.Len() > maxPathBytes {
			return pathList{}, nil, errDamaged
		}
		_, _ = in.Discard(length) // these bytes are in the buffer
	}
	link, err = findExtension(in, "link")
	return pathList{p.text.String(), p.spans}, link, err
}

// An entryParser gathers the paths of an index's entries.
type entryParser struct {
	version   uint32
	fixedSize int
	text      strings.Builder
	spans     []span
	previous  string
}

// parse adds the entry at the start of b, and returns its length, or 0 if it is damaged.
func (p *entryParser) parse(b []byte) int {
	at := p.fixedSize
	if len(b) < at+flagsSize {
		return 0
	}
	if b[at-flagsSize]&extendedFlag != 0 {
		at += flagsSize
	}
	prefix := ""
	if p.version == 4 {
		dropped, length := offsetVarint(b[at:])
		if length == 0 || dropped > len(p.previous) {
			return 0
		}
		prefix, at = p.previous[:len(p.previous)-dropped], at+length
	}
	nameSize := bytes.IndexByte(b[at:], 0)
	if nameSize < 0 || len(prefix)+nameSize > maxEntry {
		return 0
	}
	start := p.text.Len()
	p.text.WriteString(prefix)
	p.text.Write(b[at:][:nameSize])
	p.previous = p.text.String()[start:]
	p.spans = append(p.spans, span{uint32(start), uint32(p.text.Len())})
	if p.version == 4 {
		return at + nameSize + 1
	}
	return (at + nameSize + 8) &^ 7
}

// offsetVarint reads git's number of variable length, which is not that of encoding/binary. length is 0 for a bad one.
func offsetVarint(b []byte) (value, length int) {
	const longest = 4
	for i, c := range b[:min(len(b), longest)] {
		value |= int(c & 0x7F)
		if c < 0x80 {
			return value, i + 1
		}
		value = (value + 1) << 7
	}
	return 0, 0
}

// findExtension returns the bytes of the extension with this signature, or nil.
func findExtension(in *bufio.Reader, signature string) ([]byte, error) {
	for {
		var head [extensionHead]byte
		_, err := io.ReadFull(in, head[:])
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		size := int64(binary.BigEndian.Uint32(head[4:]))
		if err == nil && string(head[:4]) == signature {
			return io.ReadAll(io.LimitReader(in, size))
		}
		if err == nil {
			_, err = io.CopyN(io.Discard, in, size)
		}
		if err != nil {
			return nil, errDamaged
		}
	}
}

// parseBitmap returns the first count bits of an EWAH bitmap: its length in bits and in words, 4 bytes each, and words of 8 bytes.
// A marker word holds a bit (1 bit), how many words are filled with it (32), and how many literal words follow (31).
func parseBitmap(b []byte, count int) []bool {
	bits := make([]bool, count)
	if len(b) < 8 {
		return bits
	}
	words := b[8:min(int64(len(b)), 8+8*int64(binary.BigEndian.Uint32(b[4:])))]
	at := 0
	put := func(word uint64) {
		for i := 0; i < 64 && at < count; i, at = i+1, at+1 {
			bits[at] = word>>i&1 != 0
		}
	}
	for literals := uint64(0); len(words) >= 8; words = words[8:] {
		word := binary.BigEndian.Uint64(words)
		if literals > 0 {
			put(word)
			literals--
			continue
		}
		for filled := uint32(word >> 1); filled > 0 && at < count; filled-- {
			put(-(word & 1))
		}
		literals = word >> 33
	}
	return bits
}
