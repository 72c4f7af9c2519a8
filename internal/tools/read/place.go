package read

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"adze/internal/tool"
)

// splitPlaces turns each path such as a.go:40, a.go:40-60 or a.go:50:7 into a file and a range.
// A file of that very name wins, and so do an offset, a range and a symbol.
func splitPlaces(env *tool.Env, req Request) Request {
	if !slices.ContainsFunc(req.Path, func(name string) bool { return strings.Contains(name, ":") }) {
		return req
	}
	req.Path = slices.Clone(req.Path)
	ranges, found := make([]LineRange, len(req.Path)), false
	for i, name := range req.Path {
		if file, lines, ok := placeOf(name, func(name string) bool { return exists(env, name) }); ok {
			req.Path[i], ranges[i], found = file, lines, true
		}
	}
	switch {
	case !found || req.Offset > 0 || req.Range != LineRange{} || req.Symbol != "":
	case len(ranges) == 1:
		req.Range = ranges[0]
	default:
		req.Ranges = ranges
	}
	return req
}

func exists(env *tool.Env, name string) bool {
	p, err := env.Workspace.ResolveLink(name)
	if err != nil {
		return false
	}
	_, err = os.Lstat(p.Real)
	return err == nil
}

// placeOf splits a name that is no file into a file and lines. Of a.go:50:7, the file a.go:50 is tried before a.go.
func placeOf(name string, exists func(string) bool) (file string, lines LineRange, ok bool) {
	file, lines, ok = cutLines(strings.TrimSuffix(name, ":"))
	if !ok || exists(name) {
		return "", LineRange{}, false
	}
	if shorter, line, hasColumn := cutLines(file); hasColumn && !exists(file) {
		return shorter, line, true
	}
	return file, lines, true
}

// cutLines takes :A or :A-B off the end of a name. A alone reads on from there.
func cutLines(name string) (rest string, lines LineRange, ok bool) {
	colon := strings.LastIndexByte(name, ':')
	if colon <= 0 {
		return "", lines, false
	}
	a, b, isRange := strings.Cut(name[colon+1:], "-")
	first, errFirst := strconv.ParseUint(a, 10, 31)
	last, errLast := strconv.ParseUint(b, 10, 31)
	lines = LineRange{First: max(int(first), 1), Last: -1} // some tools say line 0 for the whole file
	if isRange {
		lines.Last = int(last)
	}
	return name[:colon], lines, errFirst == nil && (!isRange || errLast == nil)
}
