package prompt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/workspace"
)

// maxImportDepth is as far as Claude Code follows imports.
const maxImportDepth = 5

// An importer follows the imports of one file of instructions. It takes each file once, which ends a cycle.
type importer struct {
	*Finder
	ws    *workspace.Workspace
	bound string // no import leads outside this folder
	seen  map[string]bool
	room  int
}

// withImports returns the text of the file at path, with the files that it names by @FILE. A line that is
// nothing else gives way to the file; one that names it within a sentence is followed by it.
func (f *Finder) withImports(ws *workspace.Workspace, bound, path, text string) string {
	in := &importer{Finder: f, ws: ws, bound: bound, seen: map[string]bool{}, room: maxFileBytes}
	if p, err := ws.Resolve(path); err == nil {
		path, in.seen[p.Real] = p.Abs, true
	}
	return in.expand(filepath.Dir(path), text, 1)
}

func (in *importer) expand(dir, text string, depth int) string {
	var out strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		}
		var imported []string
		if !fenced && depth <= maxImportDepth {
			for _, name := range importsIn(trimmed) {
				if text, ok := in.load(dir, name, depth); ok {
					imported = append(imported, strings.TrimRight(text, "\r\n")+"\n")
				}
			}
		}
		switch {
		case imported == nil:
			out.WriteString(line)
		case len(strings.Fields(trimmed)) == 1:
			out.WriteString(imported[0])
		default:
			out.WriteString(strings.TrimRight(line, "\r\n") + "\n\n" + strings.Join(imported, "\n") + "\n")
		}
	}
	return out.String()
}

// importsIn returns the words of a line that start with @, outside code spans.
func importsIn(line string) []string {
	var names []string
	for i, part := range strings.Split(line, "`") {
		for word := range strings.FieldsSeq(part) {
			if name, ok := strings.CutPrefix(word, "@"); ok && i%2 == 0 {
				names = append(names, strings.TrimRight(name, ".,;:!?)"))
			}
		}
	}
	return names
}

// load returns an imported file with its own imports. A name that is no file, such as a person's, is just a word.
func (in *importer) load(dir, name string, depth int) (string, bool) {
	path := config.ExpandHome(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return "", false
	}
	p, err := in.ws.Resolve(path)
	switch {
	case err != nil:
		in.skip(path, err)
	case !leadsInto(in.ws, in.bound, path) || holdsSecrets(p.Real):
		in.Skipped = append(in.Skipped, fmt.Sprintf("the import of %s, which is not one of the files of %s", name, in.bound))
	case in.room < 0:
		in.Skipped = append(in.Skipped, fmt.Sprintf("the import of %s: the imports are over %d MiB", name, maxFileBytes>>20))
	case !in.seen[p.Real]:
		in.seen[p.Real] = true
		text, ok := in.optional(in.ws, path)
		in.room -= len(text)
		return in.expand(filepath.Dir(path), text, depth+1), ok
	}
	return "", false
}

// holdsSecrets picks the files in a repository that are its user's, and not its authors' to send to a model.
func holdsSecrets(path string) bool {
	name := filepath.Base(path)
	return name == ".env" || strings.HasPrefix(name, ".env.") || strings.Contains(filepath.ToSlash(path), "/.git/")
}
