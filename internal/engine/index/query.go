package index

import (
	"slices"

	"adze/matcher"
)

// A condition is a query in terms of keys. A file meets it if it holds all of keys,
// and meets one condition of each choice.
type condition struct {
	keys    []key
	choices [][]*condition
}

const (
	keysOfAKind = 8    // from one text; more hardly narrow a search further
	maxKeys     = 2048 // of a choice; past this, reading postings costs about what it saves
)

// compile returns nil if every file meets q, as far as keys can tell.
func compile(q *matcher.Query) *condition {
	if q == nil {
		return nil
	}
	short, long := keysOf(q.Text)
	c := &condition{keys: append(spread(long), spread(short)...)} // the rarer first, as they end a segment's turn sooner
	for _, part := range q.And {
		if more := compile(part); more != nil && len(c.keys) < maxKeys {
			c.keys, c.choices = append(c.keys, more.keys...), append(c.choices, more.choices...)
		}
	}
	if choice := compileChoice(q.Or); choice != nil {
		c.choices = append(c.choices, choice)
	}
	if len(c.keys)+len(c.choices) == 0 {
		return nil
	}
	return c
}

// spread picks up to keysOfAKind keys, from first to last.
func spread(keys []key) []key {
	if len(keys) <= keysOfAKind {
		return keys
	}
	for i := range keysOfAKind {
		keys[i] = keys[i*(len(keys)-1)/(keysOfAKind-1)]
	}
	return keys[:keysOfAKind]
}

func compileChoice(ways []*matcher.Query) (choice []*condition) {
	total := 0
	for _, way := range ways {
		c := compile(way)
		if c == nil {
			return nil
		}
		total += c.size()
		if total > maxKeys {
			return nil
		}
		choice = append(choice, c)
	}
	return choice
}

func (c *condition) size() int {
	n := len(c.keys)
	for _, choice := range c.choices {
		for _, way := range choice {
			n += way.size()
		}
	}
	return n
}

// candidates returns the files that meet c.
func (ix *reader) candidates(c *condition) (bitset, error) {
	all := newBitset(ix.numbers)
	for i := range all {
		all[i] = ^uint64(0)
	}
	s, rest := segment{ix: ix}, all
	for _, row := range ix.segments {
		if err := s.load(row); err != nil {
			return nil, err
		}
		words := row.span() / 64
		if err := s.narrow(rest[:words], c); err != nil {
			return nil, err
		}
		rest = rest[words:]
	}
	return all, nil
}

// narrow drops from files those that do not meet c. It reads nothing more once none is left.
func (s *segment) narrow(files bitset, c *condition) error {
	var room [maxSegmentFiles / 64]uint64
	other := bitset(room[:len(files)])
	for _, k := range c.keys {
		if files.empty() {
			return nil
		}
		if err := s.holders(k, other); err != nil {
			return err
		}
		for i := range files {
			files[i] &= other[i]
		}
	}
	for _, choice := range c.choices {
		before := slices.Clone(files)
		clear(files)
		for _, way := range choice {
			copy(other, before)
			if err := s.narrow(other, way); err != nil {
				return err
			}
			for i := range files {
				files[i] |= other[i]
			}
		}
	}
	return nil
}
