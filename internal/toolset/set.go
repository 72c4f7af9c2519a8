package toolset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/ops"
)

// MaxCallBytes is the most that one call's arguments may take.
const MaxCallBytes = 256 << 20

// A Choice selects tools.
type Choice struct {
	Toolset string   // "" is the default set
	Tools   []string // if any, just these: each NAME or SET.NAME
}

// A Set is the tools that one agent has. It is safe for concurrent use.
type Set struct {
	o     *ops.Ops
	tools []tool
	grant grant // what it can hand on to a sub-agent
}

// Open returns the chosen tools, less those that the settings rule out. If one
// comes from a set that has the session guards on, it switches them on in o.
func Open(o *ops.Ops, choice Choice) (*Set, error) {
	tools, err := choice.tools()
	if err != nil {
		return nil, err
	}
	for _, t := range tools {
		if len(choice.Tools) > 0 && t.ready != nil && !t.ready(o) {
			return nil, fault.New(fault.Invalid, "the tool %s is not set up; see [model] and [web] in the config file", t.name)
		}
	}
	return newSet(o, choice, slices.DeleteFunc(tools, func(t tool) bool {
		return t.ready != nil && !t.ready(o) || o.Config().Guard.ReadOnly && (t.effect == writes || t.effect == runs)
	})), nil
}

func newSet(o *ops.Ops, choice Choice, tools []tool) *Set {
	if slices.ContainsFunc(tools, func(t tool) bool { return t.guarded }) {
		o.GuardSession()
	}
	return &Set{o, tools, grant{choice: choice}}
}

// CallAny makes one call of the tool name, whichever set has it, unless the choice picks tools singly.
func CallAny(ctx context.Context, o *ops.Ops, choice Choice, name string, args []byte) Result {
	given := choice
	if len(choice.Tools) == 0 {
		choice.Tools = []string{name}
		name = name[strings.Index(name, ".")+1:]
	}
	tools, err := choice.tools()
	if err != nil {
		o.LogRefusal(name, args, err)
		return Failure(err)
	}
	return newSet(o, given, tools).Call(ctx, name, args)
}

// Call runs a tool. Whatever goes wrong is a result too, for the model to read.
func (s *Set) Call(ctx context.Context, name string, args []byte) Result {
	t, ok := named(s.tools, name)
	if !ok {
		return Failure(s.refuse(name, args))
	}
	result, err := t.call(context.WithValue(ctx, grantKey{}, s.grant), s.o, args)
	if err == nil {
		return result.tidy()
	}
	if errors.As(err, new(badCall)) {
		s.o.LogRefusal(name, args, err)
	}
	text := t.wordError(err)
	if said, ok := errors.AsType[saidError](err); ok {
		text = said.text
	}
	// What was found before a failure comes first.
	result.Text, result.IsError = endLine(result.Text)+text, true
	return result.tidy()
}

// refuse logs a call of a tool that the set lacks, and returns the reason.
func (s *Set) refuse(name string, args []byte) error {
	err := fault.New(fault.Invalid, "there is no tool %q here; use one of: %s", name, strings.Join(names(s.tools), ", "))
	if s.o.Config().Guard.ReadOnly {
		err = fault.New(fault.Denied, "adze is running read-only, and %w", err)
	}
	s.o.LogRefusal(name, args, err)
	return err
}

// named finds a tool without regard to case, since models that know Read and Bash call them so.
func named(tools []tool, name string) (tool, bool) {
	name = strings.ToLower(name)
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name || slices.Contains(t.aliases, name) })
	if i < 0 {
		return tool{}, false
	}
	return tools[i], true
}

func names(tools []tool) []string {
	list := make([]string, len(tools))
	for i, t := range tools {
		list[i] = t.name
	}
	return list
}

func (c Choice) tools() ([]tool, error) {
	own, err := toolsOf(cmp.Or(c.Toolset, Names()[0]))
	if err != nil || len(c.Tools) == 0 {
		return slices.DeleteFunc(own, func(t tool) bool { return t.unlisted }), err
	}
	var picked []tool
	for i, spec := range c.Tools {
		if slices.Contains(c.Tools[:i], spec) {
			continue
		}
		t, err := find(own, strings.TrimSpace(spec))
		if err != nil {
			return nil, err
		}
		for _, other := range picked {
			if other.name == t.name {
				return nil, fault.New(fault.Invalid, "two of the tools are named %s; pick one", t.name)
			} else if t.role != "" && other.role == t.role {
				return nil, fault.New(fault.Invalid, "%s and %s are both the %s, and an agent can have only one; drop one of them", other.name, t.name, t.role)
			}
		}
		t.guarded = t.guarded || own[0].guarded // another set's tool is no way around this set's guards
		picked = append(picked, t)
	}
	return picked, nil
}

// find looks for NAME in own and then in each set, and for SET.NAME in that set.
func find(own []tool, spec string) (tool, error) {
	sets := Names()
	if set, name, ok := strings.Cut(spec, "."); ok {
		own, sets, spec = nil, []string{set}, name
	}
	if t, ok := named(own, spec); ok {
		return t, nil
	}
	var known strings.Builder
	for _, set := range sets {
		tools, err := toolsOf(set)
		if t, ok := named(tools, spec); ok || err != nil {
			return t, err
		}
		fmt.Fprintf(&known, "\n  %s: %s", set, strings.Join(names(tools), " "))
	}
	return tool{}, fault.New(fault.Invalid, "there is no tool %q; the tools are, by set:%s", spec, &known)
}
