//go:build !linux

package warmup

func prefault() {}
