package editor

import (
	"errors"
	"fmt"

	"adze/editor/internal/find"
	"adze/editor/internal/journal"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// An Edit is a replacement, and its file.
type Edit struct {
	Path string
	Replacement
}

// ReplaceEach makes replacements, each on the result of those before it, in time
// that grows with their sum and the files' size. It returns the index of the first that fails.
func (c *Change) ReplaceEach(edits []Edit) (failed int, err error) {
	byName := map[string]*file{}
	var paths []workspace.Path
	for _, e := range edits {
		if _, known := byName[e.Path]; !known {
			byName[e.Path] = nil
			if p, err := c.ws.Resolve(e.Path); err == nil {
				paths = append(paths, p)
			}
		}
	}
	if err := c.lock(paths...); err != nil {
		return 0, err
	}

	// Files do not depend on one another, so each can take all of its edits at once.
	var files []*file
	indexes := map[*file][]int{}
	for i, e := range edits {
		if err = e.check(); err == nil && byName[e.Path] == nil {
			byName[e.Path], err = c.open(e.Path)
		}
		if err != nil {
			failed = i
			break
		}
		f := byName[e.Path]
		if indexes[f] == nil {
			files = append(files, f)
		}
		indexes[f] = append(indexes[f], i)
	}
	for _, f := range files {
		own := make([]Replacement, len(indexes[f]))
		for n, i := range indexes[f] {
			own[n] = edits[i].Replacement
		}
		if n, fileErr := c.replaceInFile(edits[indexes[f][0]].Path, own); fileErr != nil && (err == nil || indexes[f][n] < failed) {
			failed, err = indexes[f][n], fileErr
		}
	}
	return failed, err
}

// A tally is what some replacements did to a text.
type tally struct {
	done, replaced int   // replacements, and their matches
	looseLines     []int // where white space was passed over
}

func (c *Change) replaceInFile(name string, list []Replacement) (failed int, err error) {
	err = c.editText(name, func(f *file, body []byte) (result []byte, err error) {
		var t tally
		if cells := c.cells(f, body); cells == nil {
			result, t, err = c.replaceInText(name, body, list)
		} else if result, t, err = c.replaceInText(name, cells.Sources(), list); err == nil {
			if result, err = cells.WithSources(result); err != nil {
				err = fault.New(fault.Invalid, "%s: %w", name, err)
			}
		} else if errors.As(err, new(*NoMatchError)) { // the old text may be quoted from the JSON
			if raw, rawTally, rawErr := c.replaceInText(name, body, list); rawErr == nil {
				result, t, err = raw, rawTally, nil
			}
		}
		if err != nil {
			failed = min(t.done, len(list)-1)
			return nil, err
		}
		f.replacements, f.loose = f.replacements+t.replaced, f.loose || t.looseLines != nil
		for _, line := range t.looseLines {
			c.notes = append(c.notes, fmt.Sprintf("The old text matched at line %d of %s only with its white space ignored; the new text was re-indented to fit.", line, name))
		}
		return result, nil
	})
	return failed, err
}

// indexFrom is the number of replacements from which an index of the text is cheaper than a pass for each.
const indexFrom = 4

func (c *Change) replaceInText(name string, body []byte, list []Replacement) (_ []byte, t tally, err error) {
	inspector := c.inspect(name, body)
	replacers, olds := make([]*replacer, len(list)), make([][]byte, len(list))
	for i, r := range list {
		replacers[i] = c.newReplacer(r, body, inspector)
		olds[i] = replacers[i].old
	}
	if len(list) >= indexFrom {
		return replaceIndexed(find.NewIndex(body, olds), replacers)
	}
	for _, r := range replacers {
		p, err := r.place(body)
		if err != nil {
			return nil, t, err
		}
		if p.loose != nil {
			t.looseLines = append(t.looseLines, lineOf(body, p.loose.Start))
		}
		if body, err = r.apply(body, p); err != nil {
			return nil, t, err
		}
		t.done, t.replaced = t.done+1, t.replaced+p.count
	}
	return body, t, nil
}

// replaceIndexed shows each replacer only those parts of the text where it can match.
func replaceIndexed(index *find.Index, replacers []*replacer) (_ []byte, t tally, err error) {
	for i, r := range replacers {
		part := index.Excerpt(i)
		p, err := r.rehearse(part.Text)
		if err != nil || part.CutsLines && p.loose != nil { // an error's lines are those of the whole text
			part = index.Whole()
			p, err = r.rehearse(part.Text)
		}
		if err == nil && index.Len()+p.size-len(part.Text) > MaxSize {
			err = journal.TooLarge(r.name)
		}
		if err != nil {
			return nil, t, err
		}
		if p.loose != nil {
			t.looseLines = append(t.looseLines, index.LineAt(part.Offset(p.loose.Start))+1)
		}
		grown := 0
		_ = r.each(part.Text, p, func(start, end int, new []byte) { // it has been rehearsed
			at := part.Offset(start) + grown
			index.Splice(at, at+end-start, new)
			grown += len(new) - (end - start)
		})
		t.done, t.replaced = t.done+1, t.replaced+p.count
	}
	return index.Slice(0, index.Len()), t, nil
}

// rehearse is place, and finds the errors of each too.
func (r *replacer) rehearse(body []byte) (placement, error) {
	p, err := r.place(body)
	if err == nil {
		err = r.each(body, p, func(int, int, []byte) {})
	}
	return p, err
}
