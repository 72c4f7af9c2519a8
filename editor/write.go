package editor

import (
	"bytes"
	"os"

	"adze/editor/internal/journal"
	"adze/editor/internal/slab"
	"adze/editor/internal/text"
	"adze/internal/base/diff"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

func newFile(content []byte) journal.State {
	return journal.State{Kind: journal.Regular, Mode: 0o666, Data: content}
}

// Write gives a file this content, and makes it and its folders if need be. The content is stored
// exactly, unless an encoding is named or it is a model's: the file then keeps what read did not show.
func (c *Change) Write(name string, content []byte) error {
	f, err := c.open(name)
	if err != nil {
		return err
	}
	if err := c.claim(f); err != nil {
		return err
	}
	if content, err = c.stored(f, f.After, content); err != nil {
		return err
	}
	if !f.After.Exists() {
		f.After = newFile(nil)
	}
	f.After.Data, f.rewritten = content, true
	return nil
}

// Create is Write, but refuses a name that is taken, even by a link that leads nowhere.
func (c *Change) Create(name string, content []byte) error {
	p, err := c.ws.Resolve(name)
	if err == nil {
		p, err = c.ws.ResolveLink(name)
	}
	if err == nil {
		err = c.lock(p)
	}
	if err != nil {
		return err
	}
	if _, err := os.Lstat(p.Real); err == nil || c.files[p.Real] != nil && c.files[p.Real].After.Exists() {
		return &PathError{Path: name, Kind: fault.Exists}
	}
	return c.Write(name, content)
}

// stored returns the bytes with which content takes the place of all of old, the state of f.
func (c *Change) stored(f *file, old journal.State, content []byte) ([]byte, error) {
	if !c.opts.Agent && c.opts.Encoding == nil {
		return content, nil
	}
	name := f.Path.Given
	if c.guardsModel() && c.opts.CheckSeen != nil && f.Before.Kind == journal.Regular {
		if err := c.opts.CheckSeen(f.Path); err != nil {
			return nil, err
		}
	}
	if err := c.checkWide(name, old.Data); err != nil {
		return nil, err
	}
	body, form := textfile.Decode(old.Data)
	if text.Binary(body) && !form.Converted() || isUTF32(old.Data) {
		body, form = nil, textfile.Form{}
	}
	if !form.Marked() && c.opts.Encoding != nil { // the old bytes need not be valid in it, since all of them go
		_, form, _ = textfile.DecodeAs(nil, c.opts.Encoding)
		body, _ = c.opts.Encoding.NewDecoder().Bytes(old.Data)
	}
	if form.Marked() {
		content = textfile.TrimBOM(content)
	}
	if c.opts.Agent {
		inspector := c.inspect(name, body)
		inspector.undecodable = func() bool { return !decodes(old.Data, c.opts.Encoding) }
		if err := inspector.checkWhole(content); err != nil {
			return nil, err
		}
		content = withEndingsOf(body, content)
	}
	return encode(name, content, form)
}

// withEndingsOf gives the lines of new that end in a bare LF the endings of old. Where old
// has both kinds, a line that stays keeps its own, and any other takes the commoner.
func withEndingsOf(old, new []byte) []byte {
	crlfs, all := bytes.Count(old, []byte(text.CRLF)), bytes.Count(old, []byte(text.LF))
	if all == 0 && bytes.Contains(old, []byte("\r")) && !bytes.Contains(new, []byte("\r")) { // read shows these as lines too
		return bytes.ReplaceAll(new, []byte(text.LF), []byte("\r"))
	}
	if crlfs == 0 {
		return new
	}
	result := slab.Make(len(new) + bytes.Count(new, []byte(text.LF)))
	if crlfs == all {
		return text.AppendAs(result, new, text.CRLF)
	}
	commoner := text.LF
	if 2*crlfs > all {
		commoner = text.CRLF
	}
	offset, line := 0, 0
	for e := range diff.Lines(bytes.ReplaceAll(old, []byte(text.CRLF), []byte(text.LF)), new) {
		end := text.SkipLines(old, offset, e.Old.Line-line)
		result = text.AppendAs(append(result, old[offset:end]...), new[e.New.Start:e.New.End], commoner)
		offset, line = text.SkipLines(old, end, e.Old.Lines), e.Old.Line+e.Old.Lines
	}
	return append(result, old[offset:]...)
}

// Insert puts whole lines after a line of a text file; 0 is its top. The empty line after a last newline counts as the end.
func (c *Change) Insert(name string, line int, lines string) error {
	return c.editText(name, func(_ *file, body []byte) ([]byte, error) {
		if last := bytes.Count(body, []byte(text.LF)) + 1; line < 0 || line > last {
			return nil, &LineError{name, line, text.Count(body)}
		}
		added, _ := textfile.Decode([]byte(lines)) // stdin may be a file with a mark of its own
		if len(added) == 0 {
			return body, nil
		}
		if err := c.inspect(name, body).checkPart(nil, added); err != nil {
			return nil, err
		}
		at := text.SkipLines(body, 0, line)
		ending := (&text.Endings{Body: body}).At(max(at-1, 0))
		result := append(slab.Make(len(body)+2*len(added)+2), body[:at]...)
		if at > 0 && !text.Ended(result) { // the file keeps its lack of a last newline
			return text.AppendAs(append(result, ending...), text.Chomp(added), ending), nil
		}
		result = text.AppendAs(result, added, ending)
		if !text.Ended(added) {
			result = append(result, ending...)
		}
		return append(result, body[at:]...), nil
	})
}

// Rewrite gives a text file what edit makes of its text, which is decoded and without a byte-order mark.
func (c *Change) Rewrite(name string, edit func(text []byte) ([]byte, error)) error {
	return c.editText(name, func(f *file, body []byte) ([]byte, error) {
		f.replacements++
		return edit(body)
	})
}
