package grep

import (
	"io"
	"sync"
	"time"

	"adze/internal/base/fault"
)

// A batchWriter joins small batches into few writes, but holds nothing back for long.
type batchWriter struct {
	w      io.Writer
	eager  bool
	unseen func([]byte) int

	mu      sync.Mutex
	held    []byte
	timer   *time.Timer
	written int64
	writes  int
	err     error
}

const (
	promptWrites = 4 // so many are made at once: a short search never needs the timer
	maxHold      = 20 * time.Millisecond
)

func (o *batchWriter) emit(b *batch, separator []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := b.text
	if b.separated && o.written == 0 {
		text = text[len(separator):]
	}
	o.written += int64(len(text))
	if o.unseen != nil {
		o.written -= int64(o.unseen(text))
	}
	switch {
	case len(text) >= batchSize/2 || o.eager || b.urgent || o.writes < promptWrites:
		o.flush()
		o.write(text)
	case len(o.held)+len(text) >= batchSize:
		o.held = append(o.held, text...)
		o.flush()
	default:
		if o.held == nil {
			o.held = make([]byte, 0, 3*batchSize/2)
		}
		o.held = append(o.held, text...)
		if o.timer == nil && len(o.held) > 0 {
			o.timer = time.AfterFunc(maxHold, o.expire)
		}
	}
	return o.err
}

func (o *batchWriter) expire() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.timer = nil
	o.flush()
}

func (o *batchWriter) flush() {
	o.write(o.held)
	o.held = o.held[:0]
}

func (o *batchWriter) write(text []byte) {
	if len(text) == 0 || o.err != nil {
		return
	}
	o.writes++
	if _, err := o.w.Write(text); err != nil {
		o.err = fault.Path("stdout", err)
	}
}

func (o *batchWriter) close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.timer != nil {
		o.timer.Stop()
	}
	o.flush()
	return o.err
}
