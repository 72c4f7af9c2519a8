// Package setup adds adze to an agent's own config, or takes it out.
package setup

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"adze/editor"
	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/engine/host"
	"adze/internal/tool"
	"adze/internal/tools/edit"
)

// Request names the agent, and says what it is to get.
type Request struct {
	edit.Flags
	Agent  string `json:"agent"`
	User   bool   `json:"user,omitempty"`
	All    bool   `json:"all,omitempty"`
	Remove bool   `json:"remove,omitempty"`

	// Offers returns the tools of an agent's toolset that it does not have a better one of.
	Offers func(toolset string) []Offer `json:"-"`
	// ConfigFiles are those that the server is to load beside the user's own.
	ConfigFiles []string `json:"-"`
}

// An Offer is a tool under its name for one agent.
type Offer struct {
	Name   string
	Effect tool.Effect
}

// Tool changes the agent's config files as one change, which undo takes back.
var Tool = tool.Def[Request, *edit.Result]{Info: tool.Info{Name: "setup", Effect: tool.Writes}, Run: run}

func run(ctx context.Context, env *tool.Env, req Request) (*edit.Result, error) {
	agent, err := host.Named(req.Agent)
	if err != nil {
		return nil, err
	}
	edits, err := editsFor(agent, host.Place{Project: env.Workspace.Dir(), User: req.User}, req)
	if err != nil {
		return nil, err
	}
	changed := false
	result, err := edit.Change(ctx, env, "setup", req.Flags, func(c *editor.Change) error {
		for _, e := range edits {
			did, err := apply(env, c, e)
			if err != nil {
				return err
			}
			changed = changed || did
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case !changed && req.Remove:
		result.Notes = []string{"There is no entry of adze in the config of " + agent.Name + "."}
	case !changed:
		result.Notes = []string{"The config of " + agent.Name + " is up to date."}
	case !req.Remove && !req.DryRun:
		result.Notes = append(result.Notes, strings.TrimSpace("Start "+agent.Name+" anew to use the tools. "+agent.Next))
	}
	if !req.Remove {
		result.Notes = append(result.Notes, withheldNotes(agent, env.Workspace.Dir(), req.All)...)
	}
	return result, nil
}

// withheldNotes tells of the tools that the server will leave out, which the entry does not show.
func withheldNotes(agent host.Host, project string, all bool) []string {
	rules, err := agent.Rules(project)
	if err != nil {
		return []string{"The server cannot start until this is corrected: " + err.Error()}
	}
	var forbidden []string
	note := func(withheld bool, what string) {
		if withheld {
			forbidden = append(forbidden, what)
		}
	}
	note(rules.NoReading, "reading")
	note(rules.NoGrep && !rules.NoReading, "searching")
	note(rules.NoGlob && !rules.NoReading, "finding files")
	note(rules.NoList && !rules.NoReading, "listing folders")
	note(rules.NoEditing && all, "editing")
	note(rules.NoShell && all, "commands")
	if forbidden == nil {
		return nil
	}
	return []string{"The settings of " + agent.Name + " forbid " + strings.Join(forbidden, " and ") + ", so adze offers no tools for that until the rule is removed."}
}

func editsFor(agent host.Host, place host.Place, req Request) ([]host.Edit, error) {
	if req.Remove {
		return agent.Remove(place)
	}
	var server host.Server
	for _, offer := range req.Offers(agent.Name) {
		switch {
		case offer.Effect == tool.Reads:
			server.Reading = append(server.Reading, offer.Name)
		case req.All && offer.Effect == tool.Writes:
			server.Editing = append(server.Editing, offer.Name)
		case req.All && offer.Effect == tool.Runs:
			server.Running = append(server.Running, offer.Name)
		}
	}
	self, err := program()
	if err != nil {
		return nil, err
	}
	tools := slices.Concat(server.Reading, server.Editing, server.Running)
	server.Command = []string{self, "mcp", "--host", agent.Name, "--toolset", agent.Name, "--root", ".", "--tools", strings.Join(tools, ",")}
	for _, file := range req.ConfigFiles {
		abs, err := filepath.Abs(config.ExpandHome(file))
		if err != nil {
			return nil, err
		}
		server.Command = append(server.Command, "--config", abs)
	}
	return agent.Add(place, server)
}

// program returns "adze" if that name leads to this program, so that a project's config works for others too, and else its path.
func program() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	found, lookErr := exec.LookPath("adze")
	a, errA := os.Stat(self)
	b, errB := os.Stat(found)
	if errors.Join(lookErr, errA, errB) == nil && os.SameFile(a, b) {
		return "adze", nil
	}
	return self, nil
}

// apply makes one edit, and reports whether that changes the file. Its encoding, byte-order mark and line endings stay.
func apply(env *tool.Env, c *editor.Change, e host.Edit) (changed bool, err error) {
	name := env.Workspace.Rel(e.Path)
	stored, err := env.Workspace.ReadInput(name, editor.MaxSize)
	exists := err == nil
	if !exists && fault.CodeOf(err) != fault.NotFound {
		return false, err
	}
	old, _ := textfile.Decode(stored)
	old = textfile.TrimBOM(old)
	text := bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n"))
	edited, err := e.Apply(text)
	switch {
	case err != nil:
		return false, fault.New(fault.Invalid, "%s was not changed, because %w; correct that, and try again", name, err)
	case bytes.Equal(edited, text):
		return false, nil
	case !exists:
		return true, c.Create(name, edited)
	case len(edited) == 0 && !isLink(e.Path):
		return true, c.Patch(nil, editor.PatchOptions{Operation: "delete_file", Path: name})
	case len(edited) == 0 && filepath.Ext(name) != ".toml":
		edited = []byte("{}\n")
	case len(text) < len(old):
		edited = bytes.ReplaceAll(edited, []byte("\n"), []byte("\r\n"))
	}
	return true, c.Rewrite(name, func(now []byte) ([]byte, error) {
		if !bytes.Equal(now, old) {
			return nil, fault.New(fault.Conflict, "%s has changed meanwhile, so nothing was written; try again", name)
		}
		return edited, nil
	})
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
