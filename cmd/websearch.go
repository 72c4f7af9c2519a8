package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
	"adze/internal/ops"
	"adze/render/gemini"
	"adze/render/opencode"
	"adze/render/plain"
)

func newWebSearch(a *app) *cobra.Command {
	req := ops.WebSearchRequest{Timeout: config.Duration(ops.SearchTimeout)}
	c := &cobra.Command{
		Use:   "websearch QUERY...",
		Short: "Search the web with Exa",
		Long: `Search the web with Exa, and print each result's title, address and an excerpt.

The API key comes from EXA_API_KEY, or from the variable that search_key_env
names under [web] in the config file.`,
		Example: `  adze websearch 'landlock network rules'
  adze websearch --limit 20 --json 'inotify queue overflow'`,
		Args: operands(1, -1),
		RunE: func(c *cobra.Command, args []string) error {
			o, err := a.open()
			if err != nil {
				return err
			}
			req.Query = strings.Join(args, " ")
			result, err := o.WebSearch(c.Context(), req, a.style != config.Plain)
			if err != nil {
				return err
			}
			return show(a, result, plain.WebSearch, opencode.WebSearch, gemini.WebSearch)
		},
	}
	c.Flags().IntVar(&req.Limit, "limit", ops.SearchHits, "ask for `N` results, at most 100")
	c.Flags().Var(&req.Timeout, "timeout", "give up on an attempt after this long")
	return c
}
