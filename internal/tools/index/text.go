package index

import (
	"fmt"
	"strings"
	"time"

	engine "adze/internal/engine/index"
	"adze/internal/tool"
)

// WriteText says what the index command did or found. It reads the same in every style.
func (r *Result) WriteText(w *tool.Writer) {
	tree := strings.ToValidUTF8(r.Tree, "\uFFFD")
	switch {
	case r.Removed:
		fmt.Fprintf(w, "Removed the index of %s\n", tree)
	case r.Stopped:
		fmt.Fprintf(w, "Stopped the watcher of %s\n", tree)
	case r.Action == Stop:
		fmt.Fprintf(w, "No watcher is running for %s\n", tree)
	case r.State == engine.Absent:
		fmt.Fprintf(w, "No index of %s\n", tree)
	case r.State == engine.Damaged:
		fmt.Fprintf(w, "The index of %s is damaged or of another version; adze index builds it anew\n", tree)
	case r.Action == Status:
		fmt.Fprintf(w, "Index of %s: %s, built %s\n", tree, indexSize(r), r.Built.Format(time.DateTime))
	default:
		fmt.Fprintf(w, "Indexed %s: %s; read %s\n", tree, indexSize(r), tool.Count(r.Read, "file"))
	}
	switch watcher := r.Watcher; {
	case watcher == nil && r.Action == Status && r.State != engine.Absent:
		fmt.Fprintln(w, "No watcher is running")
	case watcher != nil && watcher.PID == 0:
		fmt.Fprintln(w, "A watcher is running, but does not answer")
	case watcher != nil:
		fmt.Fprintf(w, "Watching as process %d: %d of %s unchanged\n", watcher.PID, watcher.Quiet, tool.Count(watcher.Folders, "folder"))
		if watcher.Trouble != "" {
			fmt.Fprintf(w, "(Searches are slower than they could be: %s)\n", strings.ToValidUTF8(watcher.Trouble, "\uFFFD"))
		}
	}
}

func indexSize(r *Result) string {
	return fmt.Sprintf("%s (%s) in %s", tool.Count(int(r.Files), "file"), tool.ByteSize(r.Bytes), tool.ByteSize(r.Size))
}
