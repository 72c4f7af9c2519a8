// Command bench measures adze beside the tools that it stands in for. Figures are
// ratios from one run, since times from different runs or machines do not compare.
//
//	go run ./bench [-adze BINARY] [-pairs N] [-group GROUP] SUITE [ARGUMENT...]
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

// A suite is one set of measurements.
type suite struct {
	name, usage string
	run         func(b *bench, args []string) error
}

func suites() []suite {
	return []suite{
		{"grep", "FOLDER [FLAGS...]: race one search, or everyday ones, against ripgrep", grepSuite},
		{"table", "CORPORA: race the workloads of docs/performance.md against ripgrep and ugrep", tableSuite},
		{"limits", "CORPORA: peak memory, growth with the input, and hard patterns", limitsSuite},
		{"index", "CORPORA: building an index, searches with it and with a watcher, and what that costs", indexSuite},
		{"lists", "FILE: race up to 10,000 patterns from -f against ripgrep", listsSuite},
		{"sh", ": the cost of a call, and the speed and memory of 1 GB of output", shSuite},
		{"job", ": how soon a wait returns, and the memory for a job that prints 1 GB", jobSuite},
		{"tools", "CORPORA: what guards cost a search, and an MCP server over 10,000 calls", toolsSuite},
		{"edit", "CORPORA: race patch against git apply and edit sub against sed, and growth with a file; set TMPDIR=/dev/shm", editSuite},
		{"structure", "CORPORA: race outline against ctags and ast-grep, and measure read --symbol and the notes of a search", structureSuite},
		{"edit-cost", ": the peak memory of big changes, and growth with the number of edits", editCostSuite},
		{"accuracy", "LANGUAGE=FOLDER...: the definitions found in each project against an oracle, and the sound files flagged", accuracySuite},
		{"syntax", "LANGUAGE=FOLDER...: the share of broken edits that the syntax check catches, in Go or Python", syntaxSuite},
	}
}

// A bench is what all suites share.
type bench struct {
	adze    string // the binary
	pairs   int
	group   string // of workloads, or all if empty
	scratch string // a folder that is removed at the end
}

func main() {
	b := new(bench)
	flag.StringVar(&b.adze, "adze", "", "the `BINARY` to measure; by default this checkout is built")
	flag.IntVar(&b.pairs, "pairs", 7, "how often each side of a race runs")
	flag.StringVar(&b.group, "group", "", "race only this `GROUP` of the table")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench [FLAGS] SUITE [ARGUMENT...]")
		for _, s := range suites() {
			fmt.Fprintf(os.Stderr, "  %-9s %s\n", s.name, s.usage)
		}
		flag.PrintDefaults()
	}
	flag.Parse()
	i := slices.IndexFunc(suites(), func(s suite) bool { return s.name == flag.Arg(0) })
	if i < 0 || b.pairs < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.start(suites()[i], flag.Args()[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) start(s suite, args []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "adze-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.adze == "" {
		b.adze = filepath.Join(b.scratch, "adze")
		build := exec.Command("go", "build", "-o", b.adze, "adze")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building adze: %w", err)
		}
	}
	if b.adze, err = filepath.Abs(b.adze); err != nil {
		return err
	}
	// Neither the user's settings nor their indexes may bear on a figure.
	os.Setenv("CI", "1") // or an agent's search would start to index the tree
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		os.Setenv(name, filepath.Join(b.scratch, name))
	}
	for _, name := range []string{"ADZE_STYLE", "ADZE_ROOT", "ADZE_SESSION", "ADZE_CONFIG", "RIPGREP_CONFIG_PATH"} {
		os.Unsetenv(name)
	}
	return s.run(b, args)
}
