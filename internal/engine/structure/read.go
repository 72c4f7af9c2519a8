package structure

import (
	"bytes"
	"io"
)

// shebangBytes is how much of a #! line is looked at.
const shebangBytes = 200

// ReadSource reads a file into buf if it may have a structure: all of it, or one byte more than MaxSize.
// Of any other file it reads little or nothing.
func ReadSource(buf *bytes.Buffer, path string, r io.Reader) error {
	buf.Reset()
	if !MayKnow(path) {
		return nil
	}
	if ByName(path) == nil {
		if _, err := buf.ReadFrom(io.LimitReader(r, shebangBytes)); err != nil || byInterpreter(buf.Bytes()) == nil {
			return err
		}
	}
	_, err := buf.ReadFrom(io.LimitReader(r, int64(MaxSize+1-buf.Len())))
	return err
}
