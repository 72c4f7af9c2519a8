package media

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"testing"
)

func TestPagesAreCountedInACompressedStream(t *testing.T) {
	const outline, tree = "<</Type/Outlines/Count 900>>", "<</Type/Pages/Count 120/Kids[3 0 R]>>"
	offsets := fmt.Sprintf("1 0 2 %d ", len(outline))
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	fmt.Fprint(w, offsets, outline, tree)
	w.Close()
	pdf := fmt.Appendf(nil, "%%PDF-1.5\n9 0 obj\n<</Type/ObjStm/N 2/First %d/Filter/FlateDecode>>\nstream\r\n%s\nendstream\nendobj\n", len(offsets), &packed)
	if got := pageCount(pdf); got != 120 {
		t.Errorf("got %d pages, want 120", got)
	}
}

func FuzzPackedCount(f *testing.F) {
	f.Add([]byte("1 0 2 4 <<>><</Kids[]/Count 3>>"), 8)
	f.Fuzz(func(t *testing.T, stream []byte, first int) {
		if got := packedCount(stream, first); got < 0 {
			t.Errorf("there are %d pages", got)
		}
	})
}
