package pathglob

import (
	"path"
	"slices"
	"strings"

	"adze/internal/base/fault"
)

// Readings returns glob, and then what else a model may mean by it, in the usual syntax:
//
//	*.ts,*.tsx   *.ts|*.tsx   *.ts *.tsx    several globs
//	*.{ts, tsx}                             braces with spaces
//	*.@(ts|tsx)  *.+(ts|tsx)  *.(ts|tsx)    one of these
//	*.ts?(x)                                that, or nothing
//
// glob itself stays among them, since a name may hold a comma or a bracket.
func Readings(glob string) ([]string, error) {
	if strings.Contains(strings.ReplaceAll(glob, `\!`, ""), "!(") {
		return nil, fault.New(fault.Invalid, `bad glob '%s': !(...) is not supported; name what is wanted, as in *.{ts,tsx}, or write \! for the character`, glob)
	}
	readings := []string{glob}
	list := splitList(glob)
	firstDir, _ := path.Split(list[0])
	for _, item := range list {
		readings = append(readings, item)
		if !strings.ContainsAny(item, "/!") { // as in src/*.ts,*.tsx
			readings = append(readings, firstDir+item)
		}
	}
	var distinct []string
	for _, reading := range readings {
		if reading != "" && !slices.Contains(distinct, reading) {
			distinct = append(distinct, reading)
		}
	}
	return distinct, nil
}

// maxListItems is far more globs than anyone lists. What follows stays one item.
const maxListItems = 256

// splitList parts a list of globs, and turns their groups into braces. It returns at least one item.
func splitList(glob string) []string {
	var items []string
	var item []byte
	var open []bool // for each group that has begun, whether it was in round brackets
	for i := 0; i < len(glob); i++ {
		c, rest := glob[i], glob[i:]
		inRound := len(open) > 0 && open[len(open)-1]
		switch opener := groupOpener(rest); {
		case c == '\\' || c == '[':
			literal := rest[:literalLength(rest)]
			item, i = append(item, literal...), i+len(literal)-1
		case opener != "":
			item, open, i = append(item, '{'), append(open, c != '{'), i+len(opener)-1
			if c == '?' {
				item = append(item, ',')
			}
			i += blanks(glob[i+1:])
		case c == ')' && inRound || c == '}' && len(open) > 0 && !inRound:
			item, open = append(trimEnd(item), '}'), open[:len(open)-1]
		case (c == ',' || c == '|') && len(open) > 0:
			item, i = append(trimEnd(item), ','), i+blanks(rest[1:])
		case (c == ',' || c == '|' || strings.HasPrefix(rest, " *.")) && len(open) == 0 && len(items) < maxListItems:
			items, item, i = append(items, string(trimEnd(item))), nil, i+blanks(rest[1:])
		default:
			item = append(item, c)
		}
	}
	if len(open) > 0 {
		return []string{glob}
	}
	return append(items, string(item))
}

// groupOpener returns the start of text if it opens a group of alternatives. A bare
// round bracket does so only around a bar, as folders such as (auth) are common.
func groupOpener(text string) string {
	if text[0] == '{' {
		return "{"
	}
	for _, opener := range []string{"@(", "+(", "?(", "("} {
		inner, opens := strings.CutPrefix(text, opener)
		if !opens {
			continue
		}
		end := strings.IndexAny(inner, "(|)")
		if end >= 0 && (opener != "(" || inner[end] == '|') {
			return opener
		}
	}
	return ""
}

// literalLength returns the length of the escape or the class that text starts with.
func literalLength(text string) int {
	if text[0] == '\\' {
		return min(2, len(text))
	}
	const longestClass = 256
	return max(strings.IndexByte(text[:min(len(text), longestClass)], ']')+1, 1)
}

func blanks(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

func trimEnd(item []byte) []byte {
	for len(item) > 0 && item[len(item)-1] == ' ' {
		item = item[:len(item)-1]
	}
	return item
}
