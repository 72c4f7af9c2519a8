package transcode

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

var names = strings.Fields("utf-16le utf-16be utf-8 latin1 windows-1251 koi8-r iso-8859-8 shift_jis euc-jp iso-2022-jp gbk gb18030 big5 euc-kr x-user-defined")

// plainly decodes by x/text, or UTF-16 by the standard library, which like ripgrep gives one U+FFFD for each lone surrogate.
func plainly(name string, enc encoding.Encoding, raw []byte) string {
	order, isUTF16 := map[string]binary.ByteOrder{"utf-16le": binary.LittleEndian, "utf-16be": binary.BigEndian}[name]
	if !isUTF16 {
		text, _ := enc.NewDecoder().Bytes(raw)
		return string(text)
	}
	var units []uint16
	for ; len(raw) >= 2; raw = raw[2:] {
		units = append(units, order.Uint16(raw))
	}
	return string(utf16.Decode(units)) + strings.Repeat("\uFFFD", len(raw))
}

func check(t *testing.T, r *Reader, name string, raw []byte) {
	t.Helper()
	enc, err := htmlindex.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	want := plainly(name, enc, raw)
	for way, open := range map[string]func() io.Reader{
		"at once":      func() io.Reader { return r.Open(enc, raw, nil) },
		"after a head": func() io.Reader { return r.Open(enc, raw[:len(raw)/3], bytes.NewReader(raw[len(raw)/3:])) },
		"byte by byte": func() io.Reader {
			return iotest.HalfReader(r.Open(enc, nil, iotest.OneByteReader(bytes.NewReader(raw))))
		},
	} {
		var got strings.Builder
		_, err := io.Copy(&got, open())
		if err != nil || got.String() != want {
			t.Fatalf("%s, %s, of %.200q:\n got %.200q, %v\nwant %.200q", name, way, raw, got.String(), err, want)
		}
	}
}

func TestAgreesWithThePlainDecoders(t *testing.T) {
	pieces := []string{"a", " ", "\n", strings.Repeat("plain ", 12), "é", "привет", "あいう", "漢字", "한글", "😀", "€"}
	var r Reader
	for seed := range uint64(20 * len(names)) {
		rng, name := rand.New(rand.NewPCG(seed, 0)), names[seed/20]
		var text string
		for range rng.IntN(1 << rng.IntN(13)) {
			text += pieces[rng.IntN(len(pieces))]
		}
		enc, _ := htmlindex.Get(name)
		raw, _ := encoding.ReplaceUnsupported(enc.NewEncoder()).Bytes([]byte(text))
		for range rng.IntN(2) * len(raw) / 10 {
			raw[rng.IntN(len(raw))] = []byte{0xD8, 0xDC, byte(rng.Uint32())}[rng.IntN(3)]
		}
		check(t, &r, name, raw[:len(raw)-rng.IntN(min(len(raw), 2)+1)])
	}
}

func TestAReadErrorIsPassedOn(t *testing.T) {
	enc, _ := htmlindex.Get("latin1")
	got, err := io.ReadAll(new(Reader).Open(enc, []byte("\xE9"), iotest.ErrReader(io.ErrClosedPipe)))
	if string(got) != "é" || err == nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("a\x00\x3D\xD8\x00\xDE\x82\xA0\x81\x30\x81\x30"), uint8(0))
	f.Fuzz(func(t *testing.T, raw []byte, which uint8) { check(t, new(Reader), names[int(which)%len(names)], raw) })
}
