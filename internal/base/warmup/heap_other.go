//go:build !linux

package warmup

func useHugePages() {}
