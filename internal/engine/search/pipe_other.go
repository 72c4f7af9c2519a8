//go:build !linux

package search

import "io"

func widenPipe(io.Reader) {}
