// Package toolset offers adze's tools under the names and parameters that models know,
// to a harness that calls them one by one and to the MCP server.
//
// An entry is a struct for its arguments, from which its schema is derived, and a function
// that turns them into a tool's request. Guards, hooks and cuts are the pipeline's.
// sets.go has the table of each set's entries.
package toolset

import (
	"context"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/toolset/internal/params"
)

// An entry is a tool as one set offers it.
type entry struct {
	name        string
	aliases     []string // other names that a call may use
	variants    []entry  // come with it under their own names, but are not declared
	description string   // {results}, {lines} and {bytes} stand for the limits in force
	spelling    params.Spelling
	tool        tool.Info // the one that it calls, whose effect it has
	alsoReads   bool      // it changes files, and under --read-only still looks at them
	role        role
	unlisted    bool // it can be called or picked by name, but its set does not offer it

	describe  func(*tool.Env) string // optional: the rest of the description, found when it is wanted
	ready     func(*tool.Env) bool   // optional: whether the config has what it takes to offer it
	useful    func(*tool.Env) bool   // optional: whether to offer it where it is not picked by name
	errorText func(error) string     // optional: in place of the style's
	native    *native                // optional: the provider's own declaration

	// Set by define.
	schema    func() *params.Schema
	parameter func(flag string) string
	call      func(context.Context, *tool.Env, []byte) (Result, error)

	set *table // that it came from
}

// camelCase is the spelling of OpenCode's parameters.
const camelCase = params.CamelCase

// A role is a job that only one entry of a set may have, or a model would waver between them.
type role string

const (
	shellRole  role = "shell"
	editorRole role = "editor"
)

// define completes e with the function that does its work on arguments of type A.
func define[A any](e entry, work func(context.Context, *tool.Env, A) (Result, error)) entry {
	e.schema = func() *params.Schema { return params.SchemaOf[A](e.spelling) }
	e.parameter = func(flag string) string { return params.NameOf[A](flag, e.spelling) }
	e.call = func(ctx context.Context, env *tool.Env, input []byte) (Result, error) {
		args, err := params.Decode[A](input, e.spelling)
		if err != nil {
			return Result{}, badCall{err}
		}
		return work(ctx, env, args)
	}
	return e
}

// A badCall is an error in a call that kept it from reaching the pipeline, and so from being logged there.
type badCall struct{ error }

func (b badCall) Unwrap() error { return b.error }

// invalid is an error in a call's arguments.
func invalid(format string, args ...any) error {
	return badCall{fault.New(fault.Invalid, format, args...)}
}

// A saidError is an error that its entry has already put into words for the model.
type saidError struct {
	error
	text string
}

func (s saidError) Unwrap() error { return s.error }

func saidAs(text string, err error) error { return saidError{err, text} }
