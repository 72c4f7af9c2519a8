package toolset

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"adze/internal/base/fault"
	"adze/internal/toolset/internal/params"
)

// A Function is a tool as a model is told of it.
type Function struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Parameters  *params.Schema `json:"parameters"`
}

// Functions declares each tool of the set.
func (s *Set) Functions() []Function {
	functions := make([]Function, len(s.tools))
	for i, t := range s.tools {
		functions[i] = Function{t.name, t.description, t.schema()}
		if t.describe != nil {
			functions[i].Description += t.describe(s.o)
		}
	}
	return functions
}

// A native declaration names a tool whose schema its provider's models already know.
type native struct {
	format string
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
}

type anthropicFunction struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	InputSchema *params.Schema `json:"input_schema"`
}

type openaiFunction struct {
	Type string `json:"type"`
	Function
	Strict bool `json:"strict"` // strict mode, the default, would make every parameter required
}

type geminiFunctions struct {
	Declarations []Function `json:"functionDeclarations"`
}

// Declare returns what goes under "tools" in the protocol that format names, ready to be encoded.
func (s *Set) Declare(format string) ([]any, error) {
	var declare func(tool, Function) any
	switch format {
	case "mcp":
		declare = func(t tool, f Function) any { return s.mcpTool(t, f) }
	case "anthropic":
		declare = func(_ tool, f Function) any { return anthropicFunction{f.Name, f.Description, f.Parameters} }
	case "openai":
		declare = func(_ tool, f Function) any { return openaiFunction{Type: "function", Function: f} }
	case "gemini":
		return []any{geminiFunctions{s.Functions()}}, nil
	default:
		return nil, fault.New(fault.Invalid, "there is no format %q; use mcp, anthropic, openai or gemini", format)
	}
	list := make([]any, len(s.tools))
	for i, f := range s.Functions() {
		if t := s.tools[i]; t.native != nil && t.native.format == format {
			list[i] = t.native
		} else {
			list[i] = declare(t, f)
		}
	}
	return list, nil
}

func (s *Set) mcpTool(t tool, f Function) *mcp.Tool {
	readOnly := t.effect == reads || t.effect == fetches || s.o.Config().Guard.ReadOnly
	return &mcp.Tool{Name: f.Name, Description: f.Description, InputSchema: f.Parameters, Annotations: &mcp.ToolAnnotations{
		ReadOnlyHint:    readOnly,
		IdempotentHint:  readOnly,
		DestructiveHint: new(!readOnly),
		OpenWorldHint:   new(t.effect == fetches || t.effect == runs || t.effect == delegates),
	}}
}
