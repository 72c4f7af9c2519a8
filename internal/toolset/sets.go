package toolset

import (
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/render/claude"
	"adze/render/gemini"
	"adze/render/opencode"
)

// A table defines a set.
type table struct {
	name    string
	style   tool.Style
	guarded bool // the session guards are on by default
	// entries builds them. Nothing is built until it is wanted, since every search pays for what a package does at start-up.
	entries func() []entry
}

// tables returns the sets, the default first.
func tables() []table {
	const spill = true
	agentlayer := func(codex bool) []entry {
		return []entry{
			claudeRead(), opencodeGrep(spill), opencodeGlob(spill), opencodeList(spill),
			bashTool(codex), jobTool(), codexShellCommand(), codexExec(), codexWriteStdin(),
			listedIf(!codex, claudeEdit()), listedIf(!codex, claudeMultiEdit()), listedIf(!codex, claudeWrite()), listedIf(codex, codexPatch()),
			replaceInFiles(), undoTool(),
			skillTool(), claudeFetch(), webSearchTool(), agentTool(),
		}
	}
	return []table{
		{name: "opencode", style: opencode.Style, entries: func() []entry {
			return []entry{
				opencodeRead(), opencodeGrep(!spill), opencodeGlob(!spill), opencodeList(!spill),
				bashTool(false), jobTool(),
				opencodeEdit(), opencodeWrite(), opencodePatch(), replaceInFiles(), undoTool(),
				skillTool(), opencodeFetch(), webSearchTool(), agentTool(),
			}
		}},
		{name: "gemini", style: gemini.Style, entries: func() []entry {
			return []entry{
				geminiRead(), geminiGrep(), geminiGlob(), geminiList(),
				geminiShell(), jobTool(),
				geminiReplace(), geminiWrite(), replaceInFiles(), undoTool(),
				listedIf(false, renamed("activate_skill", skillTool())), webSearchTool(), agentTool(),
			}
		}},
		{name: "claude", style: claude.Style(), guarded: true, entries: func() []entry { return agentlayer(false) }},
		{name: "codex", style: claude.Style(), guarded: true, entries: func() []entry { return agentlayer(true) }},
		{name: "anthropic", style: opencode.Style, entries: func() []entry {
			return []entry{anthropicBash(), textEditor(), opencodeRead(), opencodeGrep(!spill), opencodeGlob(!spill), opencodeList(!spill)}
		}},
		{name: "openai", style: opencode.Style, entries: func() []entry { return []entry{openaiShell(), openaiPatch()} }},
	}
}

// Names returns the names of the sets, the default first.
func Names() []string {
	var names []string
	for _, t := range tables() {
		names = append(names, t.name)
	}
	return names
}

// ToolNames returns the names of the tools that the sets offer, sorted. An unknown set has none.
func ToolNames(sets ...string) []string {
	var all []string
	for _, set := range sets {
		entries, _ := choose(tool.Choice{Toolset: set})
		all = append(all, names(entries)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func entriesOf(set string) ([]entry, error) {
	i := slices.Index(Names(), set)
	if i < 0 {
		return nil, fault.New(fault.Invalid, "there is no toolset %q; use one of: %s", set, strings.Join(Names(), ", "))
	}
	t := &tables()[i]
	entries := t.entries()
	for i := range entries {
		entries[i].set = t
	}
	return entries, nil
}

func listedIf(listed bool, e entry) entry {
	e.unlisted = !listed
	return e
}

func renamed(name string, e entry) entry {
	e.name = name
	return e
}
