package tool

import (
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/tool/session"
	"adze/shellexec"
)

// An ownSession lives in this process.
type ownSession struct {
	name  string
	reads session.Memory
	shell *shellexec.Session
}

// WithOwnSession returns env with a session that lives in this process, unless one is named. Close ends it.
func (env *Env) WithOwnSession() *Env {
	other := *env
	other.own = &ownSession{name: fmt.Sprintf("process-%d-%04x", os.Getpid(), rand.N(1<<16)), shell: shellexec.Private()}
	return &other
}

// Close ends the session that WithOwnSession began.
func (env *Env) Close() {
	if env.own != nil {
		_, _ = env.own.shell.Stop() // a private one cannot fail
	}
}

// SessionName returns the name under which the journal knows the session's changes, or "" if there is no session.
func (env *Env) SessionName() string {
	if env.Config.Session == "" && env.own != nil {
		return env.own.name
	}
	return env.Config.Session
}

// OwnShell returns the shell of the session in this process, or nil.
func (env *Env) OwnShell() *shellexec.Session {
	if env.own == nil {
		return nil
	}
	return env.own.shell
}

// WithSessionGuards returns env with both session guards on, given a session, where the config does not settle them.
func (env *Env) WithSessionGuards() *Env {
	other := *env
	other.sessionGuards = true
	return &other
}

func (env *Env) sessionGuard(setting *bool) bool {
	if setting != nil {
		return *setting
	}
	return env.sessionGuards && (env.own != nil || env.Config.Session != "")
}

// reads returns the record of reads, or nil if there is no session.
func (env *Env) reads() session.Store {
	switch {
	case env.Config.Session != "":
		return session.Named(env.Config.Session)
	case env.own != nil:
		return &env.own.reads
	}
	return nil
}

// An UnreadError refuses a change to a file whose present content the session has not seen.
type UnreadError struct {
	Path    string
	Changed bool // it was read, and has changed since
}

func (e *UnreadError) Error() string {
	if e.Changed {
		return fmt.Sprintf("%s has changed since it was read, so nothing was written; read it again first", e.Path)
	}
	return fmt.Sprintf("%s has not been read in this session, so nothing was written; read it first", e.Path)
}

// Code implements fault.Coded.
func (e *UnreadError) Code() fault.Code {
	if e.Changed {
		return fault.Conflict
	}
	return fault.Denied
}

// CheckRead is the read-before-write guard, for an existing file that now holds content.
func (env *Env) CheckRead(p workspace.Path, content []byte) error {
	if !env.sessionGuard(env.Config.Guard.ReadBeforeWrite) {
		return nil
	}
	reads := env.reads()
	if reads == nil {
		return fault.New(fault.Denied, "%s was not changed: guard.read_before_write needs a record of reads; pass --session NAME to the read and to the change", p.Given)
	}
	if !env.Knows(p.Real, content) {
		return &UnreadError{Path: p.Given, Changed: reads.Get(p.Real).Digest != ""}
	}
	return nil
}

// Knows reports whether the session has read or written this content of a file.
func (env *Env) Knows(real string, content []byte) bool {
	reads := env.reads()
	return reads != nil && reads.Get(real).Digest == session.Sum(content)
}

// CheckSeen refuses to overwrite a file of which the session was shown only a part.
func (env *Env) CheckSeen(p workspace.Path) error {
	if reads := env.reads(); reads == nil || !reads.Get(p.Real).Partial {
		return nil
	}
	return fault.New(fault.Denied, "%s was shown only in part in this session, so overwriting it would lose the rest, and nothing was written; edit the part that changes, or read all of it first; to overwrite it all the same, pass --force", p.Given)
}

// Digest returns the digest of a file that is about to be shown, or "" if no guard can ask for it.
// Taken before the reading, it voids the read of a file that changes meanwhile.
func (env *Env) Digest(file *os.File, info fs.FileInfo) (session.Digest, error) {
	if env.reads() == nil || !info.Mode().IsRegular() || info.Size() > editor.MaxSize {
		return "", nil
	}
	return session.SumReader(io.NewSectionReader(file, 0, math.MaxInt64))
}

// UpdateRecord changes a file's record, if there is a session. A record that cannot be
// stored is no reason to fail the call: the guards err on the safe side without it.
func (env *Env) UpdateRecord(real string, change func(*session.Record)) {
	if reads := env.reads(); reads != nil {
		_ = reads.Update(real, change)
	}
}

// NoteWritten records that the session itself gave the file this content: whole, or by an edit, which shows it no more of the rest.
func (env *Env) NoteWritten(real string, content []byte, whole bool) {
	if env.reads() != nil {
		digest := session.Sum(content)
		env.UpdateRecord(real, func(r *session.Record) { r.Wrote(digest, whole) })
	}
}

// NoteMoved records that a file has another name, whose content has been noted. What was unseen stays so.
func (env *Env) NoteMoved(from, to string) {
	if reads := env.reads(); reads != nil && reads.Get(from).Partial {
		env.UpdateRecord(to, func(r *session.Record) { r.Partial = true })
	}
	env.NoteRemoved(from)
}

// NoteRemoved records that the file is gone.
func (env *Env) NoteRemoved(real string) {
	env.UpdateRecord(real, func(r *session.Record) { *r = session.Record{} })
}

// ForgetReads empties the session's record.
func (env *Env) ForgetReads() error {
	if reads := env.reads(); reads != nil {
		return reads.Forget()
	}
	return nil
}

// Repeats reports whether the guard against repeated reads spares the session these lines of a file.
func (env *Env) Repeats(real string, digest session.Digest, span session.Span) bool {
	if digest == "" || !env.sessionGuard(env.Config.Guard.SkipRepeatedReads) {
		return false
	}
	record := env.reads().Get(real)
	return record.Repeats(digest, span)
}
