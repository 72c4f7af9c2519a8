package toolset

import (
	"strconv"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tool"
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
	functions := make([]Function, len(s.entries))
	l := s.env.Limits()
	limits := strings.NewReplacer("{results}", strconv.Itoa(l.Results), "{lines}", strconv.Itoa(l.Lines), "{bytes}", strconv.Itoa(l.Bytes))
	for i, t := range s.entries {
		functions[i] = Function{t.name, limits.Replace(t.description), t.schema()}
		if t.describe != nil {
			functions[i].Description += t.describe(s.env)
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
	var declare func(entry, Function) any
	switch format {
	case "mcp":
		declare = func(t entry, f Function) any { return s.mcpTool(t, f) }
	case "anthropic":
		declare = func(_ entry, f Function) any { return anthropicFunction{f.Name, f.Description, f.Parameters} }
	case "openai":
		declare = func(_ entry, f Function) any { return openaiFunction{Type: "function", Function: f} }
	case "gemini":
		return []any{geminiFunctions{s.Functions()}}, nil
	default:
		return nil, fault.New(fault.Invalid, "there is no format %q; use mcp, anthropic, openai or gemini", format)
	}
	list := make([]any, len(s.entries))
	for i, f := range s.Functions() {
		if t := s.entries[i]; t.native != nil && t.native.format == format {
			list[i] = t.native
		} else {
			list[i] = declare(t, f)
		}
	}
	return list, nil
}

// An MCPTool is a tool as tools/list gives it.
type MCPTool struct {
	Meta        Meta           `json:"_meta"`
	Annotations Annotations    `json:"annotations"`
	Description string         `json:"description"`
	InputSchema *params.Schema `json:"inputSchema"`
	Name        string         `json:"name"`
}

// Meta holds what single hosts want to know of a tool.
type Meta struct {
	AlwaysLoad bool `json:"anthropic/alwaysLoad"` // or Claude Code hides it until the model searches for tools
}

// Annotations tell a host what a tool may do, and so whether to ask the user first.
type Annotations struct {
	Destructive bool `json:"destructiveHint"`
	Idempotent  bool `json:"idempotentHint"`
	OpenWorld   bool `json:"openWorldHint"`
	ReadOnly    bool `json:"readOnlyHint"`
}

// MCPTools declares each tool of the set for MCP.
func (s *Set) MCPTools() []MCPTool {
	tools := make([]MCPTool, len(s.entries))
	for i, f := range s.Functions() {
		tools[i] = s.mcpTool(s.entries[i], f)
	}
	return tools
}

func (s *Set) mcpTool(e entry, f Function) MCPTool {
	effect := e.tool.Effect
	readOnly := effect == tool.Reads || effect == tool.Network || s.env.Config.Guard.ReadOnly
	return MCPTool{Meta: Meta{AlwaysLoad: true}, Name: f.Name, Description: f.Description, InputSchema: f.Parameters, Annotations: Annotations{
		ReadOnly: readOnly, Idempotent: readOnly, Destructive: !readOnly, OpenWorld: effect != tool.Reads && effect != tool.Writes,
	}}
}
