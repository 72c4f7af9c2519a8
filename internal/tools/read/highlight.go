package read

import (
	"bufio"
	"bytes"
	"context"
	"io"

	"adze/internal/base/textfile"
	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// highlight gives f the spans of its text. The whole file is lexed, since the first line that is shown may lie in a comment.
func (r *reading) highlight(ctx context.Context, f *File, from text) {
	if !r.req.Highlight || r.env.Withheld || f.column > 0 || from.whole == nil || from.whole.Size() > structure.MaxSize || !structure.MayKnow(f.Path) {
		return
	}
	s := textfile.NewScannerAs(ctx, bufio.NewReaderSize(io.NewSectionReader(from.whole, 0, from.whole.Size()), from.in.Size()), from.encoding)
	r.splitAtCR(s, from)
	var source bytes.Buffer
	_ = s.Copy(&source, f.StartLine-1) // the pass that shows the lines reports what is wrong with them
	start := source.Len()
	_ = s.Copy(&source, tool.Unlimited)
	lang := structure.Detect(f.Path, source.Bytes())
	if lang == nil {
		return
	}
	for _, span := range lang.Spans(source.Bytes()) {
		if span.End > start {
			f.Spans = append(f.Spans, structure.Span{Start: max(span.Start-start, 0), End: span.End - start, Class: span.Class})
		}
	}
}
