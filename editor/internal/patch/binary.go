package patch

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"
)

// A Binary is git's patch for a file that is not text: "literal SIZE" or "delta
// SIZE", lines of deflated data in base 85, and an empty line. Its reverse follows.
type Binary struct {
	delta    bool
	size     int64
	deflated []byte
	reverse  *Binary
}

// ErrTooLarge refuses a binary patch that unpacks to more than the caller allows.
var ErrTooLarge = errors.New("too large")

var errCorrupt = errors.New("its binary patch is damaged; make it again with git diff --binary")

func (s *source) binary() (*Binary, error) {
	b, err := s.binaryPart()
	if err == nil && b == nil {
		return nil, s.errorf("'literal' or 'delta' must follow 'GIT binary patch'")
	}
	if err == nil {
		b.reverse, err = s.binaryPart()
	}
	if err == nil && b.reverse == nil && s.unterminated && s.at == s.Len() {
		return nil, s.errCut("a binary part is unfinished")
	}
	return b, err
}

func (s *source) binaryPart() (*Binary, error) {
	size, literal := s.after(s.at, "literal ")
	if !literal {
		var delta bool
		size, delta = s.after(s.at, "delta ")
		if !delta {
			return nil, nil
		}
	}
	n, err := strconv.ParseUint(strings.TrimSpace(size), 10, 62)
	if err != nil {
		return nil, s.errorf("%s holds no size", s.quoted())
	}
	b := &Binary{delta: !literal, size: int64(n)}
	for s.at++; !blank(s.line(s.at)) && !s.starts(s.at, "```"); s.at++ {
		var ok bool
		if b.deflated, ok = appendBase85(b.deflated, bytes.TrimSpace(s.At(s.at))); !ok {
			return nil, s.errorf("a line of a binary patch is damaged")
		}
	}
	if s.at == s.Len() && (!s.unterminated || !b.inflates()) { // a shell's $(...) drops the empty line too
		return nil, s.errCut("a binary part is unfinished")
	}
	s.skipBlank(s.Len())
	return b, nil
}

// inflates reports whether the deflated data is all there.
func (b *Binary) inflates() bool {
	r, err := zlib.NewReader(bytes.NewReader(b.deflated))
	if err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	return err == nil
}

// appendBase85 decodes one line, whose first letter says how many bytes it holds.
func appendBase85(dst, line []byte) ([]byte, bool) {
	const digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
	size := strings.IndexByte(digits[10:62], line[0]) + 1
	if size == 0 || len(line)-1 != (size+3)/4*5 {
		return nil, false
	}
	end := len(dst) + size
	for line = line[1:]; len(line) > 0; line = line[5:] {
		var word uint32
		for _, c := range line[:5] {
			digit := strings.IndexByte(digits, c)
			if digit < 0 {
				return nil, false
			}
			word = word*85 + uint32(digit)
		}
		dst = binary.BigEndian.AppendUint32(dst, word)
	}
	return dst[:end], true
}

func (b *Binary) apply(old []byte, limit int64) ([]byte, error) {
	if b.size > limit {
		return nil, ErrTooLarge
	}
	r, err := zlib.NewReader(bytes.NewReader(b.deflated))
	if err != nil {
		return nil, errCorrupt
	}
	data, err := io.ReadAll(io.LimitReader(r, b.size+1))
	switch {
	case err != nil || int64(len(data)) != b.size:
		return nil, errCorrupt
	case b.delta:
		return applyDelta(old, data, limit)
	}
	return data, nil
}

// applyDelta follows a delta of git's pack format: two sizes, then orders to copy from old or to insert.
func applyDelta(old, delta []byte, limit int64) ([]byte, error) {
	r := bytes.NewBuffer(delta)
	oldSize, oldErr := binary.ReadUvarint(r)
	newSize, newErr := binary.ReadUvarint(r)
	if oldErr != nil || newErr != nil || oldSize != uint64(len(old)) {
		return nil, errCorrupt
	}
	if newSize > uint64(limit) {
		return nil, ErrTooLarge
	}
	var result []byte
	for r.Len() > 0 && uint64(len(result)) <= newSize {
		order := r.Next(1)[0]
		if order < 0x80 {
			result = append(result, r.Next(int(order))...)
			continue
		}
		var fields uint64 // four bytes of offset and three of size; the order says which are not zero
		for bit := range 7 {
			if order>>bit&1 != 0 {
				c, _ := r.ReadByte() // one that is missing shows in the size of the result
				fields |= uint64(c) << (8 * bit)
			}
		}
		offset, size := fields&0xffffffff, fields>>32
		if size == 0 {
			size = 0x10000
		}
		if offset+size > oldSize {
			return nil, errCorrupt
		}
		result = append(result, old[offset:offset+size]...)
	}
	if uint64(len(result)) != newSize {
		return nil, errCorrupt
	}
	return result, nil
}

// isID reports whether id starts git's name for content, in either kind of repository. Zeros name no content.
func isID(id string, content []byte) bool {
	if len(id) < 4 {
		return false
	}
	if strings.Trim(id, "0") == "" {
		return len(content) == 0
	}
	for _, h := range [...]hash.Hash{sha1.New(), sha256.New()} {
		fmt.Fprintf(h, "blob %d\x00", len(content))
		h.Write(content)
		if strings.HasPrefix(hex.EncodeToString(h.Sum(nil)), id) {
			return true
		}
	}
	return false
}
