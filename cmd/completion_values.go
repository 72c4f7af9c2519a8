package cmd

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"adze/internal/engine/host"
	"adze/internal/tools/grep"
	"adze/internal/toolset"
	"adze/render"
	"adze/walker"
)

// prepareCompletion tells cobra of every flag, and of what flags and operands may be.
func (a *app) prepareCompletion(root *cobra.Command) {
	a.declare()
	visitCommands(root, func(c *cobra.Command) {
		c.DisableFlagParsing = false
		if c.ValidArgsFunction == nil && c.ValidArgs == nil {
			c.ValidArgsFunction = operandCompleter(c)
		}
		c.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if negation := annotation(f, flagNegation); negation != "" {
				declareOption(c, "", option{name: negation, help: "undo --" + f.Name})
			}
			if f.NoOptDefVal == "" {
				_ = c.RegisterFlagCompletionFunc(f.Name, valueCompleter(c, f)) // fails only for a flag that is unknown, or has one
			}
		})
	})
}

func words(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func anyFile() cobra.CompletionFunc {
	return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
}

func anyFolder() cobra.CompletionFunc {
	return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
}

func valueCompleter(c *cobra.Command, f *pflag.Flag) cobra.CompletionFunc {
	switch value, _ := pflag.UnquoteUsage(f); value {
	case "FILE", "PROGRAM":
		return anyFile()
	case "DIR":
		return anyFolder()
	case "TYPE":
		return completeType
	}
	switch f.Name {
	case "tools":
		return completeTools
	case "format":
		if c.Name() == "fetch" {
			return words("markdown", "text", "html")
		}
		return words("mcp", "anthropic", "openai", "gemini")
	}
	return words(map[string][]string{
		"style":            render.Names(),
		"host":             host.Names(),
		"toolset":          toolset.Names(),
		"model":            {"default", "claude", "codex", "gemini", "openai"},
		"engine":           engines(),
		"color":            colorChoices(),
		"sort":             grep.SortKeys(),
		"sortr":            grep.SortKeys(),
		"generate":         generated(),
		"encoding":         {"auto", "none", "utf-8", "utf-16le", "utf-16be", "latin1", "windows-1251", "shift_jis", "euc-jp", "euc-kr", "gbk", "big5"},
		"hyperlink-format": {"default", "none", "file", "kitty", "vscode", "vscode-insiders", "vscodium", "cursor", "macvim", "textmate", "grep+"},
	}[f.Name]...)
}

func operandCompleter(c *cobra.Command) cobra.CompletionFunc {
	switch c.Name() {
	case "ls", "index", "glob":
		return anyFolder()
	case "call":
		return func(c *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return toolNames(c), cobra.ShellCompDirectiveNoFileComp
		}
	case "adze", "edit", "tools", "mcp", "prompt", "skill", "fetch", "websearch", "agent":
		return cobra.NoFileCompletions
	}
	return anyFile()
}

func completeTopic(c *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if topic, err := findTopic(c.Root(), args); err == nil {
		for _, sub := range subcommands(topic) {
			names = append(names, cobra.CompletionWithDesc(sub.Name(), sub.Short))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeType(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	table := walker.BuiltinTypes()
	for _, name := range slices.Sorted(maps.Keys(table)) {
		names = append(names, cobra.CompletionWithDesc(name, strings.Join(table[name], " ")))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeTools completes the last name of a list.
func completeTools(c *cobra.Command, _ []string, typed string) (lists []string, _ cobra.ShellCompDirective) {
	for _, name := range toolNames(c) {
		lists = append(lists, typed[:strings.LastIndex(typed, ",")+1]+name)
	}
	return lists, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// toolNames lists the tools of the set that the command line names, or else of all sets.
func toolNames(c *cobra.Command) []string {
	if set := c.Flag("toolset"); set.Changed {
		return toolset.ToolNames(set.Value.String())
	}
	return toolset.ToolNames(toolset.Names()...)
}
