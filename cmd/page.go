package cmd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A page is what the help and the manual both say of a command.
type page struct {
	summary, usage  string
	examples        []string
	paragraphs      []string
	commands, flags []section
}

type section struct {
	heading string
	entries []entry
}

// An entry is a command, or a flag.
type entry struct {
	short, name, value string
	text               string
	negation           string
}

func (a *app) pageOf(c *cobra.Command) page {
	a.declare()
	p := page{summary: c.Short, usage: usage(c), commands: commandSections(c), flags: flagSections(c)}
	for line := range strings.Lines(c.Example) {
		p.examples = append(p.examples, strings.TrimSpace(line))
	}
	for paragraph := range strings.SplitSeq(c.Long, "\n\n") {
		if paragraph != c.Short+"." {
			p.paragraphs = append(p.paragraphs, strings.ReplaceAll(paragraph, "\n", " "))
		}
	}
	if len(c.Aliases) > 0 {
		p.paragraphs = append(p.paragraphs, "Also called "+strings.Join(c.Aliases, ", ")+".")
	}
	return p
}

func usage(c *cobra.Command) string {
	return c.CommandPath() + strings.TrimPrefix(c.Use, c.Name())
}

func addEntry(sections []section, heading string, e entry) []section {
	i := slices.IndexFunc(sections, func(s section) bool { return s.heading == heading })
	if i < 0 {
		return append(sections, section{heading, []entry{e}})
	}
	sections[i].entries = append(sections[i].entries, e)
	return sections
}

// subcommands returns the commands under c that a user would type.
func subcommands(c *cobra.Command) []*cobra.Command {
	cobra.EnableCommandSorting = false
	return slices.DeleteFunc(slices.Clone(c.Commands()), func(sub *cobra.Command) bool { return !sub.IsAvailableCommand() })
}

func commandSections(c *cobra.Command) (sections []section) {
	headings := make(map[string]string)
	for _, top := range commands() {
		headings["adze "+top.name] = top.heading
	}
	for _, sub := range subcommands(c) {
		sections = addEntry(sections, cmp.Or(headings[sub.CommandPath()], "Subcommands"), entry{name: sub.Name(), text: sub.Short})
	}
	return sections
}

const commonHeading = "Flags of every command"

// flagSections groups the flags of c, each group in the order of its declaration.
func flagSections(c *cobra.Command) (sections []section) {
	common := c.Root().PersistentFlags()
	c.Flags().SortFlags = false
	c.Flags().VisitAll(func(f *pflag.Flag) {
		if common.Lookup(f.Name) == nil && f.Name != "help" && annotation(f, cobra.FlagSetByCobraAnnotation) == "" {
			sections = addEntry(sections, cmp.Or(annotation(f, flagGroup), "Flags"), flagEntry(f))
		}
	})
	common.VisitAll(func(f *pflag.Flag) { sections = addEntry(sections, commonHeading, flagEntry(f)) })
	sections = addEntry(sections, commonHeading, entry{short: "-h", name: "--help", text: "print the command's help"})
	if !c.HasParent() {
		sections = addEntry(sections, "Other", entry{name: "--version", text: "print the version"})
	}
	return sections
}

func flagEntry(f *pflag.Flag) entry {
	e := entry{name: "--" + f.Name, negation: annotation(f, flagNegation)}
	e.value, e.text = pflag.UnquoteUsage(f)
	if f.Shorthand != "" {
		e.short = "-" + f.Shorthand
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
		e.text += " (default " + f.DefValue + ")"
	}
	return e
}
