package cmd

import (
	"adze/internal/tools/web"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
)

func init() { register("fetch", finding, newFetch) }

func newFetch(a *app) *cobra.Command {
	req := web.FetchRequest{Timeout: config.Duration(web.FetchTimeout)}
	c := &cobra.Command{
		Use:   "fetch URL",
		Short: "Print a web page as Markdown or text",
		Long: `Print a web page as Markdown or text, in UTF-8. Other text comes as it is, and an
image or a PDF as a data: URL. A reply over 5 MiB is refused.

Loopback, private and link-local addresses are refused, after a redirect too,
unless the config file has allow_private = true under [web].`,
		Example: `  adze fetch https://go.dev/doc/effective_go
  adze fetch https://example.com --format text --timeout 5s`,
		Args: operands(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			req.URL = args[0]
			_, err := call(c.Context(), a, &web.Fetch, req)
			return err
		},
	}
	c.Flags().StringVar((*string)(&req.Format), "format", "markdown", "turn HTML into this `FORMAT`: markdown, text or html")
	c.Flags().Var(&req.Timeout, "timeout", "give up after this long")
	return c
}
