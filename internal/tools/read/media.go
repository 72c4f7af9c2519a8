package read

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"path/filepath"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/engine/media"
)

// mediaType returns the MIME type of an image or a PDF, or "". A text that only starts as a PDF does is none, unless it is named so.
func mediaType(path string, in *bufio.Reader) string {
	head, _ := in.Peek(textfile.HeadSize) // an error comes again with the next read
	mime := textfile.MediaType(head)
	if mime != media.PDF || strings.EqualFold(filepath.Ext(path), ".pdf") {
		return mime
	}
	head, _ = in.Peek(in.Size())
	if !media.HasPDFObject(head) && bytes.IndexByte(head, 0) < 0 {
		return ""
	}
	return mime
}

// media takes an image or a PDF whole. For an agent it is made fit to send, or refused.
func (r *reading) media(f *File, mime string, in io.Reader, size int64) (err error) {
	if mime == media.PDF && r.env.Agent() {
		if err := media.CheckPDFSize(f.Path, size); err != nil {
			return err
		}
	}
	if size <= media.MaxFileBytes {
		if f.Data, err = io.ReadAll(io.LimitReader(in, media.MaxFileBytes+1)); err != nil {
			return err
		}
	}
	if max(size, int64(len(f.Data))) > media.MaxFileBytes {
		return fault.New(fault.TooLarge, "%s is over the limit of %d MiB for an image or a PDF; make a smaller copy and read that", f.Path, media.MaxFileBytes>>20)
	}
	f.MIME = mime
	if r.stream != nil {
		r.stream(r.result, f)
		f.Data = nil
	}
	if !r.env.Agent() {
		return nil
	}
	sent, err := media.Prepare(f.Path, media.File{MIME: mime, Data: f.Data}, media.Options{NoGIF: r.env.Style.NoGIF})
	f.MIME, f.Data = sent.MIME, sent.Data
	if sent.Note != "" {
		f.Notes = append(f.Notes, sent.Note)
	}
	return err
}

func pdfText(ctx context.Context, f *File, pdf io.Reader, wanted string) (text, error) {
	pages, err := media.ParsePages(wanted)
	if err != nil {
		return text{}, err
	}
	content, err := media.PDFText(ctx, f.Path, pdf, pages)
	f.partial = true
	return textOf([]byte(content), nil), err
}
