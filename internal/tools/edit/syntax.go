package edit

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"adze/editor"
	"adze/internal/base/parallel"
	"adze/internal/engine/structure"
	"adze/internal/tool"
)

// errEnoughBroken spares a change that has gone wrong in a whole tree the parsing of every file, twice.
var errEnoughBroken = errors.New("enough broken files")

// syntaxNotes tells of the files whose syntax was sound before a change and is not after it.
// The change is not refused, since the next one may finish the job.
func syntaxNotes(files []editor.File, dryRun bool) []string {
	verb := "broke"
	if dryRun {
		verb = "would break"
	}
	const most = 10
	notes := make([]string, len(files))
	var broken atomic.Int32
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
			if broken.Add(1) > most {
				return errEnoughBroken // files are taken in order, so the first ones have all been checked
			}
		}
		return nil
	})
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if len(notes) > most {
		return append(notes[:most], fmt.Sprintf("It %s the syntax of more files too.", verb))
	}
	return notes
}
