package textfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
)

func scan(ctx context.Context, text string, blockSize int) *Scanner {
	return NewScanner(ctx, bufio.NewReaderSize(strings.NewReader(text), blockSize))
}

// FuzzScanner compares the scanner, over blocks far shorter than the lines, with splitting the whole text.
func FuzzScanner(f *testing.F) {
	f.Add("\uFEFFone\r\n"+strings.Repeat("é", 40)+"\r\n\ncaf\xe9\r", uint8(0), uint8(5))
	f.Add(strings.Repeat("a\n", 30), uint8(17), uint8(1))
	f.Add("😀😀😀\r\n😀😀😀😀\n", uint8(0), uint8(3))
	f.Fuzz(func(t *testing.T, text string, skip, maxChars uint8) {
		lines := strings.SplitAfter(text, "\n")
		if int(skip) >= len(lines) || strings.Contains(text, "\x00") || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
			return
		}
		s := scan(t.Context(), text, 16)
		var passed bytes.Buffer
		if err := s.Copy(&passed, int(skip)); err != nil || passed.String() != strings.Join(lines[:skip], "") {
			t.Fatalf("passing %d lines gave %q, %v", skip, &passed, err)
		}
		lines[0] = strings.TrimPrefix(lines[0], "\uFEFF")
		for i := int(skip); i < len(lines); i++ {
			chars := []rune(strings.TrimSuffix(strings.TrimSuffix(lines[i], "\r\n"), "\n"))
			want := Line{Text: string(chars[:min(len(chars), int(maxChars))]), Cut: len(chars) > int(maxChars), Last: i == len(lines)-1}
			want.Invalid = !strings.HasPrefix(lines[i], want.Text)
			if got, err := s.Next(int(maxChars)); got != want || err != nil {
				t.Fatalf("line %d is %+v, %v; want %+v", i+1, got, err, want)
			}
		}
	})
}

func TestScanningStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := scan(ctx, strings.Repeat("line\n", 100), 16)
	cancel()
	if err := s.Copy(io.Discard, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkSkipLines(b *testing.B) {
	const lines = 1 << 20
	text := strings.Repeat("a line of about the usual length in a log file\n", lines)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if err := scan(b.Context(), text, BlockSize).Copy(io.Discard, lines); err != nil {
			b.Fatal(err)
		}
	}
}
