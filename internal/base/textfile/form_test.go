package textfile

import (
	"bytes"
	"errors"
	"strings"
	"testing"
)

func FuzzDecodeLosesNothing(f *testing.F) {
	for _, seed := range []string{
		"", "plain\xff", BOM + "a", "\xff\xfe", "\xff\xfea\x00\r", "\xfe\xff\x00a\xd8\x3d\xde\x00",
		"\xff\xfe\x3d\xd8a\x00", "\xff\xfe\x00\xde\x3d\xd8", "\xff\xfe\xfd\xff\xff\xfe",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		body, form := Decode(content)
		if again, err := form.Encode(body); err != nil || !bytes.Equal(again, content) {
			t.Fatalf("%q came back as %q, %v", content, again, err)
		}
	})
}

func TestUTF16(t *testing.T) {
	body, form := Decode([]byte("\xfe\xff\x00\xe9\xd8\x3d\xde\x00"))
	if string(body) != "é😀" {
		t.Errorf("decoded %q", body)
	}
	if _, err := form.Encode([]byte("caf\xe9")); !errors.Is(err, ErrNotUnicode) {
		t.Errorf("Latin-1 was encoded, with error %v", err)
	}
}

func TestNamedEncodings(t *testing.T) {
	body, form, err := DecodeAs([]byte("\x95\x5c\n"), Charset("shift_jis"))
	if err != nil || string(body) != "表\n" {
		t.Fatalf("decoded %q, %v", body, err)
	}
	if _, err := form.Encode([]byte("a é")); err == nil || !strings.Contains(err.Error(), "U+00E9") {
		t.Errorf("a letter that the encoding lacks: %v", err)
	}
	if _, _, err := DecodeAs([]byte("a\n\x95\n"), Charset("shift_jis")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("half a character: %v", err)
	}
	if body, _, _ := DecodeAs([]byte(BOM+"é"), Charset("latin1")); string(body) != "é" {
		t.Errorf("the mark did not outrank the name: %q", body)
	}
}
