package cmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

// The roff is written here because cobra's doc package compiles regular expressions whenever adze starts.

func init() { register("man", learning, newMan) }

func newMan(a *app) *cobra.Command {
	var list bool
	c := &cobra.Command{
		Use:   "man [COMMAND...]",
		Short: "Print a command's manual page",
		Long:  `Print the manual page of adze, or of a command, as roff. The packages install all of them.`,
		Example: `  adze man edit sub | man -l -
  adze man grep > ~/.local/share/man/man1/adze-grep.1`,
		ValidArgsFunction: completeTopic,
		RunE: func(c *cobra.Command, args []string) error {
			topic, err := findTopic(c.Root(), args)
			if err != nil {
				return err
			}
			if !list {
				a.manPage(topic, manName(topic))
				return nil
			}
			visitCommands(topic, func(c *cobra.Command) { fmt.Fprintln(a.out, c.CommandPath()) })
			return nil
		},
	}
	c.Flags().BoolVar(&list, "list", false, "list the commands that have a page")
	return c
}

func visitCommands(c *cobra.Command, visit func(*cobra.Command)) {
	visit(c)
	for _, sub := range subcommands(c) {
		visitCommands(sub, visit)
	}
}

func manName(c *cobra.Command) string { return strings.ReplaceAll(c.CommandPath(), " ", "-") }

func (a *app) manPage(c *cobra.Command, name string) {
	p, w := a.pageOf(c), a.out
	fmt.Fprintf(w, ".TH %s 1 \"\" \"adze %s\" \"adze manual\"\n.nh\n.ad l\n", roff(strings.ToUpper(name)), roff(version()))
	fmt.Fprintf(w, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n%s\n", roff(name), roff(p.summary), roff(p.usage))
	fmt.Fprintln(w, ".SH EXAMPLES\n.nf")
	for _, example := range p.examples {
		fmt.Fprintln(w, roff(example))
	}
	fmt.Fprintln(w, ".fi\n.SH DESCRIPTION")
	for i, paragraph := range p.paragraphs {
		if i > 0 {
			fmt.Fprintln(w, ".PP")
		}
		fmt.Fprintln(w, roff(paragraph))
	}
	manSections(w, "COMMANDS", p.commands)
	manSections(w, "OPTIONS", p.flags)
	var related []string
	c.VisitParents(func(parent *cobra.Command) { related = append(related, manName(parent)) })
	for _, sub := range subcommands(c) {
		related = append(related, manName(sub))
	}
	fmt.Fprintf(w, ".SH SEE ALSO\n%s(1)\n", roff(strings.Join(related, "(1), ")))
}

func manSections(w io.Writer, title string, sections []section) {
	if len(sections) > 0 {
		fmt.Fprintln(w, ".SH", title)
	}
	for _, s := range sections {
		fmt.Fprintln(w, ".SS", roff(s.heading))
		for _, e := range s.entries {
			fmt.Fprintln(w, ".TP")
			if e.short != "" {
				fmt.Fprintf(w, `\fB%s\fR, `, roff(e.short))
			}
			fmt.Fprintf(w, `\fB%s\fR`, roff(e.name))
			if e.value != "" {
				fmt.Fprintf(w, ` \fI%s\fR`, roff(e.value))
			}
			if e.negation != "" {
				e.text += " (undone by --" + e.negation + ")"
			}
			fmt.Fprintf(w, "\n%s\n", roff(e.text))
		}
	}
}

// roff escapes a line, so that it is no request, and what is copied from the page is ASCII.
func roff(text string) string {
	text = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "^", `\(ha`, "~", `\(ti`).Replace(text)
	if strings.HasPrefix(text, ".") {
		return `\&` + text
	}
	return text
}
