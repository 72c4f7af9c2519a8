package main

import (
	"bufio"
	"fmt"
	"hash/crc64"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A job is a command to measure.
type job struct {
	dir    string
	argv   []string
	before func() error // runs first each time, off the clock; may be nil
	output io.Writer    // nil is a file, which printed reads
}

func command(dir string, argv ...string) job { return job{dir: dir, argv: argv} }

// A sample is what one run took.
type sample struct {
	wall, cpu time.Duration
	peak      int64 // resident bytes; never less than this program's own
}

func (b *bench) outputPath() string { return filepath.Join(b.scratch, "output") }

// run runs j once. Exit status 1, for nothing found, is no failure.
func (b *bench) run(j job) (sample, error) {
	if j.before != nil {
		if err := j.before(); err != nil {
			return sample{}, err
		}
	}
	_ = os.Remove(b.outputPath()) // truncating it instead would have some file systems write it out at once
	file, err := os.Create(b.outputPath())
	if err != nil {
		return sample{}, err
	}
	defer file.Close()
	c := exec.Command(j.argv[0], j.argv[1:]...)
	c.Dir, c.Stdout, c.Stderr = j.dir, j.output, os.Stderr
	if j.output == nil {
		c.Stdout = file
	}
	start := time.Now()
	err = c.Run()
	wall := time.Since(start)
	if state := c.ProcessState; err != nil && (state == nil || state.ExitCode() != 1) {
		return sample{}, fmt.Errorf("%s: %w", strings.Join(j.argv, " "), err)
	}
	return sample{wall, c.ProcessState.UserTime() + c.ProcessState.SystemTime(), peakMemory(c.ProcessState)}, nil
}

// printed runs j, and returns a sum of its lines that does not depend on their order.
func (b *bench) printed(j job) (sum uint64, err error) {
	if _, err := b.run(j); err != nil {
		return 0, err
	}
	file, err := os.Open(b.outputPath())
	if err != nil {
		return 0, err
	}
	defer file.Close()
	table, lines := crc64.MakeTable(crc64.ECMA), bufio.NewScanner(file)
	lines.Buffer(nil, math.MaxInt)
	for lines.Scan() {
		sum += 1 + crc64.Checksum(lines.Bytes(), table)
	}
	return sum, lines.Err()
}

// A result is the medians of a race.
type result struct {
	ratio        float64 // of our wall time to theirs, pair by pair
	ours, theirs sample
}

// race runs two jobs in turn, so that a change in the machine's load falls on both. Short ones run ten times as often.
func (b *bench) race(ours, theirs job) (result, error) {
	var ratios []float64
	var oursAll, theirsAll []sample
	for pairs := b.pairs; len(ratios) < pairs; {
		x, err := b.run(ours)
		if err != nil {
			return result{}, err
		}
		y, err := b.run(theirs)
		if err != nil {
			return result{}, err
		}
		if y.wall < 20*time.Millisecond {
			pairs = 10 * b.pairs
		}
		ratios, oursAll, theirsAll = append(ratios, x.wall.Seconds()/y.wall.Seconds()), append(oursAll, x), append(theirsAll, y)
	}
	slices.Sort(ratios)
	return result{ratios[len(ratios)/2], median(oursAll), median(theirsAll)}, nil
}

// median returns the sample with the middle wall time, with the highest peak of all.
func median(samples []sample) sample {
	slices.SortFunc(samples, func(a, b sample) int { return int(a.wall - b.wall) })
	middle := samples[len(samples)/2]
	for _, s := range samples {
		middle.peak = max(middle.peak, s.peak)
	}
	return middle
}

func geometricMean(ratios []float64) float64 {
	logs := 0.0
	for _, ratio := range ratios {
		logs += math.Log(ratio)
	}
	return math.Exp(logs / float64(len(ratios)))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }
func megabytes(n int64) float64            { return float64(n) / 1e6 }
