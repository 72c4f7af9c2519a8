package search

// This file ends a search from deep inside it: when time is up, or a mapped file has shrunk.

import (
	"context"
	"errors"
	"runtime/debug"
)

var errShrank = errors.New("the file shrank while it was being searched; search again")

// abandoned is the panic with which a poll ends a search.
type abandoned struct{ cause error }

// pollOf returns a function that abandons the guarded work that calls it, once ctx has ended.
func pollOf(ctx context.Context) func() {
	return func() {
		if err := ctx.Err(); err != nil {
			panic(abandoned{err})
		}
	}
}

// guarded runs work that may poll, or read a mapping past its file's new end.
func guarded(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abandoned:
			err = r.cause
		case interface{ Addr() uintptr }:
			err = errShrank
		default:
			panic(r)
		}
	}()
	return work()
}
