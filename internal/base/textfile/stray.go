package textfile

// SampleSize is how much of a file's start MostlyText judges.
const SampleSize = 8 << 10

// MostlyText reports whether a file that starts so is text, although it may hold stray NULs, as
// source code with one in a string or a log after a crash does. A run of NULs counts as one.
func MostlyText(start []byte) bool {
	start = start[:min(len(start), SampleSize)]
	control, other := 0, 0
	for i, c := range start {
		switch {
		case c >= ' ' || c >= '\t' && c <= '\r' || c == '\x1b':
			other++
		case c != 0 || i == 0 || start[i-1] != 0:
			control++
		}
	}
	return other > 0 && control <= 2+other/32 // random bytes have one in ten
}
