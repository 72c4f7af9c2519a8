// Package fault gives every error one of adze's documented codes.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// A Code is the stable, machine-readable kind of an error.
type Code string

// The codes that --json reports.
const (
	Invalid     Code = "invalid"
	NotFound    Code = "not_found"
	Exists      Code = "exists"
	IsDirectory Code = "is_directory"
	Binary      Code = "binary"
	NoMatch     Code = "no_match"
	Ambiguous   Code = "ambiguous"
	Conflict    Code = "conflict"
	Denied      Code = "denied"
	TooLarge    Code = "too_large"
	Timeout     Code = "timeout"
	IO          Code = "io"
)

// Coded is an error that knows its code. An error whose facts a renderer
// words in its own way is a struct that implements it.
type Coded interface {
	error
	Code() Code
}

type coded struct {
	error
	code Code
}

func (e *coded) Code() Code    { return e.code }
func (e *coded) Unwrap() error { return errors.Unwrap(e.error) }

// New is fmt.Errorf with a code. The message names the cause and the next move.
func New(code Code, format string, args ...any) error {
	return &coded{fmt.Errorf(format, args...), code}
}

// Path words an error of the operating system as "NAME: reason", under the
// name that the user knows and without the system call's.
func Path(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

// CodeOf returns the code of the outermost Coded error, or else the one that
// fits the system's error.
func CodeOf(err error) Code {
	if c, ok := errors.AsType[Coded](err); ok {
		return c.Code()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return NotFound
	case errors.Is(err, fs.ErrExist):
		return Exists
	case errors.Is(err, fs.ErrPermission):
		return Denied
	case errors.Is(err, syscall.EISDIR):
		return IsDirectory
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout
	}
	return IO
}
