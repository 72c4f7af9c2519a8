package main

import (
	_ "embed" // for the workloads
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A workload is a search, in ripgrep's arguments.
type workload struct {
	group, folder string
	args          []string
}

//go:embed workloads.tsv
var workloadTable string

func workloads() []workload {
	var all []workload
	for line := range strings.Lines(workloadTable) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if line[0] != '#' {
			all = append(all, workload{fields[0], fields[1], fields[2:]})
		}
	}
	return all
}

func (w workload) String() string {
	words := slices.Clone(w.args)
	for i, word := range words {
		if strings.ContainsAny(word, ` |\*[$^<(`) {
			words[i] = "'" + word + "'"
		}
	}
	return strings.Join(words, " ")
}

func (b *bench) grep(dir string, args ...string) job {
	return command(dir, append([]string{b.adze, "grep"}, args...)...)
}

func ripgrep(dir string, args ...string) job { return command(dir, append([]string{"rg"}, args...)...) }

// piped turns a last argument <FILE into a pipe from that file.
func piped(j job) job {
	last := len(j.argv) - 1
	if file, ok := strings.CutPrefix(j.argv[last], "<"); ok && last > 1 && !strings.HasPrefix(j.argv[last-1], "-") {
		j.argv = append([]string{"sh", "-c", `cat "$0" | "$@"`, file}, j.argv[:last]...)
	}
	return j
}

// raceRipgrep races a search, after checking that both print the same lines. JSON holds timings, and is not compared.
func (b *bench) raceRipgrep(dir string, w workload) (result, error) {
	ours, theirs := piped(b.grep(dir, w.args...)), piped(ripgrep(dir, w.args...))
	got, err := b.printed(ours)
	if err != nil {
		return result{}, err
	}
	want, err := b.printed(theirs)
	if err != nil {
		return result{}, err
	}
	if got != want && !slices.Contains(w.args, "--json") {
		return result{}, fmt.Errorf("adze and ripgrep print different lines for %v in %s", w, dir)
	}
	return b.race(ours, theirs)
}

func grepSuite(b *bench, args []string) error {
	if len(args) == 0 {
		return errors.New("name a folder to search")
	}
	searches := [][]string{args[1:]}
	if len(args) == 1 {
		searches = [][]string{
			{"--files"}, {"-n", "deprecated_since"}, {"-n", "-i", "todo|fixme"}, {"-n", "-w", "size"},
			{"-n", `\w+_error\(`}, {"-c", `[0-9]{4}-[0-9]{2}`}, {"-n", "return"},
		}
	}
	var ratios []float64
	for _, search := range searches {
		w := workload{args: search}
		r, err := b.raceRipgrep(args[0], w)
		if err != nil {
			return err
		}
		ratios = append(ratios, r.ratio)
		fmt.Printf("%6.3f  adze %7.1f ms  rg %7.1f ms  %v\n", r.ratio, milliseconds(r.ours.wall), milliseconds(r.theirs.wall), w)
	}
	fmt.Printf("%6.3f of ripgrep's time (geometric mean)\n", geometricMean(ratios))
	return nil
}

// A row is a workload's times, as shares of ripgrep's. ugrep's is 0 where it did not run.
type row struct {
	workload
	adze float64
}

// ugrep returns the nearest search in ugrep, if it is installed and has the flags.
func ugrep(dir string, w workload) (job, bool) {
	if _, err := exec.LookPath("ugrep"); err != nil || w.group == "list" || w.group == "core" || w.group == "other" {
		return job{}, false
	}
	return command(dir, append([]string{"ugrep", "-r", "-I", "--ignore-files"}, w.args...)...), true
}

// tableSuite prints Markdown. The folder of corpora holds linux, go, big and text, as bench/corpora makes them.
func tableSuite(b *bench, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder of corpora; bench/corpora makes one")
	}
	fmt.Println("| Group | Corpus | Arguments | ripgrep, ms | adze | ugrep |\n|---|---|---|--:|--:|--:|")
	var rows []row
	for _, w := range workloads() {
		if b.group != "" && w.group != b.group {
			continue
		}
		dir := filepath.Join(args[0], w.folder)
		r, err := b.raceRipgrep(dir, w)
		if err != nil {
			return err
		}
		next, theirs := row{workload: w, adze: r.ratio}, ""
		if j, ok := ugrep(dir, w); ok {
			u, err := b.race(j, ripgrep(dir, w.args...))
			if err != nil {
				return err
			}
			theirs = fmt.Sprintf("%.2f", u.ratio)
		}
		rows = append(rows, next)
		fmt.Printf("| %s | %s | `%s` | %.1f | %.2f | %s |\n", w.group, w.folder, strings.ReplaceAll(w.String(), "|", `\|`), milliseconds(r.theirs.wall), r.ratio, theirs)
	}
	printMeans(rows)
	return nil
}

func printMeans(rows []row) {
	fmt.Println("\n| Group | Geometric mean | Worst |\n|---|--:|--:|")
	var ratios []float64
	for i, r := range rows {
		ratios = append(ratios, r.adze)
		if i == len(rows)-1 || rows[i+1].group != r.group {
			fmt.Printf("| %s | %.2f | %.2f |\n", r.group, geometricMean(ratios), slices.Max(ratios))
			ratios = nil
		}
	}
}
