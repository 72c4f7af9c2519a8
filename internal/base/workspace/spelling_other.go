//go:build !windows

package workspace

// canonical returns path as it is: only Windows has spellings that no folding of the text can bring together.
func canonical(path string) string { return path }
