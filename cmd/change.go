package cmd

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/ops"
	"adze/render/gemini"
	"adze/render/opencode"
)

const (
	dryRunHelp = "print the diff, and write nothing"
	noUndoHelp = "keep no record for undo, and go ahead where none can be kept"
)

// changeFlags adds the flags of every command that changes files.
func changeFlags(c *cobra.Command, flags *ops.ChangeFlags) {
	c.Flags().BoolVar(&flags.DryRun, "dry-run", false, dryRunHelp)
	c.Flags().BoolVar(&flags.NoUndo, "no-undo", false, noUndoHelp)
}

// changeView returns what the style in force needs of a change. JSON is never cut.
func (a *app) changeView() ops.ChangeView {
	if a.json {
		return ops.ChangeView{}
	}
	return byStyle(a, ops.ChangeView{}, opencode.ChangeView(), gemini.ChangeView())
}

// change runs an operation that changes files, and prints its result. A signal stops it before it writes, or else lets it finish.
func change[Req any](a *app, c *cobra.Command, req Req, operation func(context.Context, Req, ops.ChangeView) (*ops.ChangeResult, error)) error {
	view := a.changeView()
	view.Shield = interruptible
	result, err := operation(c.Context(), req, view)
	if err != nil {
		return err
	}
	if err := a.showChange(result); err != nil || result.Action != ops.ActionSub || result.TotalFiles > 0 {
		return err
	}
	return nothingFound
}

func (a *app) showChange(result *ops.ChangeResult) error {
	printer := a.printer()
	if err := show(a, result, printer.Change, opencode.Change, gemini.Change); err != nil || a.json {
		return err
	}
	err := a.out.Flush()
	for _, note := range byStyle(a, printer.ChangeNotes(result), nil, nil) {
		fmt.Fprintln(a.stderr, note)
	}
	return err
}

// textArgument opens the operations, and leaves in text the value of --text, or else all of stdin.
func (a *app) textArgument(c *cobra.Command, text *string) (*ops.Ops, error) {
	o, err := a.open()
	if err != nil || c.Flags().Changed("text") {
		return o, err
	}
	*text, err = a.stdinText("text")
	return o, err
}

// stdinText returns all of stdin, which stands in for a flag. An empty one is more often a broken pipeline than a wish.
func (a *app) stdinText(flag string) (string, error) {
	data, err := a.readStdin(editor.MaxSize, "give the text with --"+flag+", or pipe it in")
	if err == nil && len(data) == 0 {
		err = fault.New(fault.Invalid, "stdin is empty, so nothing was written; give the text with --%s or on stdin, or say --%[1]s '' if none is meant", flag)
	}
	return string(data), err
}
