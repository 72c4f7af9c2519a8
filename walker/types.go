package walker

import (
	_ "embed" // for the table of types
	"maps"
	"slices"
	"strings"
	"unicode"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
)

// builtinTypes has ripgrep's names for kinds of file, a line each: "name: glob, glob".
//
//go:embed types.txt
var builtinTypes string

// A TypeTable gives the globs of each type of file.
type TypeTable map[string][]string

// BuiltinTypes returns a new table of the types that ripgrep knows.
func BuiltinTypes() TypeTable {
	table := make(TypeTable, strings.Count(builtinTypes, "\n"))
	for line := range strings.Lines(builtinTypes) {
		name, globs, _ := strings.Cut(strings.TrimSpace(line), ": ")
		table[name] = strings.Split(globs, ", ")
	}
	return table
}

// Names returns the types in order.
func (t TypeTable) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Add takes a definition of the form "name:glob" or "name:include:type,type".
func (t TypeTable) Add(definition string) error {
	parts := strings.Split(definition, ":")
	name := parts[0]
	valid := name != "" && name != "all" && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	switch {
	case valid && len(parts) == 2 && parts[1] != "":
		t[name] = append(t[name], parts[1])
	case valid && len(parts) == 3 && parts[1] == "include":
		for other := range strings.SplitSeq(parts[2], ",") {
			if t[other] == nil {
				return unknownType(other)
			}
			t[name] = append(t[name], t[other]...)
		}
	default:
		return fault.New(fault.Invalid, "%q does not define a type; write NAME:GLOB or NAME:include:TYPE,TYPE", definition)
	}
	return nil
}

func unknownType(name string) error {
	return fault.New(fault.Invalid, "there is no file type %q; --type-list shows them", name)
}

// Types selects files by their type. Of several choices that fit a file, the last decides.
type Types struct {
	set    ignore.Set
	narrow bool // some type was asked for, so files of no type are dropped
}

// Choose asks for the files of a type, or of "all", or with negate, for none of them.
func (t *Types) Choose(table TypeTable, name string, negate bool) error {
	names := []string{name}
	if name == "all" {
		names = table.Names()
	} else if table[name] == nil {
		return unknownType(name)
	}
	prefix := "**/"
	if negate {
		prefix = "!**/"
	}
	t.narrow = t.narrow || !negate
	for _, name := range names {
		for _, glob := range table[name] {
			if err := t.set.Add(prefix+glob, ignore.Options{Strict: true}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Types) match(name string) (keep, asked bool) {
	verdict := t.set.Match("", name, false)
	return verdict == ignore.Matched || verdict == ignore.Unmatched && !t.narrow, verdict == ignore.Matched
}
