package ops

import (
	"context"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/engine/prompt"
)

// PromptRequest asks for an agent's system prompt.
type PromptRequest struct {
	Model         string  `json:"model,omitempty"`
	Layered       bool    `json:"layered,omitempty"`
	Instructions  string  `json:"instructions,omitempty"` // a file to use in place of those that would be found
	NoEnvironment bool    `json:"no-environment,omitempty"`
	Append        Strings `json:"append,omitempty"`
}

// PromptResult is a system prompt, and what went into it.
type PromptResult struct {
	Prompt       string   `json:"prompt"`
	Persona      string   `json:"persona"`
	Instructions []string `json:"instructions"`      // the files' paths
	Skipped      []string `json:"skipped,omitempty"` // why a file was left out
}

// Prompt builds a system prompt: a persona, the repository's instructions, the environment and the caller's text.
func (o *Ops) Prompt(ctx context.Context, req PromptRequest) (*PromptResult, error) {
	return run(ctx, o, "prompt", req, func(_ context.Context, req PromptRequest) (*PromptResult, error) {
		finder, err := o.finder()
		if err != nil {
			return nil, err
		}
		found, err := findInstructions(finder, req)
		if err != nil {
			return nil, err
		}
		key, persona := prompt.Persona(req.Model)
		result := &PromptResult{Persona: key, Instructions: []string{}, Skipped: finder.Skipped}
		parts := []string{persona}
		for _, in := range found {
			parts, result.Instructions = append(parts, in.Section()), append(result.Instructions, in.Path)
		}
		if !req.NoEnvironment {
			parts = append(parts, prompt.Environment(o.ws.Dir(), time.Now()))
		}
		result.Prompt = prompt.Join(append(parts, req.Append...))
		return result, nil
	})
}

func findInstructions(finder *prompt.Finder, req PromptRequest) ([]prompt.Instructions, error) {
	switch {
	case req.Layered && req.Instructions != "":
		return nil, fault.New(fault.Invalid, "--layered finds the instructions and --instructions names them; give one of the two")
	case req.Layered:
		return finder.Layered(), nil
	case req.Instructions != "":
		return finder.Named(req.Instructions)
	}
	return finder.Single(), nil
}

func (o *Ops) finder() (*prompt.Finder, error) {
	user, err := workspace.New(nil, o.cfg.Guard.DenyPaths)
	return &prompt.Finder{Tree: o.ws, User: user}, err
}
