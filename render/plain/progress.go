package plain

import (
	"fmt"
	"io"
	"strings"
	"time"

	"adze/internal/tool"
)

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
	fmt.Fprintf(b.Out, "\r%s [%s%s] %3d%% of %s", b.Label, strings.Repeat("#", full), strings.Repeat("-", width-full), 100*done/total, tool.ByteSize(total))
}

// Clear takes the bar away.
func (b *ProgressBar) Clear() {
	if !b.drawn.IsZero() {
		io.WriteString(b.Out, eraseLine)
	}
}
