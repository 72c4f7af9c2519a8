// Package ops holds each of adze's operations once, for commands, JSON calls and
// MCP alike: hooks, guards, the work, and a typed result.
//
// A request's JSON keys are its command's flag names, with path, pattern and
// command for operands and action for a subcommand; a hook may replace it. A
// result's JSON is what --json prints, and holds all that any style shows. What
// a style needs done (its caps, its order, the size of an entry) comes beside
// the request, as a view. Every cut is made here, and none in a renderer.
package ops

import (
	"cmp"
	"context"
	"encoding/json"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/tool/hook"
	"adze/internal/tool/session"
	"adze/shellexec"
)

// Ops runs operations under one configuration. It is safe for concurrent use.
type Ops struct {
	cfg *config.Config
	ws  *workspace.Workspace

	own          bool // the session lives in this process, unless one is named
	ownReads     *session.Memory
	ownShell     *shellexec.Session
	guardSession bool // the session guards are on where the config is silent

	lineage lineage // of a sub-agent's operations
}

// New opens the workspace that cfg describes.
func New(cfg *config.Config) (*Ops, error) {
	ws, err := workspace.New(cfg.Roots, cfg.Guard.DenyPaths)
	if err != nil {
		return nil, err
	}
	return &Ops{cfg: cfg, ws: ws}, nil
}

// Config returns the settings in force, which the caller must not change.
func (o *Ops) Config() *config.Config { return o.cfg }

// Dir returns the folder where relative paths start.
func (o *Ops) Dir() string { return o.ws.Dir() }

// The caps of the agent styles, where the config file sets none.
const (
	defaultResults = 100
	defaultLines   = 2000
	defaultBytes   = 51200

	// MaxLineChars is where an agent style cuts a line.
	MaxLineChars = 2000
)

// limits returns the caps of the agent styles.
func (o *Ops) limits() config.Limits {
	l := o.cfg.Limits
	return config.Limits{
		Results: cmp.Or(l.Results, defaultResults),
		Lines:   cmp.Or(l.Lines, defaultLines),
		Bytes:   cmp.Or(l.Bytes, defaultBytes),
	}
}

// writable refuses, under --read-only, an operation that could write.
func (o *Ops) writable(tool string) error {
	if o.cfg.Guard.ReadOnly {
		return fault.New(fault.Denied, "%s is refused, because adze is running read-only", tool)
	}
	return nil
}

// A work is the body of an operation. It makes its own checks of the guards, since a hook may have changed the request.
type work[Req, Res any] func(context.Context, Req) (Res, error)

// Strings is a list of operands. In JSON, a list of one is a bare string.
type Strings []string

// MarshalJSON writes a string or an array.
func (s Strings) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return hook.Encode(s[0])
	}
	return hook.Encode([]string(s))
}

// UnmarshalJSON reads a string or an array.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*s = Strings{""}
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}
