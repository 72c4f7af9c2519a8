package textfile

// UnmarkedUTF16 returns utf-16le or utf-16be if head could start such a text without a byte-order mark, and else "".
// It is for a hint to the user: nothing is ever decoded by it.
func UnmarkedUTF16(head []byte) string {
	var nuls, controls [2]int // at even and at odd offsets
	for i, c := range head {
		if c == 0 {
			nuls[i%2]++
		} else if c < '\t' && head[min(i^1, len(head)-1)] == 0 {
			controls[i%2]++
		}
	}
	const rarity = 10 // a few characters, such as U+4E00, have their NUL on the other side
	switch {
	case MarkOf(head) != "" || controls[0]+controls[1] > 0:
	case nuls[1] > 1+rarity*nuls[0]:
		return "utf-16le"
	case nuls[0] > 1+rarity*nuls[1]:
		return "utf-16be"
	}
	return ""
}
