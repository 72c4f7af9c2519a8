package ops

import (
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/tool/session"
	"adze/shellexec"
)

// OwnSession gives o a session that lives in this process, unless one is named.
// Call it before the first operation, and Close after the last.
func (o *Ops) OwnSession() {
	o.own = true
	o.ownReads = new(session.Memory)
	o.ownShell = shellexec.Private()
}

// Close ends what OwnSession began.
func (o *Ops) Close() {
	if o.ownShell != nil {
		_, _ = o.ownShell.Stop() // a private one cannot fail
	}
}

// GuardSession switches on both session guards, given a session, where the
// config does not settle them. Call it before the first operation.
func (o *Ops) GuardSession() { o.guardSession = true }

func (o *Ops) sessionGuard(setting *bool) bool {
	if setting != nil {
		return *setting
	}
	return o.guardSession && (o.own || o.cfg.Session != "")
}

// reads returns the record of reads, or nil where no call could consult it. A
// named session always keeps one, since its next call may come with a guard.
func (o *Ops) reads() session.Store {
	g := &o.cfg.Guard
	switch {
	case o.cfg.Session != "":
		return session.Named(o.cfg.Session)
	case o.own && (o.sessionGuard(g.ReadBeforeWrite) || o.sessionGuard(g.SkipRepeatedReads)):
		return o.ownReads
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

// checkRead is the read-before-write guard, for an existing file that now holds content.
func (o *Ops) checkRead(p workspace.Path, content []byte) error {
	if !o.sessionGuard(o.cfg.Guard.ReadBeforeWrite) {
		return nil
	}
	reads := o.reads()
	if reads == nil {
		return fault.New(fault.Denied, "%s was not changed: guard.read_before_write needs a record of reads; pass --session NAME to the read and to the change", p.Given)
	}
	if known := reads.Get(p.Real).Digest; known != session.Sum(content) {
		return &UnreadError{Path: p.Given, Changed: known != ""}
	}
	return nil
}

// digest returns the digest of a file that is about to be shown, or "" if no guard can ask for it.
// Taken before the reading, it voids the read of a file that changes meanwhile.
func (o *Ops) digest(file *os.File, info fs.FileInfo) (session.Digest, error) {
	if o.reads() == nil || !info.Mode().IsRegular() || info.Size() > editor.MaxSize {
		return "", nil
	}
	return session.SumReader(io.NewSectionReader(file, 0, math.MaxInt64))
}

// note changes a file's record, if there is a session. A record that cannot be
// stored is no reason to fail the call: the guards err on the safe side without it.
func (o *Ops) note(real string, change func(*session.Record)) {
	if reads := o.reads(); reads != nil {
		_ = reads.Update(real, change)
	}
}

// noteWritten records that the session itself gave the file this content.
func (o *Ops) noteWritten(real string, content []byte) {
	if o.reads() != nil {
		digest := session.Sum(content)
		o.note(real, func(r *session.Record) { r.Know(digest) })
	}
}

// noteRemoved records that the file is gone.
func (o *Ops) noteRemoved(real string) {
	o.note(real, func(r *session.Record) { *r = session.Record{} })
}

// forgetReads empties the session's record.
func (o *Ops) forgetReads() error {
	if reads := o.reads(); reads != nil {
		return reads.Forget()
	}
	return nil
}

// record returns what the session, which must exist, knows of a file.
func (o *Ops) record(real string) *session.Record {
	record := o.reads().Get(real)
	return &record
}
