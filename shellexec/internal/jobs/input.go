//go:build linux || darwin

package jobs

import (
	"bytes"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"adze/internal/base/denylist"
	"adze/internal/base/fault"
)

const (
	ctrlC     = 0x03
	ctrlU     = 0x15
	backspace = 0x08
	rubout    = 0x7f

	// typingTime is how long a job may leave its terminal's input full.
	typingTime = 5 * time.Second
)

// Type sends keys to the job's terminal, unless they make a line that holds a denied
// command: by deny, or by the rules that the job was started under.
func (j *Job) Type(keys string, deny []string) error {
	switch {
	case !j.running():
		return fault.New(fault.Conflict, "job %d has ended, so nothing was typed; wait for it to get its output and status", j.id)
	case j.terminal == nil && keys == string(rune(ctrlC)):
		j.interrupt()
		return nil
	case j.terminal == nil:
		return fault.New(fault.Invalid, "job %d has no terminal, so nothing was typed; start it again with a tty", j.id)
	case longestLine(keys) > maxLine && !j.terminal.keyByKey():
		return fault.New(fault.TooLarge, "nothing was typed, because a terminal takes at most %d bytes in a line; put the text in a file", maxLine)
	}
	if err := j.noteTyped(keys, slices.Concat(deny, j.handoff.Guards.DenyCommands)); err != nil {
		return err
	}
	_ = j.terminal.master.SetWriteDeadline(time.Now().Add(typingTime))
	if n, err := j.terminal.master.WriteString(keys); err != nil {
		return fault.New(fault.IO, "job %d took only %d of the %d bytes; wait until it reads input, and type the rest", j.id, n, len(keys))
	}
	return nil
}

// interrupt does for a job without a terminal what Ctrl-C does on one.
func (j *Job) interrupt() {
	j.mu.Lock()
	scope := j.scope
	j.mu.Unlock()
	for _, pid := range scope.Members() {
		_ = unix.Kill(pid, unix.SIGINT)
	}
}

func longestLine(keys string) (longest int) {
	for line := range strings.FieldsFuncSeq(keys, func(r rune) bool { return r == '\r' || r == '\n' }) {
		longest = max(longest, len(line))
	}
	return longest
}

// noteTyped judges keys together with the earlier ones of their line, so that a command typed in pieces is seen whole.
func (j *Job) noteTyped(keys string, deny []string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	text := edit(slices.Clone(j.typed), keys)
	entered := text[:lastLineStart(text)]
	if rule, found := denylist.Match(deny, string(entered)); found {
		return fault.New(fault.Denied, "nothing was typed, because guard.deny_commands forbids %q; do without it, or ask the user to run it", rule)
	}
	j.typed = text[len(entered):]
	j.activity++
	j.lastActivity = time.Now()
	return nil
}

// edit applies keys to text as a terminal does.
func edit(text []byte, keys string) []byte {
	for _, key := range []byte(keys) {
		switch key {
		case '\r':
			text = append(text, '\n')
		case ctrlC, ctrlU:
			text = text[:bytes.LastIndexByte(text, '\n')+1]
		case backspace, rubout:
			if last, size := utf8.DecodeLastRune(text); last != '\n' {
				text = text[:len(text)-size]
			}
		default:
			text = append(text, key)
		}
	}
	return text
}

// lastLineStart returns where the line begins that has not been entered yet. A backslash continues a line.
func lastLineStart(text []byte) int {
	for {
		end := bytes.LastIndexByte(text, '\n')
		text = text[:max(end, 0)]
		if backslashes := len(text) - len(bytes.TrimRight(text, `\`)); backslashes%2 == 0 {
			return end + 1
		}
	}
}
