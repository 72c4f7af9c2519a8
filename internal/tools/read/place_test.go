package read

import (
	"strings"
	"testing"
)

func FuzzPlaceOf(f *testing.F) {
	for _, name := range []string{"a.go:40", "a.go:40-60", "a.go:50:7:", `C:\a.go`, ":1", "a:-1", "a:99999999999", "a:0"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if _, _, ok := placeOf(name, func(file string) bool { return file == name }); ok {
			t.Errorf("%q is a file, and was split", name)
		}
		file, lines, ok := placeOf(name, func(string) bool { return false })
		if ok && (file == "" || !strings.HasPrefix(name, file+":") || lines.First < 1 || strings.Trim(name[len(file):], "0123456789:-") != "") {
			t.Errorf("%q gives %q and %v", name, file, lines)
		}
	})
}
