package outline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// A tree is the source files at and below some paths.
type tree struct {
	env      *tool.Env
	operands []walker.Operand
	walk     walker.Options
	noIndex  bool
	troubles *files.Troubles
	oneFile  bool // the only operand is not a folder
}

func newTree(env *tool.Env, paths []string, selection files.Selection, troubles *files.Troubles) (t *tree, err error) {
	t = &tree{env: env, noIndex: selection.NoIndex, troubles: troubles}
	if t.walk, err = selection.WalkOptions(env, troubles.Add); err != nil {
		return nil, err
	}
	files.OnlySource(&t.walk)
	if len(paths) == 0 {
		t.operands = []walker.Operand{{Path: ".", Bare: true}}
	}
	for _, path := range paths {
		operand := walker.Operand{Path: path, Bare: path == "."}
		if path == walker.Stdin {
			operand = walker.Operand{Path: "./-", As: path}
		} else if env.Agent() {
			operand = files.AgentOperand(env, path)
		}
		t.operands = append(t.operands, operand)
	}
	if len(paths) != 1 {
		return t, nil
	}
	p, err := env.Workspace.ResolveInput(paths[0])
	if err != nil {
		return nil, err
	}
	info, err := env.Workspace.Stat(paths[0])
	if errors.Is(err, fs.ErrNotExist) {
		return nil, env.Missing(p)
	}
	t.oneFile = err == nil && !info.IsDir()
	return t, err
}

// guide lets an index lead the next walk, and returns what to call after it.
func (t *tree) guide(s index.Search) (release func()) {
	if t.noIndex || t.oneFile {
		return func() {}
	}
	unguided := t.walk
	guide := files.Guide(t.env, &t.walk, s)
	return func() {
		guide.Close()
		t.walk = unguided
	}
}

// gather returns the sources that a pick keeps. Those that could not be read become troubles, or the error if no other was named.
func (t *tree) gather(ctx context.Context, newPick func() func(*walker.Entry) (source, bool)) ([]source, error) {
	sources, err := files.Gather(ctx, t.env, t.operands, t.walk, files.Gathering[source]{Reads: true, OnError: t.troubles.Add, NewPick: newPick})
	sources = slices.DeleteFunc(sources, func(s source) bool {
		if s.err != nil {
			t.troubles.Add(s.err)
		}
		return s.err != nil
	})
	if failures := t.troubles.Errors; t.oneFile && failures != nil {
		return nil, fault.New(failures[0].Code, "%s", failures[0].Message)
	}
	return sources, err
}

// A source is a file that has been read for its symbols.
type source struct {
	File
	secondary bool   // it is a test, or is generated
	whyNone   string // why it has no symbols, if that should be told
	err       error
}

func (s *source) worthTelling() bool { return s.Language != "" || s.whyNone != "" || s.err != nil }

// A sourceReader reads one file after another into the same buffer.
type sourceReader struct {
	handle  walker.File
	content bytes.Buffer
}

func (r *sourceReader) open(e *walker.Entry) error {
	if e.Kind == walker.Special {
		return workspace.Regular(e.Path(), fs.ModeIrregular)
	}
	return e.Open(&r.handle)
}

func (r *sourceReader) read(e *walker.Entry) source {
	s := source{File: File{Path: e.Path()}}
	if s.err = r.open(e); s.err != nil {
		return s
	}
	defer r.handle.Close()
	if err := structure.ReadSource(&r.content, e.Name, &r.handle); err != nil {
		s.err = fault.Path(s.Path, err)
		return s
	}
	text, _ := textfile.Decode(r.content.Bytes())
	lang := structure.Detect(e.Name, text)
	switch name := tool.OneLine(s.Path); {
	case e.Depth > 0 && lang == nil && structure.ByName(e.Name) == nil:
	case r.content.Len() > structure.MaxSize:
		s.whyNone = fmt.Sprintf("%s is over %d MiB, so it has no symbols", name, structure.MaxSize>>20)
	case lang == nil:
		s.whyNone = name + " is in a language whose structure is not known, so it has no symbols"
	case isBinary(text):
		s.whyNone = name + " is a binary file, so it has no symbols"
	default:
		s.Language, s.Symbols, s.secondary = lang.Name, lang.Symbols(textfile.SplitAtCR(text)), structure.IsSecondary(s.Path, text)
	}
	return s
}

func isBinary(text []byte) bool {
	head := text[:min(len(text), textfile.HeadSize)]
	return bytes.IndexByte(head, 0) >= 0 && !textfile.MostlyText(head)
}
