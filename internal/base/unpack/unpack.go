// Package unpack turns a file into the text to search: by decompressing it, or through a program.
package unpack

import (
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// ByName returns the contents of a compressed file, or nil if name is not that of one.
// Formats that Go's library lacks go through their own programs, as in ripgrep.
func ByName(ctx context.Context, r io.Reader, name string) (io.ReadCloser, error) {
	switch filepath.Ext(name) {
	case ".gz", ".tgz":
		return gunzip(r)
	case ".bz2", ".tbz2":
		return &lateError{r: bzip2.NewReader(r)}, nil
	case ".xz", ".txz":
		return Through(ctx, r, "xz", "-d", "-c")
	case ".lzma":
		return Through(ctx, r, "xz", "--format=lzma", "-d", "-c")
	case ".lz4":
		return Through(ctx, r, "lz4", "-d", "-c")
	case ".br":
		return Through(ctx, r, "brotli", "-d", "-c")
	case ".zst", ".zstd":
		return Through(ctx, r, "zstd", "-q", "-d", "-c")
	case ".Z":
		return Through(ctx, r, "uncompress", "-c")
	}
	return nil, nil
}

// TrueName returns a name by which ByName knows a file that starts so. Rotated logs are often compressed without
// the suffix, and downloads unpacked with it.
func TrueName(name string, start []byte) string {
	if bytes.HasPrefix(start, []byte("\x1f\x8b\x08")) {
		return name + ".gz"
	}
	return strings.TrimSuffix(name, ".gz")
}

// grace is how long a program whose work is over may take to leave.
const grace = time.Second

// Through returns what a program prints when it is fed r. If it fails, so does the last read.
func Through(ctx context.Context, r io.Reader, program string, args ...string) (io.ReadCloser, error) {
	p := &process{cmd: exec.CommandContext(ctx, program, args...)}
	p.cmd.Stdin, p.cmd.Stderr, p.cmd.WaitDelay = r, &p.stderr, grace
	out, err := p.cmd.StdoutPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("not searched, since %s could not be run: %w", program, err)
	}
	// A child of the program may hold the pipe open after the program is killed.
	p.out, p.stop = out, context.AfterFunc(ctx, func() { out.Close() })
	return p, nil
}

type process struct {
	cmd    *exec.Cmd
	out    io.ReadCloser
	stderr head
	stop   func() bool
	waited bool
}

func (p *process) Read(b []byte) (int, error) {
	if p.waited {
		return 0, io.EOF
	}
	n, err := p.out.Read(b)
	if !errors.Is(err, io.EOF) {
		return n, err
	}
	p.waited = true
	// ErrWaitDelay is a success, with a child left behind that holds the program's stderr.
	if err := p.cmd.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return n, fmt.Errorf("%s failed (%w): %s", p.cmd.Args[0], err, strings.TrimSpace(p.stderr.text.String()))
	}
	return n, io.EOF
}

// Close ends a program whose output is no longer wanted. One that is nearly done may finish,
// so that, as in ripgrep, its failure counts if it complains.
func (p *process) Close() error {
	defer p.stop()
	if p.waited {
		return nil
	}
	const nearlyDone = 64 << 10
	timer := time.AfterFunc(grace, func() {
		_ = p.cmd.Process.Kill()
		p.out.Close()
	})
	_, err := io.CopyN(io.Discard, p, nearlyDone)
	inTime := timer.Stop()
	if !p.waited {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	} else if inTime && !errors.Is(err, io.EOF) && p.stderr.text.Len() > 0 {
		return err
	}
	return nil
}

// A head keeps the start of what is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(b []byte) (int, error) {
	const kept = 4 << 10
	h.text.Write(b[:min(len(b), kept-h.text.Len())])
	return len(b), nil
}
