package workspace

import (
	"strconv"
	"strings"
)

const tempMark = ".adze-"

// TempPrefix starts the names of one change's temporary files. A file's number follows it.
func TempPrefix(id uint64) string { return tempMark + strconv.FormatUint(id, 36) + "-" }

// IsTemp reports whether name is that of a change's temporary file, which no search or listing shows.
func IsTemp(name string) bool {
	const idDigits = 12 // of a time in nanoseconds, in base 36, until the year 2120
	rest, ok := strings.CutPrefix(name, tempMark)
	if !ok {
		return false
	}
	id, number, _ := strings.Cut(rest, "-")
	_, idErr := strconv.ParseUint(id, 36, 64)
	_, numberErr := strconv.ParseUint(number, 10, 64)
	return len(id) == idDigits && idErr == nil && numberErr == nil
}
