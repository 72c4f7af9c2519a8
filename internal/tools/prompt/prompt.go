// Package prompt has the tools that give a model its instructions: the system prompt, and skills.
package prompt

import (
	"context"
	"io"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	engine "adze/internal/engine/prompt"
	"adze/internal/tool"
)

// Request asks for an agent's system prompt.
type Request struct {
	Model         string       `json:"model,omitempty"`
	Layered       bool         `json:"layered,omitempty"`
	Instructions  string       `json:"instructions,omitempty"` // a file to use in place of those that would be found
	NoEnvironment bool         `json:"no-environment,omitempty"`
	Append        tool.Strings `json:"append,omitempty"`

	Confined bool `json:"-"` // follow no link out of the repository
}

// Result is a system prompt, and what went into it.
type Result struct {
	Prompt       string   `json:"prompt"`
	Persona      string   `json:"persona"`
	Instructions []string `json:"instructions"`      // the files' paths
	Skipped      []string `json:"skipped,omitempty"` // why a file was left out
}

// WriteText prints the prompt.
func (r *Result) WriteText(w *tool.Writer) { io.WriteString(w, r.Prompt) }

// Tool builds a system prompt: a persona, the repository's instructions, the environment and the caller's text.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "prompt", Effect: tool.Reads}, Run: build}

func build(_ context.Context, env *tool.Env, req Request) (*Result, error) {
	finder, err := newFinder(env)
	if err != nil {
		return nil, err
	}
	finder.Confined = req.Confined
	key, persona := engine.Persona(req.Model)
	found, err := findInstructions(finder, req, key)
	if err != nil {
		return nil, err
	}
	result := &Result{Persona: key, Instructions: []string{}, Skipped: finder.Skipped}
	parts := []string{persona}
	for _, in := range found {
		parts, result.Instructions = append(parts, in.Section()), append(result.Instructions, in.Path)
	}
	if !req.NoEnvironment {
		parts = append(parts, engine.Environment(env.Workspace.Dir(), time.Now()))
	}
	result.Prompt = engine.Join(append(parts, req.Append...))
	return result, nil
}

func findInstructions(finder *engine.Finder, req Request, persona string) ([]engine.Instructions, error) {
	switch {
	case req.Layered && req.Instructions != "":
		return nil, fault.New(fault.Invalid, "--layered finds the instructions and --instructions names them; give one of the two")
	case req.Layered:
		return finder.Layered(persona), nil
	case req.Instructions != "":
		return finder.Named(req.Instructions)
	}
	return finder.Single(persona), nil
}

func newFinder(env *tool.Env) (*engine.Finder, error) {
	user, err := workspace.New(nil, env.Config.Guard.DenyPaths)
	return &engine.Finder{Tree: env.Workspace, User: user}, err
}
