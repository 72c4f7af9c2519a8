package cmd

import (
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"adze/internal/tools/shell"
)

// tellJobNews says on stderr which of the session's jobs have ended, after a file tool's
// result in an agent style. The results of sh, job and a model's calls say so themselves.
func (a *app) tellJobNews(ran *cobra.Command) {
	if a.env == nil || !a.env.Agent() || a.env.Config.Session == "" || a.json {
		return
	}
	path := strings.Fields(ran.CommandPath())
	isFileTool := func(c command) bool { return c.name == path[1] && (c.heading == finding || c.heading == changing) }
	if slices.ContainsFunc(registered, isFileTool) {
		io.WriteString(a.stderr, shell.SessionNews(ran.Context(), a.env))
	}
}
