// Package outline lists the definitions in files, and finds definitions by name.
package outline

import (
	"context"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/engine/index"
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tool/session"
	"adze/walker"
)

// Tool outlines files. It shows parts of them, so the hooks of read see it too.
var Tool = tool.Def[Request, *Result]{Info: tool.Info{Name: "outline", Effect: tool.Reads}, Twin: "read", Run: run}

// Request names files, and folders whose source files are meant.
type Request struct {
	Path   tool.Strings `json:"path"`
	Offset int          `json:"offset,omitempty"` // leaves out the definitions in so many first lines of each file
	files.Selection
}

// Result holds the files in the order asked for, and those of a folder in path order.
type Result struct {
	Files     []File   `json:"files"`
	Truncated bool     `json:"truncated,omitempty"`
	Notes     []string `json:"notes,omitempty"`
	files.Troubles

	cut cut
}

// A File is a file's definitions.
type File struct {
	Path     string             `json:"path"`
	Language string             `json:"language"` // "" if it is not known
	Symbols  []structure.Symbol `json:"symbols"`
}

func run(ctx context.Context, env *tool.Env, req Request) (*Result, error) {
	if req.Offset < 0 {
		return nil, fault.New(fault.Invalid, "the offset %d is negative; it is the number of lines to skip", req.Offset)
	}
	result := &Result{Files: []File{}}
	t, err := newTree(env, req.Path, req.Selection, &result.Troubles)
	if err != nil {
		return nil, err
	}
	defer t.guide(index.Search{})()
	sources, err := t.gather(ctx, func() func(*walker.Entry) (source, bool) {
		reader := new(sourceReader)
		return func(e *walker.Entry) (source, bool) {
			s := reader.read(e)
			s.Symbols = slices.DeleteFunc(s.Symbols, func(symbol structure.Symbol) bool { return symbol.Line <= req.Offset })
			return s, s.worthTelling()
		}
	})
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		if s.Symbols == nil {
			s.Symbols = []structure.Symbol{}
		}
		result.Files = append(result.Files, s.File)
		if s.whyNone != "" {
			result.Notes = append(result.Notes, s.whyNone+".")
		}
	}
	tellSession(env, req.Path)
	if len(sources) == 0 && result.Errors == nil {
		result.Notes = []string{"No file there is in a language whose structure is known, so there are no symbols."}
	}
	return result, nil
}

// tellSession records that the session has been shown a part of each file that it named.
func tellSession(env *tool.Env, names []string) {
	if env.SessionName() == "" {
		return
	}
	for _, name := range names {
		p, err := env.Workspace.ResolveInput(name)
		if err != nil {
			continue
		}
		if info, err := env.Workspace.Stat(p.Abs); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			env.UpdateRecord(p.Real, (*session.Record).Glimpse)
		}
	}
}
