package prefilter

import "adze/matcher/internal/nfa"

const (
	// pollBytes is how much text a filter passes between two polls.
	pollBytes = 2 << 20

	// edgeBytes is the end of a part of the text, where a filter may be wrong for want of what
	// follows. No filter looks for a longer word.
	edgeBytes = 64 << 10
)

// Next is f.Next, but polls while it goes through a long text.
func Next(f Filter, buf []byte, at int, poll nfa.Poll) (pos, end int) {
	for poll != nil && len(buf)-at > pollBytes {
		limit := at + pollBytes
		edge := limit - edgeBytes
		pos, end = f.Next(buf[:limit], at)
		switch {
		case pos >= 0 && max(pos, end) < edge:
			return pos, end
		case pos >= 0 && pos < edge, end <= Miss && pos >= 0:
			return f.Next(buf, at)
		}
		poll()
		at = edge
	}
	return f.Next(buf, at)
}
