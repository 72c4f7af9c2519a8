package cmd

import (
	"cmp"
	"errors"
	"syscall"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/tools/read"
	"adze/render/plain"
)

func init() { register("read", finding, newRead) }

func newRead(a *app) *cobra.Command {
	var req read.Request
	var noPager bool
	c := &cobra.Command{
		Use:   "read FILE[:LINES]...",
		Short: "Print files, or some of their lines",
		Long: `Print files, or some of their lines.

FILE:40 starts at line 40, as does FILE:40:7, and FILE:40-60 ends at line 60.

The plain style prints the bytes as they are. On a terminal it numbers the lines,
colours code, and sends a long text through $PAGER.
The agent styles stop at 1,900 lines or 30,000 bytes, and say how to go on.
For them a notebook reads as its cells, and an image is scaled to what models
take. UTF-16 with a byte-order mark is decoded. Other binary files are refused.`,
		Example: `  adze read main.go:40-60
  adze read --symbol Cart.Sum
  adze read server.log --tail 50
  adze read --style opencode main.go --offset 2000 --limit 500`,
		Args: func(c *cobra.Command, args []string) error {
			if req.Symbol != "" {
				return nil
			}
			return operands(1, -1)(c, args)
		},
		RunE: func(c *cobra.Command, args []string) error {
			req.Path, req.Limit = args, changedInt(c, "limit")
			return a.read(c, req, !noPager)
		},
	}
	flags := c.Flags()
	flags.StringVar(&req.Symbol, "symbol", "", "show the definition of `NAME` or Parent.Name, from the files or folders given, or else from the tree")
	flags.IntVar(&req.Offset, "offset", 0, "skip the first `N` lines")
	flags.Int("limit", 0, "show at most `N` lines; 0 is no limit")
	flags.Var(&req.Range, "range", "show lines A to B, counted from 1; B may be -1 for the last")
	flags.IntVar(&req.Tail, "tail", 0, "show the last `N` lines")
	flags.IntVar(&req.Column, "column", 0, "start the first line at character `N`, to go on in a long one")
	flags.StringVar(&req.Pages, "pages", "", "show the text of a PDF's pages `A-B`; needs pdftotext")
	flags.StringVar(&req.Encoding, "encoding", "", "decode the file from `LABEL`, such as windows-1252 or utf-16le")
	flags.BoolVarP(&req.Number, "number", "n", false, "number the lines in the plain style")
	flags.BoolVar(&noPager, "no-pager", false, "print to the terminal however long the text is")
	return c
}

func (a *app) read(c *cobra.Command, req read.Request, paged bool) error {
	env, err := a.open()
	if err != nil {
		return err
	}
	flush := a.out.Flush
	if a.json {
		style := env.Style
		style.CountLines = true
		env = env.WithStyle(style)
	} else if !env.Agent() {
		env = a.showProgress(env, "Reading")
		if paged {
			flush = a.usePager()
		}
		req.Highlight, req.Terminal = a.display().Color, a.display().Terminal
		printer := plain.NewFilePrinter(env.NewWriter(a.out, a.display()))
		req.Stream = printer.Begin
		env = env.WithStyle(tool.Override(env.Style, printer.Finish))
	}
	result, readErr := read.Tool.Call(c.Context(), env, req)
	if result == nil || errors.Is(readErr, syscall.EPIPE) {
		return cmp.Or(flush(), readErr)
	}
	var asides []string
	if a.json {
		err = a.show(env, result)
	} else {
		asides = env.Print(a.out, a.display(), result)
	}
	if err := cmp.Or(err, flush(), a.printAsides(asides)); err != nil { // asides come once a pager has left the screen
		return err
	}
	if readErr == nil {
		return nil
	}
	for _, f := range result.Files {
		if f.Error != nil {
			a.warnOfPath(errors.New(f.Error.Message))
		}
	}
	return failed
}
