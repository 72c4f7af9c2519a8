package cmd

import (
	"errors"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tools/edit"
	"adze/internal/tools/grep"

	"github.com/spf13/cobra"
)

func newEditSub(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "sub [FLAGS] PATTERN NEW [PATH...]",
		Short: "Replace a pattern in every file that grep finds",
		Long: `Replace each match of PATTERN with NEW, in every file that grep finds in this style.

In NEW, $1 and $name stand for groups, and $$ for a dollar sign. Every file changes
or none does, and one undo takes all of them back. Binary files and the folders
of version control are left alone, and lines keep their endings. The exit status
is 1 if nothing matches, and with --check if something would change.`,
		Example: `  adze edit sub -w oldName newName --dry-run
  adze edit sub 'get\((\w+)\)' 'load($1, 0)' src -t js
  adze edit sub -F -- '--colour' '--color' docs`,
		DisableFlagParsing: true,
		RunE:               a.sub,
	}
	a.declareLater(c, func() []optionGroup { return new(subFlags).options() })
	return c
}

type subFlags struct {
	grepFlags
	req         edit.SubRequest
	interactive bool
}

func (f *subFlags) options() []optionGroup {
	most := counts(func(n int) { f.MaxCount = new(int64(n)) })
	encoding := action{set: func(name string) error {
		f.req.Encoding = name
		return nil
	}}
	return []optionGroup{f.patternOptions(), f.fileOptions(), f.ignoreOptions(), {"Changing", []option{
		{"max-count", "m", "N", "change only the first N matching lines of each file", most, ""},
		{"text", "a", "", "change binary files too", onOff(&f.req.Binary), "no-text"},
		{"dry-run", "", "", dryRunHelp, onOff(&f.req.DryRun), ""},
		{"check", "", "", "write nothing, and exit 1 if something would change", onOff(&f.req.Check), ""},
		{"interactive", "", "", "ask about each change, and then make the accepted ones together", onOff(&f.interactive), ""},
		{"stat", "", "", "print counts by file in place of the diff", onOff(&f.req.Stat), ""},
		{"no-undo", "", "", noUndoHelp, onOff(&f.req.NoUndo), ""},
		{"force", "", "", forceHelp, onOff(&f.req.Force), ""},
		{"encoding", "E", "NAME", strings.ReplaceAll(encodingHelp, "`", ""), encoding, ""},
		{"help", "h", "", "print this help", onOff(&f.help), ""},
	}}}
}

func (f *subFlags) request(operands []string) (edit.SubRequest, error) {
	req := f.req
	req.Matching, req.Selection, req.In, req.Shield = f.Matching, f.Selection, f.In, interruptible
	if req.Pattern == nil && req.File == nil && len(operands) > 0 {
		req.Pattern, operands = operands[:1], operands[1:]
	}
	if len(operands) == 0 {
		return req, errors.New("a pattern and its new text are both needed; to delete the matches, give ''")
	}
	req.DryRun = req.DryRun || req.Check
	req.New, req.Path = operands[0], operands[1:]
	if f.MaxCount != nil {
		req.MaxCount = int(*f.MaxCount)
		if req.MaxCount == 0 {
			return req, errors.New("--max-count must be 1 or more")
		}
	}
	return req, nil
}

func (a *app) sub(c *cobra.Command, args []string) error {
	f := new(subFlags)
	p := &parser{groups: f.options(), common: c.Root().PersistentFlags()}
	operands, err := p.parse(args)
	if err != nil {
		return flagError(c, err)
	}
	if f.help {
		return c.Help()
	}
	req, err := f.request(operands)
	if err != nil {
		return flagError(c, err)
	}
	if len(req.Path) == 0 && !f.interactive && !req.Check && grep.IsPiped(a.stdin) {
		return fault.New(fault.Invalid, "stdin is a pipe or a file, and edit sub changes files, not stdin, so nothing was changed; name a path, such as . for this folder, or to filter stdin use grep --passthru --replace")
	}
	env, err := a.open()
	if err != nil {
		return err
	}
	if f.interactive {
		req.Ask = a.asker(env)
	}
	r, err := changed(a, c, env, &edit.Sub, req)
	if err == nil && (req.Check && r.Differs() || !req.Check && r.TotalFiles == 0) {
		return nothingFound
	}
	return err
}
