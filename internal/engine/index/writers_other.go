//go:build !linux

package index

// A writerCheck cannot tell on this system whether a file is being written.
type writerCheck struct{}

func (*writerCheck) stampWillShowWrites(int, uint64) bool { return true }
