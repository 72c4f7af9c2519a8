package cmd

import (
	"strings"

	"adze/internal/tools/web"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
)

func init() { register("websearch", finding, newWebSearch) }

func newWebSearch(a *app) *cobra.Command {
	req := web.SearchRequest{Timeout: config.Duration(web.SearchTimeout)}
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
			req.Query = strings.Join(args, " ")
			_, err := call(c.Context(), a, &web.Search, req)
			return err
		},
	}
	c.Flags().IntVar(&req.Limit, "limit", web.SearchHits, "ask for `N` results, at most 100")
	c.Flags().Var(&req.Timeout, "timeout", "give up on an attempt after this long")
	return c
}
