package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"adze/internal/base/typo"
)

const maxSuggestions = 3

// A guessError says what was probably meant. It ends in a question.
type guessError struct{ error }

// guess adds the guesses to a complaint, each behind prefix.
func guess(complaint error, prefix string, guesses []string) error {
	if len(guesses) == 0 {
		return complaint
	}
	guesses = guesses[:min(len(guesses), maxSuggestions)]
	return guessError{fmt.Errorf("%w; did you mean %s%s?", complaint, prefix, strings.Join(guesses, ", or "+prefix))}
}

func unknownFlag(typed string, names []string) error {
	return guess(fmt.Errorf("there is no flag --%s", typed), "--", meantFlags(typed, names))
}

// meantFlags returns those of names that are another tool's name for typed, or else are spelled nearly like it, or else end in it.
func meantFlags(typed string, names []string) []string {
	typed = strings.ReplaceAll(typed, "_", "-")
	if name := otherToolsFlag(typed); name != "" && slices.Contains(names, name) {
		return []string{name}
	}
	if near := typo.Nearest(typed, names); near != nil {
		return near
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasSuffix(name, "-"+typed) || strings.HasPrefix(name, "no-")
	})
}

// otherToolsFlag returns the flag that does what this one does in ls, tree, ag or fd.
func otherToolsFlag(name string) string {
	return map[string]string{
		"a": "hidden", "all": "hidden", "level": "max-depth", "exclude": "ignore", "lines": "range",
		"case-insensitive": "ignore-case", "literal": "fixed-strings", "ignore-dir": "exclude-dir",
	}[name]
}

// explainFlags rewords an error of pflag's.
func explainFlags(c *cobra.Command, err error) error {
	if c.HasSubCommands() && c.Flags().NArg() > 0 { // the flags are those of the command that was meant
		return unknownCommand(c, c.Flags().Arg(0))
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return flagError(c, badValue(bad))
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return flagError(c, err)
	}
	var names []string
	c.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if bundle := unknown.GetSpecifiedShortnames(); bundle != "" { // perhaps a long flag with one dash
		long, _, _ := strings.Cut(bundle, "=")
		return flagError(c, guess(fmt.Errorf("there is no flag -%s", string([]rune(bundle)[0])), "--", meantFlags(long, names)))
	}
	return flagError(c, unknownFlag(unknown.GetSpecifiedName(), names))
}

func badValue(bad *pflag.InvalidValueError) error {
	switch f := bad.GetFlag(); {
	case f.NoOptDefVal != "":
		return fmt.Errorf("--%s takes no value", f.Name)
	case f.Value.Type() == "int":
		return fmt.Errorf("--%s: %q is not a whole number, or is too big", f.Name, bad.GetValue())
	default:
		return fmt.Errorf("--%s: %w", f.Name, bad.Unwrap())
	}
}

// unknownCommand is the error for a word that names no command under c.
func unknownCommand(c *cobra.Command, typed string) error {
	complaint := fmt.Errorf("unknown command %q", typed)
	if c.HasParent() {
		complaint = fmt.Errorf("%q is not a subcommand of %s", typed, c.Name())
	}
	if meant := otherToolsName(typed); meant != "" {
		return flagError(c, guess(complaint, "adze ", []string{meant}))
	}
	var names, paths []string
	for _, sub := range subcommands(c) {
		visitCommands(sub, func(sub *cobra.Command) { names, paths = append(names, sub.Name()), append(paths, sub.CommandPath()) })
	}
	for _, top := range commands() { // under edit, these have not been built
		names, paths = append(names, top.name), append(paths, "adze "+top.name)
	}
	var meant []string
	for _, name := range typo.Nearest(typed, names) {
		meant = append(meant, paths[slices.Index(names, name)])
	}
	return flagError(c, guess(complaint, "", meant))
}

// otherToolsName returns the command that does what other tools do under this name.
func otherToolsName(name string) string {
	return map[string]string{
		"rg": "grep", "search": "grep", "find": "glob", "fd": "glob", "list": "ls", "tree": "ls", "cat": "read",
		"sed": "edit sub", "str_replace": "edit replace", "apply": "patch", "apply_patch": "patch", "revert": "undo",
		"bash": "sh", "shell": "sh", "run": "sh", "exec": "sh", "curl": "fetch", "serve": "mcp", "version": "--version",
	}[name]
}
