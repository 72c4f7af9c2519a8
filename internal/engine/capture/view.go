package capture

import (
	"bytes"
	"fmt"
	"strings"
)

// A view turns the lines that leave a screen into the text that is shown.
type view struct {
	screen   screen
	text     endsBuffer
	problems problemIndex

	last    []byte // the latest whole line
	repeats int    // how often it has come again, without being written to text
	midLine bool   // text ends in a piece of a very long line
}

func newView(window int) *view {
	v := &view{text: endsBuffer{window: window}}
	v.screen.emit = v.add
	return v
}

// add takes a line with its newline, or a piece of one. number is its line in the raw output.
func (v *view) add(line []byte, number int) {
	if len(line) == 0 {
		return
	}
	if bytes.Equal(line, v.last) {
		v.repeats++
		return
	}
	v.endRun()
	v.problems.add(line, v.text.newlines, number)
	v.text.write(line)
	complete := line[len(line)-1] == '\n'
	v.last = v.last[:0]
	if complete && !v.midLine {
		v.last = append(v.last, line...)
	}
	v.midLine = !complete
}

// endRun writes the repeats of the last line: as a count, unless they are few and take less room than that.
func (v *view) endRun() {
	const format, alwaysFolded = "[... the line above, %d times in all ...]\n", 4
	if v.repeats >= alwaysFolded || v.repeats > 1 && v.repeats*len(v.last) > len(format) {
		v.text.write(fmt.Appendf(nil, format, v.repeats+1))
	} else {
		for range v.repeats {
			v.text.write(v.last)
		}
	}
	v.repeats = 0
}

// excerpt ends the view.
func (v *view) excerpt() excerpt {
	v.screen.flush()
	v.endRun()
	e := v.text.excerpt(validText)
	e.problems = &v.problems
	return e
}

func validText(b []byte) string { return strings.ToValidUTF8(string(b), "\uFFFD") }
