package media

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"strconv"
)

// maxUnpackedBytes bounds the work on all the object streams of one PDF.
const maxUnpackedBytes = 64 << 20

// pageCount returns the count of the largest page tree, or 0 if it finds none.
func pageCount(data []byte) int {
	most, room := 0, maxUnpackedBytes
	for object := range bytes.SplitSeq(data, []byte("endobj")) {
		dictionary, stream, _ := bytes.Cut(object, []byte("stream"))
		if !bytes.Contains(dictionary, []byte("/ObjStm")) {
			most = max(most, treeCount(object))
			continue
		}
		unpacked := inflate(bytes.TrimLeft(stream, "\r\n"), room)
		room -= len(unpacked)
		most = max(most, packedCount(unpacked, numberAfter(dictionary, "/First")))
	}
	return most
}

// treeCount returns the pages below an object that is a node of the page tree, and 0 for any other.
func treeCount(object []byte) int {
	if !bytes.Contains(object, []byte("/Kids")) {
		return 0
	}
	return numberAfter(object, "/Count")
}

// packedCount is pageCount for an object stream, in which TeX and most newer writers keep the page tree.
// The stream starts with the number and the offset of each object, and the offsets count from first.
func packedCount(stream []byte, first int) int {
	if first < 0 || first > len(stream) {
		return 0
	}
	objects := stream[first:]
	most, start, isOffset := 0, 0, false
	for field := range bytes.FieldsSeq(stream[:first]) {
		if end, err := strconv.Atoi(string(field)); isOffset && err == nil && end >= start && end <= len(objects) {
			most, start = max(most, treeCount(objects[start:end])), end
		}
		isOffset = !isOffset
	}
	return max(most, treeCount(objects[start:]))
}

// numberAfter returns the number that follows a key, or 0.
func numberAfter(object []byte, key string) (n int) {
	_, after, _ := bytes.Cut(object, []byte(key))
	_, _ = fmt.Sscanf(string(bytes.TrimSpace(after[:min(len(after), 16)])), "%d", &n)
	return n
}

// inflate returns as much of a compressed stream as can be read, up to limit bytes.
func inflate(stream []byte, limit int) []byte {
	r, err := zlib.NewReader(bytes.NewReader(stream))
	if err != nil {
		return nil
	}
	unpacked, _ := io.ReadAll(io.LimitReader(r, int64(limit)))
	return unpacked
}
