package cmd

import (
	"github.com/spf13/cobra"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/edit"
)

const (
	dryRunHelp   = "print the diff, and write nothing"
	noUndoHelp   = "keep no record for undo, and go ahead where none can be kept"
	forceHelp    = "make a change that is refused as likely to garble or lose text"
	encodingHelp = "the encoding, by its `NAME`, of files that have no byte-order mark"
)

// changeFlags adds the flags of every command that changes files.
// A signal stops such a command before it writes, or else lets it finish.
func changeFlags(c *cobra.Command, flags *edit.Flags) {
	flags.Shield = interruptible
	c.Flags().BoolVar(&flags.DryRun, "dry-run", false, dryRunHelp)
	c.Flags().BoolVar(&flags.NoUndo, "no-undo", false, noUndoHelp)
	c.Flags().BoolVar(&flags.Force, "force", false, forceHelp)
	c.Flags().StringVar(&flags.Encoding, "encoding", "", encodingHelp)
}

// change is changed, for a command that has no use for the result.
func change[Req any](a *app, c *cobra.Command, env *tool.Env, def *tool.Def[Req, *edit.Result], req Req) error {
	_, err := changed(a, c, env, def, req)
	return err
}

// changed calls a tool that changes files, and prints its result, which in JSON is never cut.
func changed[Req any](a *app, c *cobra.Command, env *tool.Env, def *tool.Def[Req, *edit.Result], req Req) (*edit.Result, error) {
	if a.json {
		style := env.Style
		style.Whole, style.SnippetContext = true, 0
		env = env.WithStyle(style)
	}
	result, err := def.Call(c.Context(), a.showProgress(env, "Working"), req)
	if err != nil {
		return nil, err
	}
	a.landed = result.Landed()
	if a.json {
		return result, result.WriteJSON(a.out)
	}
	return result, a.show(env, result)
}

// textArgument loads the settings, and leaves in text the value of --text, or else all of stdin.
func (a *app) textArgument(c *cobra.Command, text *string) (*tool.Env, error) {
	env, err := a.open()
	if err != nil || c.Flags().Changed("text") {
		return env, err
	}
	*text, err = a.stdinText("text")
	return env, err
}

// stdinText returns all of stdin, which stands in for a flag. An empty one is more often a broken pipeline than a wish.
func (a *app) stdinText(flag string) (string, error) {
	data, err := a.readStdin(editor.MaxSize, "give the text with --"+flag+", or pipe it in")
	if err == nil && len(data) == 0 {
		err = fault.New(fault.Invalid, "stdin is empty, so nothing was written; give the text with --%s or on stdin, or say --%[1]s '' if none is meant", flag)
	}
	return string(data), err
}
