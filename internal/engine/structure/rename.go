package structure

import "encoding/binary"

// onlyRenames reports whether after differs from before only by names that stand in place of other names. Such a
// change cannot break the syntax, and telling so is far quicker than a check, which matters in a rename across a tree.
func (lang *Language) onlyRenames(before, after []byte) bool {
	if lang == &shell || lang == &ruby || lang == &php || lang == &javascript || lang == &tsx {
		return false // the names of heredocs and of elements come in pairs
	}
	lang.prepare.Do(lang.buildTables)
	for i, j := 0, 0; ; {
		n := commonPrefix(before[i:], after[j:])
		if i+n == len(before) && j+n == len(after) {
			return true
		}
		for n > 0 && isNameByte(before[i+n-1]) {
			n--
		}
		var wasName, isName bool
		i, wasName = lang.plainNameEnd(before, i+n)
		j, isName = lang.plainNameEnd(after, j+n)
		if !wasName || !isName {
			return false
		}
	}
}

// plainNameEnd returns the end of the word at start, and whether it is a name with no part in the syntax.
func (lang *Language) plainNameEnd(src []byte, start int) (end int, ok bool) {
	for end = start; end < len(src) && isNameByte(src[end]); end++ {
		if src[end] >= 0x80 {
			return end, false
		}
	}
	name := src[start:end]
	if len(name) == 0 || isDigit(name[0]) || lang.keywordSet[string(name)] || words("match case type ifdef ifndef elif endif").has(string(name)) {
		return end, false
	}
	isEscaped := start > 0 && tokenKind(src[start-1]).in(`\'#`)
	isPrefix := end < len(src) && tokenKind(src[end]).in(`'"#`)
	isLabel := start > 1 && string(src[start-2:start]) == `R"` // of a raw string in C++
	return end, !isEscaped && !isPrefix && !isLabel
}

func commonPrefix(a, b []byte) int {
	n, most := 0, min(len(a), len(b))
	for n+8 <= most && binary.LittleEndian.Uint64(a[n:]) == binary.LittleEndian.Uint64(b[n:]) {
		n += 8
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return n
}
