package edit

import (
	"fmt"
	"runtime"
	"slices"

	"adze/editor"
	"adze/internal/base/parallel"
	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// syntaxNotes tells of the files whose syntax was sound before a change and is not after it.
// The change is not refused, since the next one may finish the job.
func syntaxNotes(files []editor.File, dryRun bool) []string {
	verb := "broke"
	if dryRun {
		verb = "would break"
	}
	notes := make([]string, len(files))
	_ = parallel.Each(len(files), runtime.GOMAXPROCS(0), func(i int) error {
		f := &files[i]
		if !f.Before.Exists || !f.After.Mode.IsRegular() || len(f.After.Data) > structure.MaxChecked || !differs(*f) {
			return nil
		}
		before, wasText := f.Before.Text()
		after, isText := f.After.Text()
		if !wasText || !isText {
			return nil
		}
		if fault := structure.Broke(f.Path.Abs, before, after); fault != nil {
			notes[i] = fmt.Sprintf("This change %s the syntax of %s, at %v.", verb, tool.OneLine(f.Path.Given), fault)
		}
		return nil
	})
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	const most = 10
	if len(notes) > most {
		return append(notes[:most], fmt.Sprintf("It also %s the syntax of %s.", verb, tool.Count(len(notes)-most, "more file")))
	}
	return notes
}
