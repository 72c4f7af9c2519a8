package cmd

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// ripgrepCompletes is how a shell asks a link named rg for completions. Cobra's own word could be a pattern.
const ripgrepCompletes = "--complete-words"

func shells() []string { return []string{"bash", "zsh", "fish", "powershell"} }

// generated lists what grep's --generate can print.
func generated() []string {
	return []string{"man", "complete-bash", "complete-zsh", "complete-fish", "complete-powershell"}
}

func init() { register("completion", learning, newCompletion) }

func newCompletion(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print a shell's completion script",
		Long: `Print the completion script for bash, zsh, fish or powershell. It completes commands,
flags, file types, styles, toolsets and tools. The packages install the first three.
The script for bash needs bash-completion.`,
		Example: `  source <(adze completion bash)
  adze completion zsh > ~/.zfunc/_adze    # or another folder of $fpath
  adze completion fish > ~/.config/fish/completions/adze.fish`,
		Args:      operands(1, 1),
		ValidArgs: shells(),
		RunE:      func(c *cobra.Command, args []string) error { return a.completionScript(c, args[0]) },
	}
}

// generate answers grep's --generate.
func (a *app) generate(c *cobra.Command, kind string) error {
	if shell, ok := strings.CutPrefix(kind, "complete-"); ok {
		return a.completionScript(c, shell)
	}
	if a.program == "rg" {
		a.manPage(c, a.program)
	} else {
		a.manPage(c, manName(c))
	}
	return nil
}

// completionScript prints a script that asks the program itself, so it never goes stale.
func (a *app) completionScript(c *cobra.Command, shell string) (err error) {
	var script bytes.Buffer
	switch program := (&cobra.Command{Use: a.program}); shell {
	case "bash":
		err = program.GenBashCompletionV2(&script, true)
	case "zsh":
		err = program.GenZshCompletion(&script)
	case "fish":
		err = program.GenFishCompletion(&script, true)
	case "powershell":
		err = program.GenPowerShellCompletionWithDesc(&script)
	default:
		return flagError(c, fmt.Errorf("%q is not one of %s", shell, strings.Join(shells(), ", ")))
	}
	text := script.String()
	if a.program == "rg" {
		text = strings.ReplaceAll(text, " "+cobra.ShellCompRequestCmd+" ", " "+ripgrepCompletes+" ")
	}
	fmt.Fprint(a.out, text)
	return err
}
