package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// editSuite works in the scratch folder. The peers do not sync, so that should lie on a memory file system.
func editSuite(b *bench, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder of corpora, and set TMPDIR to a memory file system such as /dev/shm")
	}
	fmt.Println("working in", b.scratch)
	tree := filepath.Join(b.scratch, "tree")
	if err := os.CopyFS(tree, os.DirFS(filepath.Join(args[0], "go"))); err != nil {
		return err
	}
	if err := b.shell(tree, "git init -q && git add -A"); err != nil {
		return err
	}
	if err := b.racePatch(tree); err != nil {
		return err
	}
	for _, word := range []string{"ErrUnexpectedEOF", "Errorf", "return"} {
		sed := fmt.Sprintf("rg -l0 %[1]s | xargs -0 sed -i s/%[1]s/Changed/g", word)
		if err := b.raceChange(tree, "edit sub "+word+" Changed", "rg -l | xargs sed -i", []string{"edit", "sub", word, "Changed"}, "sh", "-c", sed); err != nil {
			return err
		}
	}
	if err := b.editGrowth(); err != nil {
		return err
	}
	return b.editCost()
}

func (b *bench) shell(dir, script string) error {
	_, err := b.run(command(dir, "sh", "-c", script+" || exit 2"))
	return err
}

// racePatch applies a patch that changes every fiftieth line of a thousand files.
func (b *bench) racePatch(tree string) error {
	patch := filepath.Join(b.scratch, "patch")
	script := `git ls-files '*.go' | grep -v testdata | awk 'NR % 4 == 0' | head -n 1000 | xargs sed -i '1~50s|$| // changed|' &&
		test "$(git diff --name-only | wc -l)" = 1000 && git diff > "` + patch + `"`
	if err := b.shell(tree, script); err != nil {
		return err
	}
	return b.raceChange(tree, "patch of 1,000 files", "git apply", []string{"patch", patch}, "git", "apply", "--whitespace=nowarn", patch)
}

// raceChange races two commands on fresh copies of a tree, after checking that both make the same change to it.
func (b *bench) raceChange(tree, what, peer string, args []string, peerArgv ...string) error {
	restore := func() error { return b.shell(tree, "git checkout -q .") }
	ours, theirs := job{dir: tree, argv: append([]string{b.adze}, args...), before: restore}, job{dir: tree, argv: peerArgv, before: restore}
	var sums []map[string][sha256.Size]byte
	for _, j := range []job{{dir: tree, argv: []string{"true"}, before: restore}, ours, theirs} {
		_, runErr := b.run(j)
		sum, err := fileSums(tree)
		if err := cmp.Or(runErr, err); err != nil {
			return err
		}
		sums = append(sums, sum)
	}
	changed := 0
	for path, sum := range sums[1] {
		if sum != sums[2][path] {
			return fmt.Errorf("%s: adze and %s leave %s different", what, peer, path)
		} else if sum != sums[0][path] {
			changed++
		}
	}
	r, err := b.race(ours, theirs)
	if err == nil {
		fmt.Printf("%s (%d files changed): %.2f of %s, %.0f ms against %.0f (CPU %.0f against %.0f), peak %.0f MB\n", what, changed, r.ratio, peer,
			milliseconds(r.ours.wall), milliseconds(r.theirs.wall), milliseconds(r.ours.cpu), milliseconds(r.theirs.cpu), megabytes(r.ours.peak))
	}
	return err
}

func fileSums(tree string) (map[string][sha256.Size]byte, error) {
	sums := map[string][sha256.Size]byte{}
	return sums, filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".git" {
			return cmp.Or(err, fs.SkipDir)
		}
		if !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(path)
			sums[path] = sha256.Sum256(content)
		}
		return err
	})
}

// editGrowth prints what a file ten times the size costs.
func (b *bench) editGrowth() error {
	small, large := filepath.Join(b.scratch, "5MB"), filepath.Join(b.scratch, "50MB")
	if err := cmp.Or(layBigFile(small, 100_000), layBigFile(large, 1_000_000)); err != nil {
		return err
	}
	for _, c := range []struct{ what, script string }{
		{"replace", `"$0" edit replace file --old 'the last line' --new x`},
		{"replace, re-indented", `"$0" edit replace file --old '  the last line' --new x 2>&1`},
		{"no match, with the nearest text", `"$0" edit replace file --old 'the lost line' --new x 2>&1 | grep 'the last line'`},
		{"sub, on every tenth line", `"$0" edit sub '(\d)0 of' '${1}0 in' file`},
		{"patch, each of its hunks off its line", `"$0" patch patch 2>&1`},
	} {
		in := func(dir string) job {
			return job{dir: dir, argv: []string{"sh", "-c", c.script + " || exit 2", b.adze}, before: func() error { return b.shell(dir, "cp original file") }}
		}
		r, err := b.race(in(large), in(small))
		if err != nil {
			return err
		}
		fmt.Printf("from 5 MB to 50 MB (%s): %.1f times the time, %.0f ms, peak %.0f MB\n", c.what, r.ratio, milliseconds(r.ours.wall), megabytes(r.ours.peak))
	}
	return nil
}

// layBigFile writes a file of lines of 50 bytes, and a patch for every hundredth.
func layBigFile(dir string, lines int) error {
	var file, patch bytes.Buffer
	patch.WriteString("--- a/file\n+++ b/file\n")
	line := func(n int) string { return fmt.Sprintf("line %07d of a file that is made to be edited\n", n) }
	for n := range lines {
		file.WriteString(line(n))
		if n%100 == 50 {
			fmt.Fprintf(&patch, "@@ -%d,3 +%[1]d,3 @@\n %s-%s+%s %s", n+7, line(n-1), line(n), strings.ToUpper(line(n)), line(n+1))
		}
	}
	file.WriteString("the last line\n")
	return cmp.Or(os.Mkdir(dir, 0o755), os.WriteFile(filepath.Join(dir, "original"), file.Bytes(), 0o644), os.WriteFile(filepath.Join(dir, "patch"), patch.Bytes(), 0o644))
}
