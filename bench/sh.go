package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The ways to print 1 GB: as fast as a pipe takes it, and in short lines.
const (
	floodZeros = "head -c 1000000000 /dev/zero"
	floodLines = "yes 'one line of a long build log' | head -c 1000000000"
)

// sh returns a call whose output is read through a pipe, as an agent's is.
func (b *bench) sh(args ...string) job {
	return job{dir: b.scratch, argv: append([]string{b.adze, "sh"}, args...), output: io.Discard}
}

func shSuite(b *bench, _ []string) error {
	if _, err := b.run(b.sh("--session", "bench", "true")); err != nil {
		return err
	}
	defer b.run(b.sh("--session", "bench", "--stop")) //nolint:errcheck // it would leave by itself
	for _, part := range []func() error{b.shLatency, b.shThroughput, b.shMemory} {
		if err := part(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) shLatency() error {
	version := job{dir: b.scratch, argv: []string{b.adze, "--version"}, output: io.Discard}
	for _, j := range []job{b.sh("--session", "bench", "true"), b.sh("true")} {
		r, err := b.race(j, version)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %.1f ms, %+.1f ms beside --version\n", strings.Join(j.argv[1:], " "), milliseconds(r.ours.wall), milliseconds(r.ours.wall-r.theirs.wall))
	}
	return nil
}

func (b *bench) shThroughput() error {
	for _, c := range []struct {
		what   string
		ours   job
		output io.Writer
	}{
		{"zeros into a pipe", b.sh(floodZeros), io.Discard},
		{"lines into a pipe", b.sh(floodLines), io.Discard},
		{"lines into a pipe, in a session", b.sh("--session", "bench", floodLines), io.Discard},
		{"lines into a file", b.sh(floodLines), nil},
	} {
		bare := command(b.scratch, "bash", "-c", c.ours.argv[len(c.ours.argv)-1])
		c.ours.output, bare.output = c.output, c.output
		r, err := b.race(c.ours, bare)
		if err != nil {
			return err
		}
		fmt.Printf("plain, 1 GB of %s: %.2f of the speed of bare bash, %.0f ms\n", c.what, 1/r.ratio, milliseconds(r.ours.wall))
	}
	return nil
}

func (b *bench) shMemory() error {
	for _, args := range [][]string{{"--style", "opencode", floodLines}, {"--style", "gemini", "--session", "bench", floodZeros + " >&2"}} {
		j := b.sh(args...)
		j.before = func() error { return os.RemoveAll(filepath.Join(os.Getenv("XDG_STATE_HOME"), "adze", "output")) }
		s, err := b.run(j)
		if err != nil {
			return err
		}
		fmt.Printf("%s, 1 GB: peak %.0f MB, %.0f ms\n", args[1], megabytes(s.peak), milliseconds(s.wall))
	}
	// Nobody waits for the process that holds a shell, so no peak above counts it.
	var kilobytes strings.Builder
	keeper := b.sh("--session", "bench", "ps -o rss= -p $PPID")
	keeper.output = &kilobytes
	if _, err := b.run(keeper); err != nil {
		return err
	}
	fmt.Printf("the session's own process after that: %s kB\n", strings.TrimSpace(kilobytes.String()))
	return nil
}
