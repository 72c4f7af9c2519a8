package media

import (
	"bytes"
	"encoding/binary"
	"image"
)

// A turn is an Exif orientation, from 1 (upright) to 8. A camera stores its pixels as the sensor had them,
// and a copy without the Exif data would lie on its side.
type turn int

// orientation reads that of a JPEG: tag 0x112 in the first directory of its Exif segment.
func orientation(f File) turn {
	const segmentRoom, entrySize, tag = 128 << 10, 12, 0x112
	_, tiff, found := bytes.Cut(f.Data[:min(len(f.Data), segmentRoom)], []byte("Exif\x00\x00"))
	if !found || f.MIME != "image/jpeg" || len(tiff) < 8 {
		return 1
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return 1
	}
	entries := tiff[start+2:]
	for left := order.Uint16(tiff[start:]); left > 0 && len(entries) >= entrySize; left-- {
		if value := turn(order.Uint16(entries[8:])); order.Uint16(entries) == tag && value >= 1 && value <= 8 {
			return value
		}
		entries = entries[entrySize:]
	}
	return 1
}

func (t turn) transposes() bool { return t >= 5 }

// size returns that of the upright image.
func (t turn) size(stored image.Point) image.Point {
	if t.transposes() {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// apply returns img upright.
func (t turn) apply(img image.Image) image.Image {
	if t == 1 {
		return img
	}
	stored := img.Bounds()
	upright := image.NewRGBA(image.Rectangle{Max: t.size(stored.Size())})
	mirrorsX, mirrorsY := t == 2 || t == 3 || t == 7 || t == 8, t == 3 || t == 4 || t == 6 || t == 7
	for y := range stored.Dy() {
		for x := range stored.Dx() {
			to := image.Pt(x, y)
			if mirrorsX {
				to.X = stored.Dx() - 1 - x
			}
			if mirrorsY {
				to.Y = stored.Dy() - 1 - y
			}
			to = t.size(to)
			upright.Set(to.X, to.Y, img.At(stored.Min.X+x, stored.Min.Y+y))
		}
	}
	return upright
}
