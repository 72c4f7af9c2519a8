// Package tools is the one list of adze's tools. Each has a package below this one.
package tools

import (
	"slices"

	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/internal/tools/find"
	"adze/internal/tools/grep"
	"adze/internal/tools/index"
	"adze/internal/tools/outline"
	"adze/internal/tools/prompt"
	"adze/internal/tools/read"
	"adze/internal/tools/setup"
	"adze/internal/tools/shell"
	"adze/internal/tools/subagent"
	"adze/internal/tools/web"
)

// All returns every tool, in the order of the help. A command's subcommands count as one tool.
func All() []tool.Info {
	return []tool.Info{
		grep.Tool.Info,
		find.Glob.Info,
		find.Ls.Info,
		read.Tool.Info,
		outline.Tool.Info,
		index.Tool.Info,
		web.Fetch.Info,
		web.Search.Info,
		edit.Replace.Info,
		edit.Write.Info,
		edit.Patch.Info,
		edit.Undo.Info,
		edit.Redo.Info,
		shell.Tool.Info,
		shell.WaitJob.Info,
		prompt.Tool.Info,
		prompt.Skill.Info,
		subagent.Tool.Info,
		setup.Tool.Info,
	}
}

// Names returns the tools' names, which are those that a hook can give.
func Names() []string {
	var names []string
	for _, info := range All() {
		names = append(names, info.Name)
	}
	return names
}

// Named returns the tool of that name, which must be on the list.
func Named(name string) tool.Info {
	all := All()
	return all[slices.IndexFunc(all, func(info tool.Info) bool { return info.Name == name })]
}
