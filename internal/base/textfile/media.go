package textfile

import (
	"encoding/binary"
	"slices"
	"strings"
)

// HeadSize is how much of a file's start MediaType wants.
const HeadSize = 32

// MediaType returns the MIME type of the image or PDF that starts with head, or "".
// Some signatures are plain letters, so a text that starts with "BMW" must not pass for one.
func MediaType(head []byte) string {
	at := func(offset int, signature string) bool {
		return len(head) >= offset && strings.HasPrefix(string(head[offset:]), signature)
	}
	hasControl := slices.ContainsFunc(head, func(c byte) bool { return c < '\t' })
	switch {
	case at(0, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case at(0, "\xff\xd8\xff"):
		return "image/jpeg"
	case (at(0, "GIF87a") || at(0, "GIF89a")) && hasControl:
		return "image/gif"
	case at(0, "RIFF") && at(8, "WEBP"):
		return "image/webp"
	case at(0, "BM") && len(head) >= 18 && isBitmapHeaderSize(binary.LittleEndian.Uint32(head[14:])):
		return "image/bmp"
	case at(0, "%PDF-1.") || at(0, "%PDF-2."):
		return "application/pdf"
	}
	return ""
}

func isBitmapHeaderSize(size uint32) bool {
	return slices.Contains([]uint32{12, 16, 40, 52, 56, 64, 108, 124}, size)
}
