// Package render is the one list of the styles that --style names. Each has a package below this one.
package render

import (
	"slices"

	"adze/internal/tool"
	"adze/render/gemini"
	"adze/render/opencode"
	"adze/render/plain"
)

// All returns the styles, the default first.
func All() []tool.Style {
	return []tool.Style{
		plain.Style,
		opencode.Style,
		gemini.Style,
	}
}

// Names returns the styles' names.
func Names() []string {
	var names []string
	for _, style := range All() {
		names = append(names, style.Name)
	}
	return names
}

// Named returns the style of that name, which must be on the list.
func Named(name string) tool.Style { return All()[slices.Index(Names(), name)] }
