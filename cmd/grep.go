package cmd

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/tools/grep"
	"adze/internal/tools/grep/printer"
)

func init() { register("grep", finding, newGrep) }

func newGrep(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "grep [FLAGS] PATTERN [PATH...]",
		Short: "Search the contents of files",
		Long: `Search the contents of files.

The plain style is ripgrep: its flags, patterns, ignore rules and output, in path
order. The agent styles see dot-files too, and show 100 matching lines at a time.
Most switches have a twin that undoes them, such as --no-hidden.`,
		Example: `  adze grep -n 'func \w+Error' src
  adze grep -i todo -t py -C 2
  adze grep --forbid 'console\.log' --include '*.ts'
  adze grep --style opencode needle --offset 100`,
		DisableFlagParsing: true,
		RunE:               a.grep,
	}
	a.declareLater(c, func() []optionGroup { return new(grepFlags).options() })
	return c
}

func (a *app) grep(c *cobra.Command, args []string) error {
	env, f, operands, err := a.parseGrep(c, args)
	if err != nil {
		return err
	}
	if done, err := a.grepInfo(c, f); done {
		return err
	}
	req := f.request(operands)
	readsStdin := slices.Contains(req.Path, "-") || slices.Contains(req.File, "-") || len(req.Path) == 0 && grep.IsPiped(a.stdin)
	if !readsStdin {
		env = a.showProgress(env, "Searching")
	}
	req.Console = &grep.Console{Display: a.display(), Stdin: a.stdin, Out: a.unbuffered, Warn: a.warnOfPath}
	if stderr := a.messages; req.Format != "" { // a job's runner obeys stderr too, and a message may hold a file's name
		a.messages = printer.Inert(stderr)
		if req.Format == printer.FormatGitHub {
			req.Console.Warn = func(err error) { fmt.Fprint(stderr, printer.GitHubError(err)) }
		}
	}
	r, err := grep.Tool.Call(c.Context(), env, grep.NewArgs(req))
	closed := errors.Is(err, syscall.EPIPE)
	switch {
	case r == nil || closed && !r.Forbid:
		return err
	case closed: // what it printed was a match, and a check must not pass because its reader left
		return nothingFound
	}
	return a.grepOutcome(env, r, req.Quiet, err)
}

// grepOutcome prints what has not been streamed, and gives ripgrep's exit status.
func (a *app) grepOutcome(env *tool.Env, r *grep.Result, quiet bool, cutShort error) error {
	if err := a.printAsides(env.Print(a.out, a.display(), r)); err != nil {
		return err
	}
	if r.Page != nil && !r.Page.Bare {
		if err := a.afterWalk(r.Errors); err != nil {
			return err
		}
	}
	switch {
	case cutShort != nil:
		return cutShort
	case r.Failed && (!r.Matched || !quiet || r.Forbid):
		return failed
	case r.Matched == r.Forbid:
		return nothingFound
	}
	return nil
}

// ripgrepVersion is that of the ripgrep whose flags and output the plain style has.
const ripgrepVersion = "15.2.0"

// grepInfo answers the flags that ask for something other than a search, and reports whether there was one.
func (a *app) grepInfo(c *cobra.Command, f *grepFlags) (bool, error) {
	switch {
	case f.help:
		return true, c.Help()
	case f.version && a.program == "rg": // programs that look for ripgrep read its version from the start
		fmt.Fprintf(a.out, "ripgrep %s (adze %s)\n", ripgrepVersion, version())
	case f.version:
		fmt.Fprintf(a.out, "adze %s, with the flags of ripgrep %s\n", version(), ripgrepVersion)
	case f.pcre2Version:
		fmt.Fprintln(a.out, "-P runs on a backtracker of adze's own, which has look-around and back-references, but not all of PCRE2")
	case f.generate != "":
		return true, a.generate(c, f.generate)
	case f.typeList:
		table, err := f.TypeTable()
		for _, name := range slices.Sorted(maps.Keys(table)) {
			fmt.Fprintf(a.out, "%s: %s\n", name, strings.Join(slices.Sorted(slices.Values(table[name])), ", "))
		}
		return true, err
	default:
		return false, nil
	}
	return true, nil
}
