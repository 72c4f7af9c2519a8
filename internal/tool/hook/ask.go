package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

const (
	defaultTimeout = 10 * time.Second
	lingerTime     = 250 * time.Millisecond // for a job that a finished hook left holding its pipes
	maxReplyBytes  = 256 << 20
	maxReasonBytes = 16 << 10

	// A hook that calls adze may be called for that too. depthVariable ends the chain.
	depthVariable = "ADZE_HOOK_DEPTH"
	maxDepth      = 4
)

func name(h config.Hook) string {
	const most = 80
	words := []rune(strings.Join(strings.Fields(strings.Join(h.Run, " ")), " "))
	if len(words) > most {
		return "`" + string(words[:most]) + "...`"
	}
	return "`" + string(words) + "`"
}

// ask runs h with m on its stdin, and returns its stdout without the white space around it.
func ask(ctx context.Context, h config.Hook, m message) ([]byte, error) {
	depth, _ := strconv.Atoi(os.Getenv(depthVariable))
	if depth >= maxDepth {
		return nil, fault.New(fault.Denied, "hook %s calls adze, which calls the hook again; narrow the hook's tools", name(h))
	}
	input, err := Encode(m)
	if err != nil {
		return nil, err
	}
	timeout := h.Timeout.Or(defaultTimeout)
	timed, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()

	stdout, stderr := &capped{room: maxReplyBytes, full: cancel}, &capped{room: maxReasonBytes}
	cmd := exec.CommandContext(timed, h.Run[0], h.Run[1:]...)
	cmd.Env = append(os.Environ(), depthVariable+"="+strconv.Itoa(depth+1))
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = bytes.NewReader(input), stdout, stderr, lingerTime
	isolate(cmd)
	err = cmd.Run()

	reason := ""
	if text := bytes.TrimSpace(stderr.kept); len(text) > 0 {
		reason = ": " + string(text)
	}
	switch {
	case stdout.over:
		return nil, fault.New(fault.TooLarge, "hook %s printed more than %d MiB", name(h), maxReplyBytes>>20)
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return bytes.TrimSpace(stdout.kept), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("hook %s was stopped: %w", name(h), ctx.Err())
	case timed.Err() != nil:
		return nil, fault.New(fault.Timeout, "hook %s timed out after %v, and was killed%s", name(h), timeout, reason)
	case cmd.ProcessState == nil:
		return nil, fault.New(fault.Denied, "hook %s could not be started (%v); mend its run in the config file", name(h), err)
	}
	return nil, fault.New(fault.Denied, "hook %s ended with %v%s", name(h), cmd.ProcessState, reason)
}

// capped keeps the start of what is written to it, and calls full, if set, when more comes.
type capped struct {
	kept []byte
	room int
	over bool
	full func()
}

func (c *capped) Write(b []byte) (int, error) {
	n := min(len(b), c.room-len(c.kept))
	c.kept = append(c.kept, b[:n]...)
	if n < len(b) {
		c.over = true
		if c.full != nil {
			c.full()
		}
	}
	return len(b), nil
}
