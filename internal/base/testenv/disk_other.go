//go:build !linux

package testenv

// KeepTempOnDisk has nothing to do on this system.
func KeepTempOnDisk() {}
