package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

// structureSuite measures what a knowledge of structure costs. ctags, ast-grep and rg must be on PATH.
func structureSuite(b *bench, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder of corpora; bench/corpora makes one")
	}
	goTree, linux := filepath.Join(args[0], "go"), filepath.Join(args[0], "linux")
	outline := command(goTree, b.adze, "outline", ".")
	search := func(tree, name string, flags ...string) job {
		return command(tree, append([]string{b.adze, "grep", "--style", "opencode", name}, flags...)...)
	}
	const noNotes = "--limit=100" // the same page, but a caller who sets a limit gets no overview
	fmt.Println("| Job | Against | CPU time | Wall time |\n|---|---|--:|--:|")
	for _, r := range []struct {
		name, against string
		ours, theirs  job
	}{
		{"Outline the Go tree", "`ctags -R`", outline, command(goTree, "ctags", "-R", "--sort=no", "--languages=Go", "-f", "-")},
		{"Outline the Go tree", "`ast-grep outline`", outline, command(goTree, "ast-grep", "outline", ".")},
		{"`read --symbol tcp_sendmsg` in Linux", "`rg -w tcp_sendmsg`", command(linux, b.adze, "read", "--symbol", "tcp_sendmsg"), command(linux, "rg", "-w", "tcp_sendmsg", ".")},
		{"Search Linux for `kmalloc`", "the same without notes", search(linux, "kmalloc"), search(linux, "kmalloc", noNotes)},
		{"Search Go for `Reader`", "the same without notes", search(goTree, "Reader"), search(goTree, "Reader", noNotes)},
		{"Search Linux for `tcp_sendmgs`", "a search for `tcp_sendmsg`", search(linux, "tcp_sendmgs"), search(linux, "tcp_sendmsg")},
		{"Search Go for `err_abort_handler`", "a search for `ErrAbortHandler`", search(goTree, "err_abort_handler"), search(goTree, "ErrAbortHandler")},
	} {
		if _, err := b.run(r.ours); err != nil { // so that neither side meets a cold cache
			return err
		}
		result, err := b.race(r.ours, r.theirs)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %.2f | %.2f |\n", r.name, r.against, result.ours.cpu.Seconds()/result.theirs.cpu.Seconds(), result.ratio)
	}
	return nil
}
