package cmd

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// endingSignals returns the signals that would end adze.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// interruptible turns the signals that would end adze into the cancelling of ctx, so that the work can clean up.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, endingSignals()...)
	context.AfterFunc(ctx, stop) // a second one ends adze at once
	return ctx, stop
}

// interruptGrace is how long an interrupted call may take to kill its command, and to print to a slow reader.
const interruptGrace = 4 * time.Second

// catchInterrupts returns a context that an interrupt cancels. After one,
// resignal ends the process by that signal, so that a calling script stops too.
func catchInterrupts(parent context.Context) (ctx context.Context, resignal func()) {
	ctx, cancel := context.WithCancel(parent)
	finished, raised := make(chan struct{}), make(chan struct{})
	go func() {
		// This takes half a millisecond, which the call need not wait for: if adze dies first, its command is killed all the same.
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, endingSignals()...)
		sig := <-signals
		signal.Reset() // a second one ends adze at once
		cancel()
		select {
		case <-finished:
		case <-time.After(interruptGrace):
		}
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(sig) == nil {
			time.Sleep(100 * time.Millisecond) // it may be delivered to another thread, or be ignored
		}
		close(raised)
	}()
	return ctx, func() {
		close(finished)
		if ctx.Err() != nil && parent.Err() == nil {
			<-raised
		}
	}
}
