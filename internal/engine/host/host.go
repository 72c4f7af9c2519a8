// Package host knows the config files of the agents that adze can serve: how to add adze's
// entry to them, and what they forbid.
package host

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

// A Host is an agent that starts MCP servers. Its name is also that of its toolset.
type Host struct {
	Name string
	Next string // what the user must still do, if anything

	// edits returns the changes that add the server, or with a nil one those that take it out.
	edits func(Place, *Server) ([]Edit, error)
	// rules reads what the host's settings forbid.
	rules func(Place, *Rules) error
}

// All returns the hosts.
func All() []Host {
	return []Host{
		{Name: "claude", edits: claudeEdits, rules: claudeRules},
		{Name: "codex", edits: codexEdits, Next: "Codex reads a project's config only if it trusts the project."},
		{Name: "gemini", edits: geminiEdits, rules: geminiRules, Next: "Gemini CLI starts servers only in a folder that it trusts."},
		{Name: "opencode", edits: opencodeEdits, rules: opencodeRules},
	}
}

// Names returns the hosts' names.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, h.Name)
	}
	return names
}

// Named returns the host of that name.
func Named(name string) (Host, error) {
	if i := slices.Index(Names(), name); i >= 0 {
		return All()[i], nil
	}
	return Host{}, fault.New(fault.Invalid, "there is no agent %q; use one of: %s", name, strings.Join(Names(), ", "))
}

// serverName is the key of adze's entry, from which a host makes the tools' names.
const serverName = "adze"

var errForeignEntry = errors.New("it has an entry named " + serverName + " with options that setup did not write; rename or remove that entry first")

// isReplaceable reports whether an entry with these arguments has no options but those that setup wrote.
func isReplaceable(arguments []string) bool {
	hasOptions := slices.ContainsFunc(arguments, func(argument string) bool { return strings.HasPrefix(argument, "-") })
	return !hasOptions || slices.Contains(arguments, "--host") && slices.Contains(arguments, "--tools")
}

// A Server is the entry to add.
type Server struct {
	Command []string // the program, and its arguments

	// The names of its tools, by what they do.
	Reading, Editing, Running []string
}

// A Place says whose config is meant.
type Place struct {
	Project string // the folder that the agent starts in
	User    bool   // the user's own config, and not the project's
}

// pick returns the user's path or the project's.
func (p Place) pick(user, inProject string) string {
	if p.User {
		return user
	}
	return filepath.Join(p.Project, inProject)
}

// upward returns the project's folder and those above it, from the git root down.
func (p Place) upward() []string {
	var dirs []string
	for dir := p.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		dirs = slices.Insert(dirs, 0, dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dirs
		}
	}
	return []string{p.Project}
}

// userPath returns name in the folder that a variable gives, or else in the usual one below the home folder.
func userPath(variable, usual, name string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), config.ExpandHome("~/"+usual)), name)
}

// An Edit changes one config file. Apply gets its text, which is empty if there is none, and returns none for a file that is to go.
type Edit struct {
	Path  string
	Apply func(text []byte) ([]byte, error)
}

// Add returns the edits that add the server, or bring its entry up to date.
func (h Host) Add(p Place, s Server) ([]Edit, error) { return h.edits(p, &s) }

// Remove returns the edits that take out all that Add put in.
func (h Host) Remove(p Place) ([]Edit, error) { return h.edits(p, nil) }
