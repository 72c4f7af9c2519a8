package cmd

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/tool"
)

// gnuSwitches are GNU grep's flags that the agent styles accept, since models type them from habit.
const gnuSwitches = "rRE"

// parseGrep reads the command line, and loads the settings.
//
// The arguments are split as ripgrep splits them, so a flag's value is never taken for a flag.
// Only if that gives an agent style, where -r and -E take no value, are they split again.
func (a *app) parseGrep(c *cobra.Command, args []string) (*tool.Env, *grepFlags, []string, error) {
	f := new(grepFlags)
	p := &parser{groups: f.options(), common: c.Root().PersistentFlags()}
	line := p.split(args)
	env, err := a.openWith(c, line)
	if err != nil {
		return nil, nil, nil, err
	}
	whole := line
	if env.Agent() {
		p.ignored = gnuSwitches
		whole = p.split(args)
	} else if !line.has("no-config") {
		whole = p.split(a.ripgrepConfig(line.has("no-messages")))
		whole.append(line)
	}
	if !slices.EqualFunc(whole.common, line.common, flagUse.equal) { // no guard may be lost
		a.flags = config.Flags{}
		env, err = a.openWith(c, whole)
		if err != nil {
			return nil, nil, nil, err
		}
	}
	if err := whole.applyOwn(); err != nil {
		return nil, nil, nil, flagError(c, err)
	}
	if whole.termFirst && f.Pattern == nil && f.File == nil && len(whole.operands) > 0 {
		if _, err := env.Workspace.Stat(whole.operands[0]); err == nil {
			return nil, nil, nil, fault.New(fault.Invalid, "--and and --not narrow a pattern, and the path %s would be taken for it; put the pattern first, or use -v for the lines without one", whole.operands[0])
		}
	}
	return env, f, whole.operands, nil
}

// openWith loads the settings under the common flags of line.
func (a *app) openWith(c *cobra.Command, line commandLine) (*tool.Env, error) {
	if err := applyAll(line.common); err != nil {
		return nil, flagError(c, err)
	}
	return a.open()
}

// ripgrepConfig returns the arguments in the file that RIPGREP_CONFIG_PATH names, one on each line.
func (a *app) ripgrepConfig(quiet bool) []string {
	path := os.Getenv("RIPGREP_CONFIG_PATH")
	if path == "" {
		return nil
	}
	data, err := config.ReadFile(path)
	if err != nil && !quiet {
		a.warn(fmt.Errorf("RIPGREP_CONFIG_PATH: %w", fault.Path(path, err)))
	}
	var args []string
	for line := range strings.Lines(textfile.TrimBOM(string(data))) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			args = append(args, line)
		}
	}
	return args
}
