package toolset

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// MaxCallBytes is the most that one call's arguments may take.
const MaxCallBytes = 256 << 20

// A Set is the tools that one agent has. It is safe for concurrent use.
type Set struct {
	env     *tool.Env
	entries []entry
	offered bool // the model was told of just these; otherwise it is one entry, of whichever set has it
}

// Open returns the chosen tools, less those that the settings rule out.
func Open(env *tool.Env, choice tool.Choice) (*Set, error) {
	entries, err := choose(choice)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if len(choice.Tools) > 0 && !e.isReady(env) {
			return nil, fault.New(fault.Invalid, "the tool %s is not set up; see [model] and [web] in the config file", e.name)
		}
	}
	return newSet(env, choice, slices.DeleteFunc(entries, func(e entry) bool {
		idle := len(choice.Tools) == 0 && e.useful != nil && !e.useful(env)
		return idle || !e.isReady(env) || env.Config.Guard.ReadOnly && e.tool.Effect.Changes() && !e.alsoReads
	})), nil
}

func (e *entry) isReady(env *tool.Env) bool { return e.ready == nil || e.ready(env) }

// newSet switches the session guards on if the chosen set or that of any entry has them: another set's tool is no way around them.
func newSet(env *tool.Env, choice tool.Choice, entries []entry) *Set {
	guarded := slices.ContainsFunc(tables(), func(t table) bool { return t.guarded && t.name == choice.Toolset })
	if guarded || slices.ContainsFunc(entries, func(e entry) bool { return e.set.guarded }) {
		env = env.WithSessionGuards()
	}
	rights := env.Rights
	rights.Choice = choice
	return &Set{env: env.WithCaller(env.Names, rights), entries: entries, offered: true}
}

// CallAny makes one call of the tool name, whichever set has it, unless the choice picks tools singly.
func CallAny(ctx context.Context, env *tool.Env, choice tool.Choice, name string, args []byte) Result {
	picked := choice
	if len(choice.Tools) == 0 {
		picked.Tools = []string{name}
		name = name[strings.Index(name, ".")+1:]
	}
	entries, err := choose(picked)
	if err != nil {
		env.LogRefusal(name, args, err)
		return Failure(env, err)
	}
	s := newSet(env, choice, entries)
	s.offered = len(choice.Tools) > 0
	return s.Call(ctx, name, args)
}

// Call runs a tool. Whatever goes wrong is a result too, for the model to read.
func (s *Set) Call(ctx context.Context, name string, args []byte) Result {
	e, ok := named(s.entries, name)
	if !ok {
		return Failure(s.env, s.refuse(name, args))
	}
	env := s.env.WithStyle(e.set.style).WithCaller(callerNames{s, &e}, s.env.Rights)
	var notices []string
	result, err := e.call(ctx, env.WithNotices(func(notice string) { notices = append(notices, notice) }), args)
	if errors.As(err, new(badCall)) {
		env.LogRefusal(name, args, err)
	}
	if err != nil { // what was found before a failure comes first
		result.Text, result.IsError = tool.EndLine(result.Text)+e.textOf(env, err), true
	} else {
		result = e.withNews(ctx, env, result)
	}
	for _, notice := range notices {
		if strings.HasPrefix(result.Text, `{"type":`) && json.Valid([]byte(result.Text)) { // a program reads it
			env.Notify(notice)
		} else {
			result.addLine("(" + notice + ")")
		}
	}
	return result.tidy(env)
}

func (e *entry) textOf(env *tool.Env, err error) string {
	if said, ok := errors.AsType[saidError](err); ok {
		return said.text
	}
	text := env.Style.ErrorText(err)
	if e.errorText != nil {
		text = e.errorText(err)
	}
	return tool.Reword(env.Names, text)
}

// Check refuses, and logs, a call of a tool that the set does not have under any of its names.
func (s *Set) Check(name string, args []byte) error {
	if _, ok := named(s.entries, name); ok {
		return nil
	}
	return s.refuse(name, args)
}

// refuse logs a call of a tool that the set lacks, and returns the reason.
func (s *Set) refuse(name string, args []byte) error {
	err := fault.New(fault.Invalid, "there is no tool %q here; use one of: %s", name, strings.Join(names(s.entries), ", "))
	if s.env.Config.Guard.ReadOnly {
		err = fault.New(fault.Denied, "adze is running read-only, and %w", err)
	}
	s.env.LogRefusal(name, args, err)
	return err
}

// callerNames are those that a model knows while it calls one entry of a set.
type callerNames struct {
	set   *Set
	entry *entry
}

func (n callerNames) Option(flag string) string { return n.entry.parameter(flag) }

func (n callerNames) Tool(command string) string {
	offered := n.set.entries
	if !n.set.offered {
		offered, _ = choose(tool.Choice{Toolset: n.entry.set.name})
	}
	for _, e := range offered {
		if e.tool.Name == command {
			return e.name
		}
	}
	return ""
}
