// Package media makes images and PDFs fit to send to a model. A provider that rejects one
// rejects every later request too, since it stays in the conversation.
package media

// MaxFileBytes is the size of the largest image or PDF that is read at all.
const MaxFileBytes = 64 << 20

// PDF is the MIME type of a PDF.
const PDF = "application/pdf"

// A File is an image or a PDF.
type File struct {
	MIME string
	Data []byte
	Note string // what was done to it, if anything
}

// Options are what one provider needs beyond the others.
type Options struct {
	NoGIF bool
}

// Prepare returns the file as every provider takes it, or the reason why it cannot be sent. name is for errors.
func Prepare(name string, f File, opts Options) (File, error) {
	if f.MIME == PDF {
		return f, checkPDF(name, f.Data)
	}
	return prepareImage(name, f, opts)
}
