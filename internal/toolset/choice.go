package toolset

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// named finds a tool without regard to case, since models that know Read and Bash call them so.
func named(tools []entry, name string) (entry, bool) {
	name = strings.ToLower(name)
	for _, t := range tools {
		if t.name == name || slices.Contains(t.aliases, name) {
			return t, true
		}
		if variant, ok := named(t.variants, name); ok {
			variant.set = t.set
			return variant, true
		}
	}
	return entry{}, false
}

func names(tools []entry) []string {
	list := make([]string, len(tools))
	for i, t := range tools {
		list[i] = t.name
	}
	return list
}

// choose returns the entries of a choice.
func choose(c tool.Choice) ([]entry, error) {
	own, err := entriesOf(cmp.Or(c.Toolset, Names()[0]))
	if err != nil || len(c.Tools) == 0 {
		return slices.DeleteFunc(own, func(t entry) bool { return t.unlisted }), err
	}
	var picked []entry
	for i, spec := range c.Tools {
		if slices.Contains(c.Tools[:i], spec) {
			continue
		}
		t, err := lookUp(own, strings.TrimSpace(spec))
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
		picked = append(picked, t)
	}
	return picked, nil
}

// lookUp looks for NAME in own and then in each set, and for SET.NAME in that set.
func lookUp(own []entry, spec string) (entry, error) {
	sets := Names()
	if set, name, ok := strings.Cut(spec, "."); ok {
		own, sets, spec = nil, []string{set}, name
	}
	if t, ok := named(own, spec); ok {
		return t, nil
	}
	var known strings.Builder
	for _, set := range sets {
		tools, err := entriesOf(set)
		if t, ok := named(tools, spec); ok || err != nil {
			return t, err
		}
		fmt.Fprintf(&known, "\n  %s: %s", set, strings.Join(names(tools), " "))
	}
	return entry{}, fault.New(fault.Invalid, "there is no tool %q; the tools are, by set:%s", spec, &known)
}
