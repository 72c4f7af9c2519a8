package keeper

import "adze/internal/base/fault"

func confined(writable [][]byte, _ string, start func() error) error {
	if len(writable) > 0 {
		return fault.New(fault.Denied, "the sandbox needs the Linux kernel's Landlock, so nothing was run")
	}
	return start()
}
