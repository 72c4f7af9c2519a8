//go:build !unix

package search

import "errors"

func mapFile(uintptr, int64) ([]byte, error) { return nil, errors.ErrUnsupported }

func unmap([]byte) {}

func dropPages([]byte) {}
