package cmd

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const (
	helpWidth   = 100 // or the terminal's, if that is less
	leastWidth  = 60
	widestLabel = 28 // a longer one has its text on the next line
)

func newHelp() *cobra.Command {
	return &cobra.Command{
		Use:               "help [COMMAND...]",
		Short:             "Explain a command",
		ValidArgsFunction: completeTopic,
		RunE: func(c *cobra.Command, args []string) error {
			topic, err := findTopic(c.Root(), args)
			if err != nil {
				return err
			}
			return topic.Help()
		},
	}
}

// findTopic returns the command under c that words name.
func findTopic(c *cobra.Command, words []string) (*cobra.Command, error) {
	topic, rest, err := c.Find(words)
	if err == nil && len(rest) > 0 {
		err = unknownCommand(topic, rest[0])
	}
	return topic, err
}

func (a *app) help(c *cobra.Command, _ []string) {
	if c.HasSubCommands() && c.Flags().NArg() > 0 { // as in "adze --help grep", or a mistyped command
		c, a.helpErr = findTopic(c, c.Flags().Args())
		if a.helpErr != nil {
			return
		}
	}
	h := helpWriter{out: a.out, width: helpWidth, bold: a.display().Color}
	if width, _, err := term.GetSize(int(a.stdout.Fd())); err == nil && width > 0 {
		h.width = min(max(width-1, leastWidth), helpWidth)
	}
	p := a.pageOf(c)
	fmt.Fprintln(a.out, p.summary)
	h.lines("Usage", []string{p.usage})
	h.lines("Examples", p.examples)
	for _, paragraph := range p.paragraphs {
		fmt.Fprintf(a.out, "\n%s\n", h.wrap(paragraph, 0))
	}
	h.sections(p.commands)
	h.sections(p.flags)
	if c.HasAvailableSubCommands() {
		fmt.Fprintf(a.out, "\n'%s COMMAND --help' explains each command.\n", c.CommandPath())
	}
}

type helpWriter struct {
	out   io.Writer
	width int
	bold  bool
}

func (h helpWriter) heading(text string) {
	text += ":"
	if h.bold {
		text = "\x1b[1m" + text + "\x1b[0m"
	}
	fmt.Fprintf(h.out, "\n%s\n", text)
}

func (h helpWriter) lines(heading string, lines []string) {
	if len(lines) > 0 {
		h.heading(heading)
		fmt.Fprintf(h.out, "  %s\n", strings.Join(lines, "\n  "))
	}
}

// sections prints entries in two columns, which line up through all the sections.
func (h helpWriter) sections(sections []section) {
	column := 0
	for _, s := range sections {
		for _, e := range s.entries {
			if n := len(e.label()); n <= widestLabel {
				column = max(column, n)
			}
		}
	}
	for _, s := range sections {
		h.heading(s.heading)
		for _, e := range s.entries {
			label := e.label()
			if len(label) > column {
				fmt.Fprintf(h.out, "  %s\n", label)
				label = ""
			}
			fmt.Fprintf(h.out, "  %-*s  %s\n", column, label, h.wrap(e.text, column+4))
		}
	}
}

func (e entry) label() string {
	label := strings.TrimSpace(e.name + " " + e.value)
	if e.short != "" {
		return e.short + ", " + label
	} else if strings.HasPrefix(label, "--") {
		return "    " + label
	}
	return label
}

// wrap breaks text that starts at column indent into lines that do.
func (h helpWriter) wrap(text string, indent int) string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && indent+len(lines[last])+1+len(word) <= h.width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n"+strings.Repeat(" ", indent))
}
