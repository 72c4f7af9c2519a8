package plain

import (
	"fmt"
	"io"
	"strings"
	"time"

	"adze/internal/engine/index"
	"adze/internal/ops"
	"adze/render/internal/words"
)

// Index says what the index command did or found. It reads the same in every style.
func Index(w io.Writer, r *ops.IndexResult) {
	tree := strings.ToValidUTF8(r.Tree, "\uFFFD")
	switch {
	case r.Removed:
		fmt.Fprintf(w, "Removed the index of %s\n", tree)
	case r.Stopped:
		fmt.Fprintf(w, "Stopped the watcher of %s\n", tree)
	case r.Action == ops.IndexStop:
		fmt.Fprintf(w, "No watcher is running for %s\n", tree)
	case r.State == index.Absent:
		fmt.Fprintf(w, "No index of %s\n", tree)
	case r.State == index.Damaged:
		fmt.Fprintf(w, "The index of %s is damaged or of another version; adze index builds it anew\n", tree)
	case r.Action == ops.IndexStatus:
		fmt.Fprintf(w, "Index of %s: %s, built %s\n", tree, indexSize(r), r.Built.Format(time.DateTime))
	default:
		fmt.Fprintf(w, "Indexed %s: %s; read %s\n", tree, indexSize(r), words.Count(r.Read, "file"))
	}
	switch watcher := r.Watcher; {
	case watcher == nil && r.Action == ops.IndexStatus && r.State != index.Absent:
		fmt.Fprintln(w, "No watcher is running")
	case watcher != nil && watcher.PID == 0:
		fmt.Fprintln(w, "A watcher is running, but does not answer")
	case watcher != nil:
		fmt.Fprintf(w, "Watching as process %d: %d of %s unchanged\n", watcher.PID, watcher.Quiet, words.Count(watcher.Folders, "folder"))
		if watcher.Trouble != "" {
			fmt.Fprintf(w, "(Searches are slower than they could be: %s)\n", strings.ToValidUTF8(watcher.Trouble, "\uFFFD"))
		}
	}
}

func indexSize(r *ops.IndexResult) string {
	return fmt.Sprintf("%s (%s) in %s", words.Count(int(r.Files), "file"), byteSize(r.Bytes), byteSize(r.Size))
}

func byteSize(n int64) string {
	if n < 1000 {
		return fmt.Sprint(n, " B")
	}
	size, units := float64(n)/1000, "kMGTPE"
	for ; size >= 999.95; size /= 1000 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %cB", size, units[0])
}

// A ProgressBar redraws one line of a terminal.
type ProgressBar struct {
	Out   io.Writer
	Label string
	drawn time.Time
}

// Show draws the bar for a number of bytes, unless it has just done so.
func (b *ProgressBar) Show(done, total int64) {
	const width = 24
	if time.Since(b.drawn) < 100*time.Millisecond || total == 0 {
		return
	}
	b.drawn = time.Now()
	full := int(width * done / total)
	fmt.Fprintf(b.Out, "\r%s [%s%s] %3d%% of %s", b.Label, strings.Repeat("#", full), strings.Repeat("-", width-full), 100*done/total, byteSize(total))
}

// Clear takes the bar away.
func (b *ProgressBar) Clear() {
	if !b.drawn.IsZero() {
		io.WriteString(b.Out, "\r\x1b[K")
	}
}
