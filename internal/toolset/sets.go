package toolset

import (
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/render/gemini"
	"adze/render/opencode"
)

// Names returns the names of the sets, the default first.
func Names() []string {
	return []string{"opencode", "gemini", "claude", "codex", "anthropic", "openai"}
}

// ToolNames returns the names of the tools that the sets offer, sorted. An unknown set has none.
func ToolNames(sets ...string) []string {
	var all []string
	for _, set := range sets {
		tools, _ := Choice{Toolset: set}.tools()
		all = append(all, names(tools)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// toolsOf builds a set's tools. Nothing is built until it is wanted, since every search pays for what a package does at start-up.
func toolsOf(set string) ([]tool, error) {
	var tools []tool
	wordError, guarded := opencode.Error, false
	switch set {
	case "opencode":
		tools = []tool{
			opencodeRead(), opencodeGrep(false), opencodeGlob(false), opencodeList(false),
			bashTool(opencode.ShView(), opencode.Sh),
			opencodeEdit(), opencodeWrite(), opencodePatch(),
			skillTool(),
		}
	case "gemini":
		wordError = gemini.Error
		tools = []tool{
			geminiRead(), geminiGrep(), geminiGlob(), geminiList(),
			geminiShell(),
			geminiReplace(), geminiWrite(),
			listedIf(false, renamed("activate_skill", skillTool())),
		}
	case "claude", "codex":
		const spill = true
		wordError, guarded = agentlayerError, true
		tools = []tool{
			claudeRead(), opencodeGrep(spill), opencodeGlob(spill), opencodeList(spill),
			bashTool(shView(set == "codex"), agentlayerSh), codexShellCommand(),
			listedIf(set == "claude", claudeEdit()), listedIf(set == "claude", claudeMultiEdit()), listedIf(set == "claude", claudeWrite()),
			listedIf(set == "codex", codexPatch()),
			skillTool(),
		}
	case "anthropic":
		tools = []tool{anthropicBash(), textEditor(), opencodeRead(), opencodeGrep(false), opencodeGlob(false), opencodeList(false)}
	case "openai":
		tools = []tool{openaiShell(), openaiPatch()}
	default:
		return nil, fault.New(fault.Invalid, "there is no toolset %q; use one of: %s", set, strings.Join(Names(), ", "))
	}
	tools = append(tools, webTools(set)...)
	for i := range tools {
		tools[i].guarded = guarded
		if tools[i].wordError == nil {
			tools[i].wordError = wordError
		}
	}
	return tools, nil
}

func listedIf(listed bool, t tool) tool {
	t.unlisted = !listed
	return t
}

func renamed(name string, t tool) tool {
	t.name = name
	return t
}
