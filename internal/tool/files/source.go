package files

import (
	"adze/internal/engine/structure"
	"adze/walker"
)

// OnlySource keeps a walk to the files whose names allow them a structure.
func OnlySource(opts *walker.Options) {
	isSource := func(name string, isDir bool) bool { return isDir || structure.MayKnow(name) }
	Narrow(opts, func(string, string) func(string, bool) bool { return isSource })
}
