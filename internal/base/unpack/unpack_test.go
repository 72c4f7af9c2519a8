//go:build unix

package unpack

import (
	"io"
	"strings"
	"testing"
)

func TestProgramMayLeaveAChildBehind(t *testing.T) {
	r, err := Through(t.Context(), strings.NewReader("text\n"), "sh", "-c", "cat; sleep 3 >/dev/null &")
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if text, err := io.ReadAll(r); string(text) != "text\n" || err != nil {
		t.Errorf("got %q, %v", text, err)
	}
}
