// Package toolset offers adze's operations as the JSON tools that models know,
// to a harness that calls them one by one and over MCP.
//
// A tool is a struct for its arguments, from which its schema is derived, and a
// function that turns them into a request and has the result worded. Guards and
// hooks are the operations' own. sets.go lists the tools of each set.
package toolset

import (
	"context"

	"adze/internal/base/fault"
	"adze/internal/ops"
	"adze/internal/toolset/internal/params"
)

// A tool is one entry of a set.
type tool struct {
	name        string
	aliases     []string // other names that a call may use
	description string
	spelling    params.Spelling
	effect      effect
	role        role
	unlisted    bool // it can be called or picked by name, but its set does not offer it

	describe func(*ops.Ops) string // optional: the rest of the description, found when it is wanted
	ready    func(*ops.Ops) bool   // optional: whether the config has what it takes to offer the tool
	native   *native               // optional: the provider's own declaration

	// Set by define.
	schema func() *params.Schema
	call   func(context.Context, *ops.Ops, []byte) (Result, error)

	// Set by the tool's set, where the tool has none of its own.
	wordError func(error) string
	guarded   bool // the session guards are on by default
}

// camelCase is the spelling of OpenCode's parameters.
const camelCase = params.CamelCase

// An effect is the most that a tool can do.
type effect int

const (
	reads     effect = iota // looks at files
	fetches                 // looks at the web
	views                   // changes files, and under --read-only still looks at them
	writes                  // changes files
	runs                    // runs commands
	delegates               // whatever the other tools can
)

// A role is a job that only one tool of a set may have, or a model would waver between them.
type role string

const (
	shellRole  role = "shell"
	editorRole role = "editor"
)

// define completes t with the function that does its work on arguments of type A.
func define[A any](t tool, work func(context.Context, *ops.Ops, A) (Result, error)) tool {
	t.schema = func() *params.Schema { return params.SchemaOf[A](t.spelling) }
	t.call = func(ctx context.Context, o *ops.Ops, input []byte) (Result, error) {
		args, err := params.Decode[A](input, t.spelling)
		if err != nil {
			return Result{}, badCall{err}
		}
		return work(ctx, o, args)
	}
	return t
}

// A badCall is an error in a call that kept it from reaching an operation, and so from being logged there.
type badCall struct{ error }

func (b badCall) Unwrap() error { return b.error }

// invalid is an error in a call's arguments.
func invalid(format string, args ...any) error {
	return badCall{fault.New(fault.Invalid, format, args...)}
}

// A saidError is an error that its tool has already put into words for the model.
type saidError struct {
	error
	text string
}

func (s saidError) Unwrap() error { return s.error }

func saidAs(text string, err error) error { return saidError{err, text} }
