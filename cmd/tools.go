package cmd

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"

	"adze/internal/tool"
	"adze/internal/toolset"
)

func init() { register("tools", serving, newTools) }

func newTools(a *app) *cobra.Command {
	var choice tool.Choice
	var format string
	c := &cobra.Command{
		Use:   "tools",
		Short: "Print the tools' declarations for a model's API",
		Long: `Print the tools' declarations: the JSON array that goes under "tools" in a request
to a model. Pass what the model then asks for to 'adze call'.

The anthropic and openai sets, in their own format, use the provider's native
declarations for the shell and the editor.`,
		Example: `  adze tools --toolset anthropic --format anthropic
  adze tools --tools read,grep,gemini.replace --format openai`,
		Args: operands(0, 0),
		RunE: func(*cobra.Command, []string) error {
			env, err := a.open()
			if err != nil {
				return err
			}
			set, err := toolset.Open(env, choice)
			if err != nil {
				return err
			}
			tools, err := set.Declare(format)
			if err != nil {
				return err
			}
			if a.json {
				return writeJSON(a.out, struct {
					Tools []any `json:"tools"`
				}{tools})
			}
			encoder := json.NewEncoder(a.out)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			return encoder.Encode(tools)
		},
	}
	choiceFlags(c, &choice)
	c.Flags().StringVar(&format, "format", "mcp", "the API's `NAME`: mcp, anthropic, openai or gemini")
	return c
}

func choiceFlags(c *cobra.Command, choice *tool.Choice) {
	c.Flags().StringVar(&choice.Toolset, "toolset", "", "the set's `NAME`: "+strings.Join(toolset.Names(), ", ")+"; the first is the default")
	c.Flags().StringSliceVar(&choice.Tools, "tools", nil, "only these tools, a `LIST` of NAME or SET.NAME")
}
