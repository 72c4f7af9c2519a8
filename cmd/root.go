// Package cmd is adze's command line. Each command turns flags into a request,
// hands it to its tool, and prints the result in the style in force.
package cmd

import (
	"cmp"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"adze/internal/engine/index"
	"adze/internal/tools"
	"adze/render"
	"adze/shellexec"
)

// The headings under which the help lists the commands.
const (
	finding  = "Find and read"
	changing = "Change files"
	running  = "Run commands"
	serving  = "Serve an agent"
	learning = "Learn and set up"
)

type command struct {
	name, heading string
	build         func(*app) *cobra.Command
}

var registered = make([]command, 0, 32)

// register adds a command. Its file does so in init, which builds nothing.
func register(name, heading string, build func(*app) *cobra.Command) {
	registered = append(registered, command{name, heading, build})
}

// commands returns them in the order of the help: by heading, and then as the list of tools has them.
func commands() []command {
	headings, order := []string{finding, changing, running, serving, learning}, tools.Names()
	return slices.SortedStableFunc(slices.Values(registered), func(a, b command) int {
		return cmp.Or(slices.Index(headings, a.heading)-slices.Index(headings, b.heading), slices.Index(order, a.name)-slices.Index(order, b.name))
	})
}

// Main runs the command line args, which start with the program's name, and returns the exit status.
func Main(args []string) int {
	a := newApp()
	if args[0] == index.HelperName {
		return a.finish(nil, nil, index.RunHelper(args))
	}
	if args[0] == shellexec.KeeperName {
		return a.finish(nil, nil, shellexec.RunKeeper(args[1:]))
	}
	name, args := filepath.Base(args[0]), args[1:]
	if name == "rg" || name == "rg.exe" {
		a.program, args = "rg", fromRipgrep(args)
	}
	root := newRoot(a, args)
	root.SetArgs(args)
	ran, err := root.ExecuteC()
	defer a.tellJobNews(ran)
	return a.finish(ran, args, cmp.Or(err, a.helpErr))
}

// fromRipgrep turns the arguments of a link named rg into adze's.
func fromRipgrep(args []string) []string {
	if len(args) > 0 && args[0] == ripgrepCompletes {
		return append([]string{cobra.ShellCompRequestCmd, "grep"}, args[1:]...)
	}
	return append([]string{"grep", "--style", "plain"}, args...)
}

func newRoot(a *app, args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "adze COMMAND",
		Short: "File tools for coding agents, people and scripts",
		Long: `The plain style is for people and scripts. The styles opencode and gemini word
results for a model, and cap them.

The exit status is 0 when done, 1 when nothing was found, and 2 after an error or
a refusal.`,
		Example: `  adze grep -n TODO src
  adze edit sub -w oldName newName --dry-run
  adze undo
  adze mcp --root .`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		Args:              cobra.ArbitraryArgs,
		RunE: func(c *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownCommand(c, args[0])
			}
			return c.Help()
		},
	}
	root.SetOut(a.out)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(explainFlags)
	root.SetHelpFunc(a.help)
	root.SetHelpCommand(newHelp())
	a.commonFlags(root.PersistentFlags())

	// An agent starts adze hundreds of times, so only the command that is wanted is built. The manual wants them all.
	wanted := commandName(root.PersistentFlags(), args)
	var all []command
	if i := slices.IndexFunc(registered, func(c command) bool { return c.name == wanted }); i >= 0 && wanted != "man" {
		all = registered[i : i+1]
	} else {
		all, root.Version = commands(), version()
	}
	for _, c := range all {
		root.AddCommand(c.build(a))
	}
	if wanted == cobra.ShellCompRequestCmd || wanted == cobra.ShellCompNoDescRequestCmd {
		a.prepareCompletion(root)
	}
	return root
}

func (a *app) commonFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.Var((*styleFlag)(&a.flags.Style), "style", "the form of results: "+strings.Join(render.Names(), ", ")+" (ADZE_STYLE)")
	flags.BoolVar(&a.json, "json", false, "print JSON, errors too")
	flags.StringArrayVar(&a.flags.Roots, "root", nil, "touch no file outside `DIR`, and start relative paths there (ADZE_ROOT)")
	flags.BoolVar(&a.flags.ReadOnly, "read-only", false, "refuse whatever would write")
	flags.StringVar(&a.flags.Session, "session", "", "share a shell and the record of reads with other calls of this `NAME` (ADZE_SESSION)")
	flags.StringArrayVar(&a.flags.Files, "config", nil, "read `FILE` on top of the user's config file (ADZE_CONFIG)")
}

// commandName returns the first argument behind the common flags.
func commandName(common *pflag.FlagSet, args []string) string {
	for i := 0; i < len(args); i++ {
		name, _, attached := strings.Cut(strings.TrimPrefix(args[i], "--"), "=")
		f := common.Lookup(name)
		if f == nil || !strings.HasPrefix(args[i], "--") {
			return args[i]
		}
		if !attached && f.NoOptDefVal == "" {
			i++
		}
	}
	return ""
}

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
