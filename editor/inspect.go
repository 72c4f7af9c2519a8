package editor

import (
	"bytes"
	"fmt"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"adze/editor/internal/journal"
	"adze/editor/internal/notebook"
	"adze/editor/internal/text"
	"adze/editor/internal/vet"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// An inspector refuses the changes to one text that would garble it, unless they are forced.
type inspector struct {
	name        string
	vet         *vet.File   // nil unless the new text is a model's
	legacy      func() bool // the text is not UTF-8, and no encoding was named
	undecodable func() bool // the file has bytes that read shows as U+FFFD, even if an encoding was named
}

func (c *Change) inspect(name string, body []byte) *inspector {
	i := &inspector{name: name, legacy: sync.OnceValue(func() bool {
		return !c.opts.Force && c.opts.Encoding == nil && !utf8.Valid(body) && !text.Binary(body)
	})}
	i.undecodable = sync.OnceValue(func() bool { return !utf8.Valid(body) && !text.Binary(body) })
	if c.guardsModel() {
		i.vet = vet.NewFile(body)
	}
	return i
}

// guardsModel reports whether the refusals that are only for a model's calls are in force.
func (c *Change) guardsModel() bool { return c.opts.Agent && !c.opts.Force }

// checkPart looks at a text that takes the place of old.
func (i *inspector) checkPart(old, new []byte) error {
	if i.vet != nil {
		if found := i.vet.Part(old, new); found != nil {
			return i.refuse(found)
		}
	}
	return i.checkAdded(old, new)
}

// checkWhole looks at a text that is to be all of the file.
func (i *inspector) checkWhole(new []byte) error {
	if i.vet != nil {
		if found := i.vet.Whole(new); found != nil {
			return i.refuse(found)
		}
	}
	if err := i.checkAdded(nil, new); err != nil || !utf8.Valid(new) || !i.legacy() {
		return err
	}
	return i.errEncoding("overwriting it would lose the bytes that read could not show")
}

func (i *inspector) refuse(found *vet.Finding) error {
	return fault.New(fault.Invalid, "%s: the new text %s, so nothing was changed; %s; if it is meant as it is, pass --force", i.name, found.What, found.Advice)
}

// checkAdded refuses to put UTF-8 beyond ASCII into a text of another encoding. Bytes that are not UTF-8 are taken to be in the file's own.
func (i *inspector) checkAdded(old, new []byte) error {
	if !addsNonASCII(old, new) || !utf8.Valid(new) {
		return nil
	}
	switch replaced := bytes.Contains(new, []byte(string(utf8.RuneError))); {
	case replaced && i.legacy():
		return i.errEncoding("the new text holds U+FFFD, which read shows in place of the file's own bytes")
	case i.legacy():
		return i.errEncoding("the new text is not all ASCII")
	case replaced && i.vet != nil && i.undecodable():
		return i.refuse(&vet.Finding{What: "holds U+FFFD, which read shows for bytes that are not valid in the named encoding", Advice: "check that it is the file's encoding"})
	}
	return nil
}

// decodes reports whether all of content is valid in the encoding.
func decodes(content []byte, named encoding.Encoding) bool {
	body, _, err := textfile.DecodeAs(content, named)
	return err == nil && (utf8.Valid(body) || text.Binary(body))
}

// checkWide refuses a model's overwrite of a text that would pass for a binary file, and so lose its encoding.
func (c *Change) checkWide(name string, content []byte) error {
	const headSize = 512
	if !c.guardsModel() {
		return nil
	}
	if isUTF32(content) {
		return fault.New(fault.Invalid, "%s is UTF-32, which cannot be written, so nothing was changed; convert it with iconv first; to overwrite it in another encoding, pass --force", name)
	}
	if label := textfile.UnmarkedUTF16(content[:min(len(content), headSize)]); label != "" && c.opts.Encoding == nil {
		return fault.New(fault.Invalid, "%s may be UTF-16 without a byte-order mark, so nothing was changed; to keep it so, set --encoding to %s; to make it UTF-8, pass --force", name, label)
	}
	return nil
}

// isUTF32 reports whether content starts with the byte-order mark of UTF-32.
func isUTF32(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")) || bytes.HasPrefix(content, []byte("\x00\x00\xfe\xff"))
}

// addsNonASCII reports whether new has bytes beyond ASCII besides those that it keeps of old.
func addsNonASCII(old, new []byte) bool {
	for _, c := range new {
		if c < utf8.RuneSelf {
			continue
		}
		at := bytes.IndexByte(old, c)
		if at < 0 {
			return true
		}
		old = old[at+1:]
	}
	return false
}

// checkMatch refuses a match that holds or borders on a byte that is not UTF-8. In Shift-JIS the
// byte after one is often half of a character, and a pattern such as .* stops short at one.
func (i *inspector) checkMatch(body []byte, start, end int) error {
	before, beforeSize := utf8.DecodeLastRune(body[:start])
	after, afterSize := utf8.DecodeRune(body[end:])
	touches := before == utf8.RuneError && beforeSize == 1 || !utf8.Valid(body[start:end]) ||
		after == utf8.RuneError && afterSize == 1 && !text.Ended(body[start:end])
	if !touches || !i.legacy() {
		return nil
	}
	return i.errEncoding(fmt.Sprintf("the match at line %d touches a byte that is not", lineOf(body, start)))
}

func (i *inspector) errEncoding(why string) error {
	return fault.New(fault.Invalid, "%s is not UTF-8, and %s, so nothing was changed; name the file's encoding, such as windows-1252 or shift_jis, with --encoding; to change its bytes as they are, pass --force", i.name, why)
}

func lineOf(body []byte, offset int) int { return bytes.Count(body[:offset], []byte(text.LF)) + 1 }

// cells returns the notebook whose cells a model's edit of f acts on, or nil if body is none.
func (c *Change) cells(f *file, body []byte) *notebook.Notebook {
	if !c.opts.Agent || !notebook.Named(f.Path.Real) {
		return nil
	}
	n, err := notebook.Parse(body)
	if err != nil {
		return nil
	}
	return n
}

// checkNotebook refuses to leave a notebook invalid, unless it was so before.
func (c *Change) checkNotebook(f *file) error {
	if !c.guardsModel() || !notebook.Named(f.Path.Real) || f.After.Kind != journal.Regular || f.from != nil || len(f.After.Data) == 0 && !f.Before.Exists() {
		return nil
	}
	err := notebook.CheckChange(textfile.TrimBOM(f.Before.Data), textfile.TrimBOM(f.After.Data))
	if err == nil {
		return nil
	}
	return fault.New(fault.Invalid, "%s would not be a valid notebook (%w), so nothing was changed; to change a cell, replace a part of its source; to write it all the same, pass --force", f.Path.Given, err)
}
