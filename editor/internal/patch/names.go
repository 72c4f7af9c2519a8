package patch

import (
	"strconv"
	"strings"
	"time"

	"adze/editor/internal/text"
)

// This file reads the names, and the dates behind them, in the headers of a diff.

// headerName returns the name in a --- or +++ line, and the date or other label behind it.
func (s *source) headerName(i int) (name, label string) {
	rest := strings.TrimLeft(string(text.Chomp(s.At(i))[len("---"):]), " ")
	name, label, quoted := unquote(rest)
	if !quoted {
		name, label = cutDate(rest)
	}
	return name, strings.TrimSpace(label)
}

// saysAbsent reports whether a label says that there is no such file, as diff -N and Subversion say it.
func saysAbsent(label string) bool {
	when, ok := parseDate(label)
	return ok && when.Unix() == 0 && isTimestamp(label) || label == "(nonexistent)"
}

// isTimestamp reports whether a label is a date with a time of day.
func isTimestamp(label string) bool {
	_, ok := parseDate(label)
	return ok && strings.Contains(label, ":")
}

// absentOr returns name, or noFile if it is that behind a prefix, as models write it, and other names another file.
func absentOr(name, other string) string {
	if (name == "a"+noFile || name == "b"+noFile) && !strings.HasSuffix(other, noFile) {
		return noFile
	}
	return name
}

// cutDate parts a name from what follows it. A date is known by its form, so the name may hold tabs
// and spaces may stand before the date. Any other label starts at the first tab.
func cutDate(rest string) (name, date string) {
	trimmed := strings.TrimRight(rest, " ")
	for i := max(0, len(trimmed)-len(" Mon Jan _2 15:04:05.999999999 2006 -07:00")); i < len(trimmed); i++ {
		if trimmed[i] != ' ' && trimmed[i] != '\t' {
			continue
		}
		if _, ok := parseDate(trimmed[i+1:]); ok {
			return strings.TrimRight(trimmed[:i], " \t"), trimmed[i+1:]
		}
	}
	name, date, tabbed := strings.Cut(rest, "\t")
	if !tabbed {
		return trimmed, ""
	}
	return name, date
}

func parseDate(date string) (time.Time, bool) {
	if len(date) < len("06-01-02") {
		return time.Time{}, false
	}
	for _, layout := range [...]string{time.DateTime, "2006-01-02T15:04:05", time.ANSIC, time.DateOnly, "06-01-02 15:04:05", "06-01-02"} {
		for _, zone := range [...]string{" -0700", " -07:00", "", "Z07:00"} {
			if when, err := time.Parse(layout+zone, date); err == nil {
				return when, true
			}
		}
	}
	return time.Time{}, false
}

// setNames gives f its names without their prefixes.
func (p *unifiedParser) setNames(f *File, old, new string, git bool) error {
	if old == noFile {
		old = new
	} else if new == noFile {
		new = old
	}
	oldTop, oldRest, _ := strings.Cut(old, "/")
	newTop, newRest, _ := strings.Cut(new, "/")
	usual := func(top, rest string) bool { return rest != "" && (top == "a" || top == "b") }
	switch {
	case old == noFile:
	case p.Strip != nil:
		f.Old, f.New = dropParts(old, *p.Strip), dropParts(new, *p.Strip)
	case usual(oldTop, oldRest) && usual(newTop, newRest):
		f.Old, f.New = oldRest, newRest
		if old == new {
			f.Prefixed = old
		}
	case !git && oldTop != "" && newTop != "" && oldRest != "" && newRest != "":
		f.Old, f.New, f.Tops = old, new, [2]string{oldTop, newTop}
		f.Paired = oldTop != newTop && (strings.HasPrefix(oldRest, newRest) || strings.HasPrefix(newRest, oldRest))
	case git && oldTop != newTop && oldRest == newRest && oldRest != "": // diff.mnemonicPrefix, or --no-index --no-prefix
		f.Old, f.New = oldRest, newRest
		p.trees[oldTop], p.trees[newTop] = true, true
	case git && oldRest != "" && newRest != "":
		f.Old, f.New, f.Tops = old, new, [2]string{oldTop, newTop}
	default:
		f.Old, f.New = old, new
	}
	if f.Old == "" || f.New == "" {
		return p.errorf("%s names no file, or -p leaves nothing of its name", p.quoted())
	}
	return nil
}

// dropTrees finishes the names of a part of git diff --no-index --no-prefix. That names a new or a deleted
// file twice in one tree, so only the other parts show that its first folder is a tree.
func (p *unifiedParser) dropTrees(f *File) {
	if !f.Git {
		return
	}
	if p.trees[f.Tops[0]] && p.trees[f.Tops[1]] {
		f.Old, f.New = dropParts(f.Old, 1), dropParts(f.New, 1)
	}
	f.Tops = [2]string{}
}

// gitName returns the name in a --- or +++ line below git's header, where it is expected to be header. That may end like a date.
func (s *source) gitName(i int, header string) string {
	if rest := string(text.Chomp(s.At(i))[len("--- "):]); header != "" && (rest == header || dropParts(rest, 1) == header) {
		return rest
	}
	name, _ := s.headerName(i)
	return name
}

// dropParts returns name without its first n parts, or "" if it has no more.
func dropParts(name string, n int) string {
	for ; n > 0 && name != ""; n-- {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}

// splitNames parts the names of a "diff --git" line. With spaces in them it
// takes both to be one file's; a rename gives its names again on other lines.
func splitNames(names string) (old, new string) {
	if old, rest, ok := unquote(names); ok {
		new = strings.TrimLeft(rest, " ")
		if name, _, ok := unquote(new); ok {
			new = name
		}
		return old, new
	}
	if strings.Count(names, " ") == 1 {
		old, new, _ = strings.Cut(names, " ")
		return old, new
	}
	if half := len(names) / 2; half > 0 && names[half] == ' ' {
		return names[:half], names[half+1:]
	}
	return "", ""
}

// unquote reads a name in C's quotes from the start of s.
func unquote(s string) (name, rest string, ok bool) {
	rest, ok = strings.CutPrefix(s, `"`)
	var b []byte
	for ok && rest != "" {
		switch rest[0] {
		case '"':
			return string(b), rest[1:], true
		case '\\':
			c, wide, tail, err := strconv.UnquoteChar(rest, '"')
			b, rest, ok = append(b, byte(c)), tail, err == nil && !wide
		default:
			b, rest = append(b, rest[0]), rest[1:]
		}
	}
	return "", "", false
}
