package media

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"
)

func encoded(t testing.TB, mime string, img image.Image) File {
	var out bytes.Buffer
	var err error
	switch mime {
	case "image/png":
		err = png.Encode(&out, img)
	case "image/jpeg":
		err = jpeg.Encode(&out, img, nil)
	case "image/gif":
		err = gif.Encode(&out, img, nil)
	case "image/bmp":
		err = bmp.Encode(&out, img)
	}
	if err != nil {
		t.Fatal(err)
	}
	return File{MIME: mime, Data: out.Bytes()}
}

func prepared(t *testing.T, f File, opts Options) (File, image.Image) {
	t.Helper()
	sent, err := Prepare("f", f, opts)
	if err != nil {
		t.Fatal(err)
	}
	img, err := decode("sent", sent)
	if err != nil {
		t.Fatal(err)
	}
	return sent, img
}

func blank(width, height int) *image.Gray { return image.NewGray(image.Rect(0, 0, width, height)) }

func TestAnImageThatFitsGoesUnchanged(t *testing.T) {
	for _, mime := range []string{"image/png", "image/jpeg", "image/gif"} {
		f := encoded(t, mime, blank(maxSide, 3))
		if sent, _ := prepared(t, f, Options{}); !bytes.Equal(sent.Data, f.Data) || sent.Note != "" {
			t.Errorf("%s became %s: %s", mime, sent.MIME, sent.Note)
		}
	}
}

func TestFormatsThatAProviderRejectsBecomePNG(t *testing.T) {
	for _, mime := range []string{"image/bmp", "image/gif"} {
		if sent, _ := prepared(t, encoded(t, mime, blank(4, 4)), Options{NoGIF: true}); sent.MIME != "image/png" {
			t.Errorf("%s became %s", mime, sent.MIME)
		}
	}
}

func TestATallImageIsScaledAndKeepsAThinLine(t *testing.T) {
	tall := blank(60, 12000)
	for x := range 60 {
		tall.SetGray(x, 6001, color.Gray{255})
	}
	sent, img := prepared(t, encoded(t, "image/png", tall), Options{})
	if img.Bounds().Size() != image.Pt(10, 2000) || !strings.Contains(sent.Note, "60x12000") {
		t.Errorf("it is %v: %s", img.Bounds(), sent.Note)
	}
	if red, _, _, _ := img.At(5, 1000).RGBA(); red == 0 {
		t.Error("the line is gone")
	}
}

func TestNoiseIsBroughtUnderTheSizeLimit(t *testing.T) {
	noise := image.NewNRGBA(image.Rect(0, 0, 1000, 1000))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	f := encoded(t, "image/png", noise)
	if sent, _ := prepared(t, f, Options{}); len(f.Data) <= maxImageBytes || len(sent.Data) > maxImageBytes {
		t.Errorf("%d bytes became %d", len(f.Data), len(sent.Data))
	}
}

// exif says that the top of the picture is at the left of the stored pixels.
const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"

func TestAScaledPhotoStaysUpright(t *testing.T) {
	stored := blank(2400, 48)
	for i := range 48 * 200 {
		stored.SetGray(i%200, i/200, color.Gray{255})
	}
	f := encoded(t, "image/jpeg", stored)
	f.Data = slices.Concat(f.Data[:2], []byte(exif), f.Data[2:])
	_, img := prepared(t, f, Options{})
	if top, _, _, _ := img.At(20, 20).RGBA(); img.Bounds().Size() != image.Pt(40, 2000) || top < 0xf000 {
		t.Errorf("it is %v, and its top has the shade %x", img.Bounds(), top)
	}
}

func TestWhatCannotBeSentIsRefused(t *testing.T) {
	whole := encoded(t, "image/png", blank(50, 50)).Data
	for want, f := range map[string]File{
		"damaged":     {MIME: "image/png", Data: whole[:len(whole)-20]},
		"65535x65535": {MIME: "image/gif", Data: []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")},
		"convert":     {MIME: "image/avif", Data: []byte("x")},
		"cut off":     {MIME: PDF, Data: []byte("%PDF-1.4\n%%EOF\n" + strings.Repeat("x", 2000))},
		"no end":      {MIME: PDF, Data: []byte("%PDF-1.4\n1 0 obj /Root\n%%EOF\n7 0 obj\n<< /Ty")},
		"no document": {MIME: PDF, Data: []byte("%PDF-1.4\njunk\n%%EOF\n")},
		"locked":      {MIME: PDF, Data: []byte("%PDF-1.4\ntrailer << /Encrypt 4 0 R >>\n%%EOF")},
		"100 pages":   {MIME: PDF, Data: []byte("%PDF-1.4\n<< /Kids [] /Count 101>> endobj\n%%EOF")},
		"7 MiB":       {MIME: PDF, Data: make([]byte, maxPDFBytes+1)},
	} {
		if _, err := Prepare("f", f, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzHeaders(f *testing.F) {
	f.Add([]byte(exif), "1-5")
	f.Add([]byte("/Kids/Count 7 endobj"), "4-")
	f.Fuzz(func(t *testing.T, data []byte, pages string) {
		if got := orientation(File{MIME: "image/jpeg", Data: data}); got < 1 || got > 8 || pageCount(data) < 0 {
			t.Errorf("the orientation is %d, and there are %d pages", got, pageCount(data))
		}
		if p, err := ParsePages(pages); err == nil && (p.First < 1 || p.Last != 0 && p.Last < p.First) {
			t.Errorf("%q is %+v", pages, p)
		}
	})
}
