package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"adze/internal/engine/index"
)

// indexSearches run from rare names to a common one, and one that no index can serve.
func indexSearches() [][]string {
	return [][]string{
		{"-n", "PM_RESUME"}, {"-n", "-i", "tcp_fastopen_defer"}, {"-n", "ERR_SYS|PME_TURN_OFF|LINK_REQ_RST|CFG_BME_EVT"},
		{"-n", `struct \w+ \*alloc_netdev`}, {"-n", "-w", "copy_process"}, {"-n", "no_such_symbol_anywhere"},
		{"-n", "-w", "spin_lock"}, {"-n", `[0-9a-f]{8}-[0-9a-f]{4}`}, {"--files"},
	}
}

const rareSearches = 6 // the first of indexSearches

func indexSuite(b *bench, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder that bench/corpora filled")
	}
	dir := filepath.Join(args[0], "linux")
	defer b.run(command(dir, b.adze, "index", "--stop")) //nolint:errcheck // it would leave with its cache
	if err := b.indexWithoutSetUp(dir); err != nil {
		return err
	}
	if err := b.indexBuild(dir); err != nil {
		return err
	}
	if err := b.indexRaces(dir, "without a watcher"); err != nil {
		return err
	}
	status, err := b.index(dir, "--watch")
	if err != nil {
		return err
	}
	if err := b.indexRaces(dir, "with a watcher"); err != nil {
		return err
	}
	return watcherCost(status.Watcher.PID)
}

func (b *bench) index(dir, flag string) (status index.Status, err error) {
	var out bytes.Buffer
	if _, err := b.run(job{dir: dir, argv: []string{b.adze, "index", "--json", flag}, output: &out}); err != nil {
		return status, err
	}
	return status, json.Unmarshal(out.Bytes(), &status)
}

// indexWithoutSetUp races an agent's search some time after its first, which starts a build.
func (b *bench) indexWithoutSetUp(dir string) error {
	const wait = 20 * time.Second
	search := command(dir, b.adze, "call", "grep", `{"pattern": "copy_process"}`)
	os.Unsetenv("CI")
	_, err := b.run(search)
	os.Setenv("CI", "1")
	if err != nil {
		return err
	}
	time.Sleep(wait)
	r, err := b.race(search, ripgrep(dir, "-n", "copy_process"))
	if err == nil {
		fmt.Printf("%6.3f of ripgrep's time for an agent's search, %v after its first\n", r.ratio, wait)
	}
	return err
}

func (b *bench) indexBuild(dir string) error {
	search, refresh := ripgrep(dir, "-n", "PM_RESUME"), command(dir, b.adze, "index")
	build := refresh
	build.before = func() error { _, err := b.index(dir, "--remove"); return err }
	for _, c := range []struct {
		what string
		job
	}{{"build", build}, {"refresh with nothing changed", refresh}} {
		r, err := b.race(c.job, search)
		if err != nil {
			return err
		}
		fmt.Printf("%s: %.1f searches by ripgrep, %.2f s, peak %.0f MB\n", c.what, r.ratio, r.ours.wall.Seconds(), megabytes(r.ours.peak))
	}
	status, err := b.index(dir, "--status")
	if err == nil {
		fmt.Printf("on disk: %.0f MB, %.1f%% of %d files\n", megabytes(status.Size), 100*float64(status.Size)/float64(status.Bytes), status.Files)
	}
	return err
}

func (b *bench) indexRaces(dir, how string) error {
	var ratios []float64
	for _, args := range indexSearches() {
		w := workload{args: args}
		r, err := b.raceRipgrep(dir, w)
		if err != nil {
			return err
		}
		ratios = append(ratios, r.ratio)
		fmt.Printf("%6.3f  adze %7.1f ms  rg %7.1f ms  %v\n", r.ratio, milliseconds(r.ours.wall), milliseconds(r.theirs.wall), w)
	}
	fmt.Printf("%6.3f of ripgrep's time %s (geometric mean of the first %d)\n", geometricMean(ratios[:rareSearches]), how, rareSearches)
	return nil
}

func watcherCost(pid int) error {
	const idle = 10 * time.Second
	proc := "/proc/" + strconv.Itoa(pid)
	before := cpuTime(proc)
	time.Sleep(idle)
	status, err := os.ReadFile(proc + "/status")
	if err != nil {
		return err
	}
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		return err
	}
	fmt.Printf("the watcher: peak %.0f MB, %.2f ms of CPU in %v of idling\n", megabytes(kilobytes<<10), milliseconds(cpuTime(proc)-before), idle)
	return nil
}

// cpuTime sums that of a process's threads, which the scheduler counts in nanoseconds.
func cpuTime(proc string) (total time.Duration) {
	threads, _ := filepath.Glob(proc + "/task/*/schedstat")
	for _, thread := range threads {
		var spent int64
		text, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(text), &spent)
		total += time.Duration(spent)
	}
	return total
}
