// Package capture keeps the output of commands in bounded memory: all of it
// while it fits, and otherwise its head and its tail, with the whole in a file.
//
// Output for a model first passes through three stages: a screen applies carriage
// returns and cursor moves, a view folds runs of equal lines, and an index of
// problems remembers the lines to show should the middle be left out.
package capture

import "io"

// A Size is an amount of text.
type Size struct{ Lines, Bytes, Chars int }

// A Call collects the output of several commands, which share one limit.
type Call struct {
	Limit Size
	Clean bool // show what a person would see on a terminal, as valid UTF-8
	Spill Spill

	commands [][2]*stream
	parts    []excerpt // two for each command
	saved    []*Cut
}

// A Text is what is shown of one command's output.
type Text struct {
	Stdout, Stderr string
	Cut            *Cut // nil if nothing was left out
}

// A Cut says where the whole of an output is.
type Cut struct {
	Bytes int64 // how much the command printed
	Saved int64 // how much of that is in File
	File  string
	Err   error // why there is no file, or why it ends before its limit
}

// Next returns the writers for one more command. They never fail, and may be used at the same time.
func (c *Call) Next() (stdout, stderr io.Writer) {
	pair := [2]*stream{c.newStream(), c.newStream()}
	c.commands = append(c.commands, pair)
	return pair[0], pair[1]
}

// Texts returns each command's text, once nothing writes any more. It may be asked again under a lower Limit.
func (c *Call) Texts() []Text {
	if c.parts == nil {
		for _, pair := range c.commands {
			stdout, stderr := pair[0].excerpt(), pair[1].excerpt()
			stderr.linesBefore = pair[0].raw.newlines
			c.parts = append(c.parts, stdout, stderr)
		}
		c.saved = make([]*Cut, len(c.commands))
	}
	shares := share(c.Limit, c.parts)
	texts := make([]Text, len(c.commands))
	for i, pair := range c.commands {
		var outCut, errCut bool
		texts[i].Stdout, outCut = c.parts[2*i].fit(shares[2*i])
		texts[i].Stderr, errCut = c.parts[2*i+1].fit(shares[2*i+1])
		if !outCut && !errCut {
			continue
		}
		if c.saved[i] == nil {
			c.saved[i] = save(pair[0], pair[1])
		}
		texts[i].Cut = c.saved[i]
	}
	return texts
}

// Close removes the files of output that was never shown cut.
func (c *Call) Close() {
	for i, pair := range c.commands {
		if c.saved == nil || c.saved[i] == nil {
			pair[0].file.remove()
			pair[1].file.remove()
		}
	}
}

// LastLines returns the end of output as a person would see it, within limit.
func LastLines(output []byte, limit Size) string {
	v := newView(limit.Bytes)
	v.screen.write(output)
	e := v.excerpt()
	if e.size.within(limit) {
		return e.tail
	}
	return suffix(e.tail, limit)
}
