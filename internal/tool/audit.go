package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"adze/internal/base/fault"
	"adze/internal/tool/hook"
)

// An auditEntry is one line of the audit log.
type auditEntry struct {
	Version      int             `json:"version"`
	Time         time.Time       `json:"time"`
	Tool         string          `json:"tool"`
	Args         json.RawMessage `json:"args"`
	OriginalArgs json.RawMessage `json:"original_args,omitempty"` // if a hook changed them
	Outcome      string          `json:"outcome"`                 // "ok", or an error's code
	Error        string          `json:"error,omitempty"`
	Detail       string          `json:"detail,omitempty"`
	Session      string          `json:"session,omitempty"`
	Dir          string          `json:"dir"`
	Milliseconds int64           `json:"duration_ms"`

	logs []*os.File
}

// An auditDetailer is a result with more to say of its outcome than "ok", such as an exit status.
type auditDetailer interface{ AuditDetail() string }

// beginAudit opens the logs before the work, so that a call that cannot be logged is not made.
// Opening them for each call lets a long-lived server follow a log that is rotated.
func (env *Env) beginAudit(tool string, args any) (*auditEntry, error) {
	if len(env.Config.AuditLogs) == 0 {
		return new(auditEntry), nil
	}
	e := &auditEntry{Version: 1, Time: time.Now().UTC(), Tool: tool, Session: env.Config.Session, Dir: env.Workspace.Dir()}
	for _, path := range env.Config.AuditLogs {
		_ = os.MkdirAll(filepath.Dir(path), 0o700) // if this fails, so does the open
		log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NONBLOCK, 0o600)
		if err != nil {
			for _, log := range e.logs {
				log.Close()
			}
			return nil, fault.New(fault.IO, "%s was refused, because it cannot be logged: %w; fix guard.audit_log", tool, fault.Path("audit log "+path, err))
		}
		e.logs = append(e.logs, log)
	}
	e.setArgs(args)
	return e, nil
}

func (e *auditEntry) setArgs(args any) {
	if len(e.logs) == 0 {
		return
	}
	text, _ := hook.Encode(args) // requests are made to be encoded
	if e.OriginalArgs == nil && !bytes.Equal(text, e.Args) {
		e.OriginalArgs = e.Args
	}
	e.Args = text
}

// finish appends the line in one write, which keeps the lines of concurrent calls apart.
func (e *auditEntry) finish(outcome error) error {
	if len(e.logs) == 0 {
		return nil
	}
	e.Outcome, e.Milliseconds = "ok", time.Since(e.Time).Milliseconds()
	if outcome != nil && !errors.Is(outcome, syscall.EPIPE) {
		e.Outcome, e.Error = string(fault.CodeOf(outcome)), outcome.Error()
	}
	line, err := hook.Encode(e)
	for _, log := range e.logs {
		_, writeErr := log.Write(line)
		err = errors.Join(err, writeErr, log.Close())
	}
	if err != nil {
		return fmt.Errorf("%s ran (outcome: %s), but the audit log could not be written: %w", e.Tool, e.Outcome, err)
	}
	return nil
}

// LogRefusal logs a tool call that was turned away before it reached the pipeline. args need not be JSON.
func (env *Env) LogRefusal(tool string, args []byte, refusal error) {
	if len(env.Config.AuditLogs) == 0 {
		return
	}
	if !json.Valid(args) {
		args, _ = json.Marshal(string(args))
	}
	if entry, err := env.beginAudit(tool, json.RawMessage(bytes.ToValidUTF8(args, []byte("\uFFFD")))); err == nil {
		_ = entry.finish(refusal) // the caller is told of the refusal, and nothing was done
	}
}
