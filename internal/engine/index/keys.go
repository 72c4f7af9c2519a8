package index

// A key is a hash of a few bytes in a row, with ASCII letters in lower case: of any three, or of six
// that lie in one word. Trigrams alone leave in nearly every big file for a name made of common parts.
// Keys are few enough for their tables to stay in the cache; two texts that share one only make more candidates.
type key = uint32

const (
	keyBits  = 18
	keyCount = 1 << keyBits

	shortGram = 3
	longGram  = 6
)

// The shift makes a product depend on only the low bytes of a window.
const (
	golden      = 0x9E3779B97F4A7C15
	shortFactor = golden << (64 - 8*shortGram) % (1 << 64)
	longFactor  = golden << (64 - 8*longGram) % (1 << 64)
)

func keyOf(window, factor uint64) key { return key(window * factor >> (64 - keyBits)) }

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}

func inWord(c byte) bool {
	return 'a' <= lower(c) && lower(c) <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// keysOf returns the keys of a query's text. It defines what a collector must find.
func keysOf(text string) (short, long []key) {
	var window uint64
	word := 0
	for i := range len(text) {
		window = window<<8 | uint64(lower(text[i]))
		if i+1 >= shortGram {
			short = append(short, keyOf(window, shortFactor))
		}
		word++
		if !inWord(text[i]) {
			word = 0
		} else if word >= longGram {
			long = append(long, keyOf(window, longFactor))
		}
	}
	return short, long
}

// A collector finds the distinct keys of one file after another.
type collector struct {
	lower, inWord [256]byte
	factor        [256]uint64       // by words; outside a word 0, as a stray key costs less than a branch that cannot be predicted
	unseen        [keyCount]byte    // 1 or 0
	keys          [2 * keyCount]key // a power of two with room for one more than there are keys
	count         uint32
	window        uint64
	words         byte // a bit for each byte of window: whether it is in a word
}

func newCollector() *collector {
	c := new(collector)
	for k := range c.unseen {
		c.unseen[k] = 1
	}
	for i := range 256 {
		c.lower[i] = lower(byte(i))
		if inWord(byte(i)) {
			c.inWord[i] = 1
		}
		if (i+1)%(1<<longGram) == 0 {
			c.factor[i] = longFactor
		}
	}
	return c
}

// add takes the file's next bytes. It stores every key and counts only a new one, as no branch could predict which those are.
func (c *collector) add(data []byte) {
	window, words, count := c.window, c.words, c.count
	for _, b := range data {
		window, words = window<<8|uint64(c.lower[b]), words<<1|c.inWord[b]
		short, long := keyOf(window, shortFactor), keyOf(window, c.factor[words])
		c.keys[count%(2*keyCount)] = short
		count += uint32(c.unseen[short])
		c.unseen[short] = 0
		c.keys[count%(2*keyCount)] = long
		count += uint32(c.unseen[long])
		c.unseen[long] = 0
	}
	c.window, c.words, c.count = window, words, count
}

// take returns the file's keys, which are valid until the next add.
func (c *collector) take() []key {
	keys := c.keys[:c.count]
	for _, k := range keys {
		c.unseen[k] = 1
	}
	c.window, c.words, c.count = 0, 0, 0
	return keys
}
