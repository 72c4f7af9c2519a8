package media

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"adze/internal/base/fault"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/image/webp"
)

const (
	maxSide       = 2000
	maxImageBytes = 3584 << 10  // 3.5 MiB, which is under 5 MB in base64
	maxPixels     = 100_000_000 // decoding takes up to eight bytes for each
)

// A format is one kind of image file.
type format struct {
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
}

func formatOf(mime string) (f format, known bool) {
	switch mime {
	case "image/png":
		return format{png.DecodeConfig, png.Decode}, true
	case "image/jpeg":
		return format{jpeg.DecodeConfig, jpeg.Decode}, true
	case "image/gif":
		return format{gif.DecodeConfig, gif.Decode}, true
	case "image/webp":
		return format{webp.DecodeConfig, webp.Decode}, true
	case "image/bmp":
		return format{bmp.DecodeConfig, bmp.Decode}, true
	}
	return format{}, false
}

func prepareImage(name string, f File, opts Options) (File, error) {
	img, err := decode(name, f)
	if err != nil {
		return File{}, err
	}
	size := img.Bounds().Size()
	if max(size.X, size.Y) <= maxSide && len(f.Data) <= maxImageBytes && goesAsItIs(f, opts) {
		return f, nil
	}
	turn := orientation(f)
	for side := maxSide; ; side = side * 3 / 4 {
		small := turn.apply(shrink(img, side))
		sent, err := encode(small, f.MIME == "image/jpeg")
		if err != nil || len(sent.Data) <= maxImageBytes {
			original := turn.size(size)
			sent.Note = fmt.Sprintf("The original is %dx%d pixels (%s, %d bytes). It is shown at %dx%d.",
				original.X, original.Y, f.MIME, len(f.Data), small.Bounds().Dx(), small.Bounds().Dy())
			return sent, err
		}
	}
}

func goesAsItIs(f File, opts Options) bool {
	if f.MIME == "image/gif" {
		const trailer = 0x3b // only the first frame was decoded, so this shows that the others are there
		return !opts.NoGIF && f.Data[len(f.Data)-1] == trailer
	}
	return f.MIME != "image/bmp"
}

func decode(name string, f File) (image.Image, error) {
	kind, known := formatOf(f.MIME)
	if !known {
		return nil, fault.New(fault.Binary, "%s is an image of type %s, which cannot be shown; convert it to PNG or JPEG", name, f.MIME)
	}
	config, err := kind.config(bytes.NewReader(f.Data))
	if err == nil && int64(config.Width)*int64(config.Height) > maxPixels {
		return nil, fault.New(fault.TooLarge, "%s has %dx%d pixels, which is over the limit of %d million; make a smaller copy and read that",
			name, config.Width, config.Height, maxPixels/1_000_000)
	}
	var img image.Image
	if err == nil {
		img, err = kind.decode(bytes.NewReader(f.Data))
	}
	if err == nil && img.Bounds().Empty() {
		err = errors.New("it has no pixels")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is a damaged image, or of a kind that cannot be decoded (%v), so it was not sent; save it again as PNG or JPEG", name, err)
	}
	return img, nil
}

// shrink returns img with at most side pixels a side. No step more than halves it,
// so that every pixel counts and thin lines stay, as they would not in one cheap step.
func shrink(img image.Image, side int) image.Image {
	from := img.Bounds().Size()
	longest := max(from.X, from.Y)
	if longest <= side {
		return img
	}
	to := image.Pt(max(from.X*side/longest, 1), max(from.Y*side/longest, 1))
	for from != to {
		from = image.Pt(max((from.X+1)/2, to.X), max((from.Y+1)/2, to.Y))
		next := image.NewRGBA(image.Rectangle{Max: from})
		draw.ApproxBiLinear.Scale(next, next.Rect, img, img.Bounds(), draw.Src, nil)
		img = next
	}
	return img
}

// encode keeps a drawing or a screenshot exact, as PNG, if that is small enough.
func encode(img image.Image, photo bool) (File, error) {
	var out bytes.Buffer
	if !photo {
		if err := png.Encode(&out, img); err != nil || out.Len() <= maxImageBytes {
			return File{MIME: "image/png", Data: out.Bytes()}, err
		}
		out.Reset()
	}
	opaque := image.NewRGBA(img.Bounds()) // JPEG would show what is transparent as black
	draw.Draw(opaque, opaque.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Rect, img, opaque.Rect.Min, draw.Over)
	err := jpeg.Encode(&out, opaque, &jpeg.Options{Quality: 85})
	return File{MIME: "image/jpeg", Data: out.Bytes()}, err
}
