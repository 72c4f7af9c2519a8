package plain

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"adze/internal/tool"
)

const (
	statusDelay    = time.Second // of silence, before the line appears
	statusInterval = 100 * time.Millisecond
	eraseLine      = "\r\x1b[K"
)

// A StatusLine tells a person that work is going on. It gives way to whatever is written through Beside.
type StatusLine struct {
	Files atomic.Int64 // that the work has met

	terminal io.Writer
	label    string
	started  time.Time

	mu      sync.Mutex
	timer   *time.Timer // nil once it is stopped
	drawn   bool
	midLine bool // other output has left a line unfinished, which drawing would erase
}

// StartStatusLine returns a line that appears on the terminal once nothing has been written for a second.
func StartStatusLine(terminal io.Writer, label string) *StatusLine {
	s := &StatusLine{terminal: terminal, label: label, started: time.Now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(statusDelay, s.draw)
	return s
}

func (s *StatusLine) draw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer == nil || s.midLine {
		return
	}
	elapsed := time.Since(s.started)
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	text := fmt.Sprintf("%c %s, %d s", spinner[int(elapsed/statusInterval)%len(spinner)], s.label, elapsed/time.Second)
	if n := s.Files.Load(); n > 0 {
		text += ", " + tool.Count(int(n), "file")
	}
	io.WriteString(s.terminal, "\r"+text+"\x1b[K")
	s.drawn = true
	s.timer.Reset(statusInterval)
}

func (s *StatusLine) erase() {
	if s.drawn {
		io.WriteString(s.terminal, eraseLine)
		s.drawn = false
	}
}

// Stop takes the line away for good.
func (s *StatusLine) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		s.timer.Stop()
		s.timer = nil
	}
	s.erase()
}

// Beside returns a writer to w, which shares the terminal with the line.
func (s *StatusLine) Beside(w io.Writer) io.Writer { return besideStatus{s, w} }

type besideStatus struct {
	*StatusLine
	out io.Writer
}

func (b besideStatus) Write(text []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.erase()
	if b.timer != nil && len(text) > 0 {
		b.midLine = text[len(text)-1] != '\n'
		b.timer.Reset(statusDelay)
	}
	return b.out.Write(text)
}
