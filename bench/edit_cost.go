package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// editCostSuite needs no corpus.
func editCostSuite(b *bench, _ []string) error { return b.editCost() }

func (b *bench) editCost() error {
	if err := b.editPeaks(); err != nil {
		return err
	}
	return b.manyEdits()
}

// editPeaks prints the peak memory of big changes beside its bound: five times the file's size, and 50 MB.
func (b *bench) editPeaks() error {
	const numbers, emptyLines, oneLine = "seq 4000000", `yes '' | head -c 50000000`, `yes 'var a=1;' | tr -d '\n' | head -c 31000000`
	for _, c := range []struct {
		what, makeFile string
		args           []string
	}{
		{"short lines", numbers, []string{"edit", "sub", "$", ",", "file"}},
		{"short lines", numbers, []string{"edit", "sub", "--json", "$", ",", "file"}},
		{"empty lines", emptyLines, []string{"edit", "sub", "^", "x", "file"}},
		{"one line", oneLine, []string{"edit", "sub", "a=", "bb=", "file"}},
	} {
		if err := b.shell(b.scratch, c.makeFile+" > file"); err != nil {
			return err
		}
		info, err := os.Stat(filepath.Join(b.scratch, "file"))
		if err != nil {
			return err
		}
		s, err := b.run(command(b.scratch, append([]string{b.adze}, c.args...)...))
		if err != nil {
			return err
		}
		size := megabytes(info.Size())
		fmt.Printf("%s (%.0f MB of %s): peak %.0f MB, of %.0f allowed\n", strings.Join(c.args, " "), size, c.what, megabytes(s.peak), 5*size+50)
	}
	return nil
}

// manyEdits prints what ten times as many edits cost, in a file ten times the size.
func (b *bench) manyEdits() error {
	small, large := filepath.Join(b.scratch, "few"), filepath.Join(b.scratch, "many")
	if err := cmp.Or(layEdits(small, 2000), layEdits(large, 20_000)); err != nil {
		return err
	}
	for _, script := range []string{"edit multi file --dry-run < edits", "patch --dry-run sections"} {
		in := func(dir string) job { return command(dir, "sh", "-c", `"$0" `+script+" || exit 2", b.adze) }
		r, err := b.race(in(large), in(small))
		if err != nil {
			return err
		}
		fmt.Printf("from 2,000 to 20,000 edits (%s): %.1f times the time, %.0f ms (CPU %.0f against %.0f)\n", script, r.ratio,
			milliseconds(r.ours.wall), milliseconds(r.ours.cpu), milliseconds(r.theirs.cpu))
	}
	return nil
}

// layEdits writes a file, and n edits of every fifth line both as JSON and as an envelope with a section for each.
func layEdits(dir string, n int) error {
	var file bytes.Buffer
	var edits, sections []string
	for i := range 5 * n {
		line := fmt.Sprintf("line %d of the file", i)
		file.WriteString(line + "\n")
		if i%5 == 0 {
			edits = append(edits, fmt.Sprintf(`{"old":%q,"new":%q}`, line, strings.ToUpper(line)))
			sections = append(sections, fmt.Sprintf("*** Update File: file\n-%s\n+%s\n", line, strings.ToUpper(line)))
		}
	}
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644) }
	return cmp.Or(os.Mkdir(dir, 0o755), write("file", file.String()), write("edits", "["+strings.Join(edits, ",")+"]"),
		write("sections", "*** Begin Patch\n"+strings.Join(sections, "")+"*** End Patch\n"))
}
