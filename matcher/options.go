package matcher

import "time"

// Case says how letters of different case compare.
type Case int

// The ways to treat case.
const (
	CaseSensitive   Case = iota
	CaseInsensitive      // -i
	CaseSmart            // -S: insensitive unless a pattern holds an upper-case letter
)

// Engine picks the syntax, and the algorithm behind it.
type Engine int

// The engines.
const (
	EngineLinear    Engine = iota // ripgrep's default syntax, in linear time
	EngineBacktrack               // -P: adds look-around and back-references
	EngineAuto                    // linear if the patterns allow it
	EngineBySyntax                // like EngineAuto, but each pattern must parse alone, and a line terminator or NUL that cannot match stays an error
)

// Options are the flags of ripgrep that bear on matching.
type Options struct {
	Case       Case
	Engine     Engine
	Fixed      bool // -F
	Word       bool // -w
	Line       bool // -x; wins over Word
	Multiline  bool // -U
	DotAll     bool // --multiline-dotall
	CRLF       bool // --crlf
	AnyEnding  bool // under Multiline, a \n in a pattern that names no \r also matches CRLF
	NullData   bool // --null-data
	NoUnicode  bool // --no-unicode
	BanNUL     bool // a pattern that must match a NUL is an error
	SizeLimit  int  // --regex-size-limit, in bytes; 0 is the default
	CacheLimit int  // --dfa-size-limit, in bytes; 0 is the default

	// Deadline, unless zero, is when a pattern that backtracks gives up. Others need none.
	Deadline time.Time
}

func (o *Options) terminator() byte {
	if o.NullData {
		return 0
	}
	return '\n'
}
