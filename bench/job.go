package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const jobSession = "bench"

// inJobSession returns what adze prints for args in the session of the jobs.
func (b *bench) inJobSession(args ...string) (string, error) {
	var out strings.Builder
	_, err := b.run(job{dir: b.scratch, argv: slices.Concat([]string{b.adze, "--session", jobSession}, args), output: &out})
	return strings.TrimSpace(out.String()), err
}

func jobSuite(b *bench, _ []string) error {
	defer b.inJobSession("sh", "--stop") //nolint:errcheck // it would leave by itself
	if err := b.jobLatency(); err != nil {
		return err
	}
	return b.jobMemory()
}

// jobLatency measures from a job's printing the time to the exit of the adze that waits for it.
func (b *bench) jobLatency() error {
	const stamp = "sleep 0.2; echo $EPOCHREALTIME" // bash 5
	for _, c := range []struct {
		event       string
		start, wait []string
	}{
		{"the job's end", []string{stamp}, nil},
		{"a match", []string{stamp + "; sleep 60"}, []string{"--until", `\d\n`}},
		{"a prompt", []string{"--tty", stamp + "; read -r"}, nil},
	} {
		var delays []time.Duration
		for range 3 * b.pairs {
			id, err := b.inJobSession(slices.Concat([]string{"sh", "--background"}, c.start)...)
			if err != nil {
				return err
			}
			printed, err := b.inJobSession(slices.Concat([]string{"job", "wait", id}, c.wait)...)
			returned := time.Now()
			if err != nil {
				return err
			}
			micros, err := strconv.ParseInt(strings.NewReplacer(".", "", ",", "").Replace(printed), 10, 64)
			if err != nil {
				return fmt.Errorf("the job printed no time, which takes bash 5: %w", err)
			}
			delays = append(delays, returned.Sub(time.UnixMicro(micros)))
		}
		slices.Sort(delays)
		fmt.Printf("job wait returns %.1f ms after %s, and at worst %.1f ms\n", milliseconds(delays[len(delays)/2]), c.event, milliseconds(delays[len(delays)-1]))
	}
	return nil
}

func (b *bench) jobMemory() error {
	const distinctLines = "seq -f 'line %.0f of a long build log' 99999 >lines; while cat lines; do :; done | head -c 1000000000"
	for _, style := range []string{"plain", "opencode"} {
		id, err := b.inJobSession("sh", "--background", "sleep 0.2; "+distinctLines)
		if err != nil {
			return err
		}
		s, err := b.run(job{dir: b.scratch, argv: []string{b.adze, "--session", jobSession, "--style", style, "job", "wait", id}, output: io.Discard})
		if err != nil {
			return err
		}
		fmt.Printf("job wait in the %s style, 1 GB of lines: peak %.0f MB, %.0f ms, %.0f ms of CPU\n", style, megabytes(s.peak), milliseconds(s.wall), milliseconds(s.cpu))
	}
	// Nobody waits for the process that holds the jobs, so no peak above counts it.
	peak, err := b.inJobSession("sh", "awk '/VmHWM/ { print $2 }' /proc/$PPID/status 2>/dev/null || ps -o rss= -p $PPID")
	if err != nil {
		return err
	}
	fmt.Printf("the process that held those jobs: peak %s kB\n", peak)
	return os.RemoveAll(filepath.Join(os.Getenv("XDG_STATE_HOME"), "adze", "output"))
}
