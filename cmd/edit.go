package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"adze/editor"
	"adze/internal/base/textfile"
	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/read"
)

func init() { register("edit", changing, newEdit) }

func newEdit(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:   "edit SUBCOMMAND",
		Short: "View, create and change files",
		Long: `View, create and change files.

A change touches only the bytes asked for: line endings, tabs, encoding, mode,
owner and links all stay. It lands whole or not at all, and undo takes it back.`,
		Example: `  adze edit replace main.go --old 'retries = 3' --new 'retries = 5'
  adze edit insert main.go --line 0 --text '// Copyright 2026'
  adze edit sub 'OldName\b' NewName -t go --dry-run`,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) == 0 {
				return flagError(c, errors.New("a subcommand is missing, such as view, replace or sub"))
			}
			return unknownCommand(c, args[0])
		},
	}
	undo := newUndoAs(a, &edit.EditUndo)
	undo.Aliases = []string{"undo_edit"}
	c.AddCommand(
		newEditView(a),
		newEditCreate(a),
		newEditReplace(a),
		newEditInsert(a),
		newEditMulti(a),
		newEditSub(a),
		newEditInstruct(a),
		undo,
	)
	return c
}

func newEditView(a *app) *cobra.Command {
	var req read.ViewRequest
	c := &cobra.Command{
		Use:   "view PATH",
		Short: "Print a file's numbered lines, or a folder two levels deep",
		Long: `Print a file's lines behind their numbers, or the paths in a folder, two levels
deep and without dot-names. In a session, viewing a file counts as reading it.`,
		Example: `  adze edit view main.go --range 40,80
  adze edit view src`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			req.Path = args[0]
			_, err := call(c.Context(), a, &read.View, req)
			return err
		},
	}
	c.Flags().Var(&req.Range, "range", "show lines A to B, counted from 1; B may be -1 for the last")
	c.Flags().StringVar(&req.Encoding, "encoding", "", encodingHelp)
	return c
}

func newEditCreate(a *app) *cobra.Command {
	var req edit.CreateRequest
	c := &cobra.Command{
		Use:   "create FILE",
		Short: "Make a new file",
		Long: `Make a new file, and its folders, with exactly the text of --text or of stdin.
An existing file is refused; write overwrites one.`,
		Example: `  adze edit create docs/plan.md --text '# Plan'
  adze edit create pkg/__init__.py --text ''`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.textArgument(c, &req.Text)
			if err != nil {
				return err
			}
			req.Path = args[0]
			return change(a, c, env, &edit.Create, req)
		},
	}
	c.Flags().StringVar(&req.Text, "text", "", "the file's whole `TEXT` (default: stdin)")
	changeFlags(c, &req.Flags)
	return c
}

func newEditReplace(a *app) *cobra.Command {
	var req edit.ReplaceRequest
	c := &cobra.Command{
		Use:     "replace FILE --old TEXT --new TEXT",
		Aliases: []string{"str_replace"},
		Short:   "Replace a text that occurs once",
		Long: `Replace a literal text, which must occur exactly once, or as --count or --all say.

LF in the old text also matches CRLF, and new lines take the file's ending. If
there is no exact match, whole lines that differ only in white space at their ends
match, and the new text is re-indented. Otherwise the error shows the nearest text.`,
		Example: `  adze edit replace app.ini --old 'port = 80' --new 'port = 8080'
  adze edit replace main.go --old userID --new accountID --count 4
  adze edit replace main.go --old-file before.txt --new-file after.txt`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			if c.Flags().Changed("count") && req.Count < 1 {
				return flagError(c, errors.New("--count must be 1 or more"))
			}
			if err := a.textOrFile(c, env, "old", &req.Old); err != nil {
				return err
			}
			if err := a.textOrFile(c, env, "new", &req.New); err != nil {
				return err
			}
			req.Path = args[0]
			return change(a, c, env, &edit.Replace, req)
		},
	}
	flags := c.Flags()
	flags.StringVar(&req.Old, "old", "", "the `TEXT` to find")
	flags.StringVar(&req.New, "new", "", "the `TEXT` to put in its place; '' deletes it")
	flags.String("old-file", "", "take the old text from `FILE`; - is stdin")
	flags.String("new-file", "", "take the new text from `FILE`; - is stdin")
	flags.BoolVar(&req.All, "all", false, "replace every occurrence")
	flags.IntVar(&req.Count, "count", 0, "replace all occurrences, if there are exactly `N`")
	flags.BoolVar(&req.Exact, "exact", false, "never pass over differences in white space, or indent the new text")
	changeFlags(c, &req.Flags)
	return c
}

// textOrFile leaves in text the value of the flag name, or the content of its twin that names a file.
func (a *app) textOrFile(c *cobra.Command, env *tool.Env, name string, text *string) (err error) {
	file := c.Flags().Lookup(name + "-file")
	switch given := c.Flags().Changed(name); {
	case given == file.Changed:
		return flagError(c, fmt.Errorf("give the %s text with one of --%[1]s and --%[1]s-file", name))
	case given:
		return nil
	case file.Value.String() == "-":
		*text, err = a.stdinText(name)
	default:
		*text, err = env.ReadText("edit", file.Value.String(), editor.MaxSize)
	}
	*text = decodeText(*text)
	return err
}

// decodeText returns a text as UTF-8 if it was saved as UTF-16, and without the byte-order mark of the file that it came from.
func decodeText(text string) string {
	decoded, _ := textfile.Decode([]byte(text))
	return string(decoded)
}

func newEditInsert(a *app) *cobra.Command {
	var req edit.InsertRequest
	c := &cobra.Command{
		Use:   "insert FILE --line N",
		Short: "Add lines after a line",
		Long: `Add the text of --text, or of stdin, as whole lines after line N; 0 is the top.
The lines take the file's ending, and no blank one is added.`,
		Example: `  adze edit insert main.go --line 3 --text 'import "os"'
  adze edit insert README.md --line 0 < badges.md`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if !c.Flags().Changed("line") {
				return flagError(c, errors.New("--line is missing; 0 is the top"))
			}
			env, err := a.textArgument(c, &req.Text)
			if err != nil {
				return err
			}
			req.Path = args[0]
			return change(a, c, env, &edit.Insert, req)
		},
	}
	c.Flags().IntVar(&req.Line, "line", 0, "insert after line `N`")
	c.Flags().StringVar(&req.Text, "text", "", "the `TEXT` to insert (default: stdin)")
	changeFlags(c, &req.Flags)
	return c
}

func newEditMulti(a *app) *cobra.Command {
	var req edit.MultiRequest
	c := &cobra.Command{
		Use:   "multi [FILE]",
		Short: "Make several replacements, all or none",
		Long: `Make the replacements of a JSON array on stdin, in order, all or none.

Each has "old", "new" and "path", which FILE stands in for, and may have "all",
"count" and "exact", as for replace. One undo takes all of them back.`,
		Example: `  echo '[{"old":"cat","new":"dog"},{"old":"mew","new":"woof","all":true}]' | adze edit multi pets.txt
  adze edit multi < edits.json`,
		Args: operands(0, 1),
		RunE: func(c *cobra.Command, args []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			data, err := a.readStdin(edit.MaxPatchBytes, "pipe in the edits, as a JSON array")
			if err != nil {
				return err
			}
			if req.Edits, err = edit.ParseEdits([]byte(decodeText(string(data)))); err != nil {
				return err
			}
			if req.Path, err = optionalPath(args); err != nil {
				return err
			}
			return change(a, c, env, &edit.Multi, req)
		},
	}
	changeFlags(c, &req.Flags)
	return c
}
