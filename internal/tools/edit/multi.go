package edit

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/tool"
)

// MultiRequest makes replacements in order, all or none.
type MultiRequest struct {
	Flags
	Path  string `json:"path,omitempty"` // of the edits that name none
	Edits []Edit `json:"edits"`
}

// Places returns the files that the edits are aimed at.
func (r MultiRequest) Places(*tool.Env) (paths []string) {
	for _, e := range r.Edits {
		paths = append(paths, cmp.Or(e.Path, r.Path))
	}
	return slices.Compact(paths)
}

// An Edit is one replacement of several.
type Edit struct {
	Path  string `json:"path,omitempty"`
	Old   string `json:"old"`
	New   string `json:"new"`
	All   bool   `json:"all,omitempty"`
	Count int    `json:"count,omitempty"`
	Exact bool   `json:"exact,omitempty"`
}

// ParseEdits reads a JSON array of edits. It refuses what would be taken for a deletion: a misspelt or missing "new".
func ParseEdits(data []byte) ([]Edit, error) {
	if !utf8.Valid(data) { // the JSON decoder would change those bytes in silence
		return nil, fault.New(fault.Invalid, "the edits are not valid UTF-8, which JSON must be; for text in another encoding, use edit replace")
	}
	var given []struct {
		Edit
		New *string `json:"new"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&given)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("a JSON %s is out of place, near byte %d", wrong.Value, wrong.Offset)
	} else if _, end := decoder.Token(); err == nil && !errors.Is(end, io.EOF) {
		err = errors.New("more follows the array")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, `the edits cannot be read (%s); give a JSON array such as [{"path":"a.go","old":"x","new":"y","all":false}]`, strings.TrimPrefix(err.Error(), "json: "))
	}
	edits := make([]Edit, len(given))
	for i, e := range given {
		if e.New == nil {
			return nil, &IndexError{i + 1, fault.New(fault.Invalid, `"new" is missing; to delete the old text, give "new":""`)}
		}
		edits[i] = e.Edit
		edits[i].New = *e.New
	}
	return edits, nil
}

// An IndexError is the failure of one edit of several.
type IndexError struct {
	Index int // counted from 1
	Err   error
}

func (e *IndexError) Error() string { return fmt.Sprintf("edit %d: %v", e.Index, e.Err) }
func (e *IndexError) Unwrap() error { return e.Err }

// Multi makes replacements in order, each on the result of those before it.
var Multi = tool.Def[MultiRequest, *Result]{Info: editInfo, Action: ActionMulti, Run: multi}

func multi(ctx context.Context, env *tool.Env, req MultiRequest) (*Result, error) {
	result, err := change(ctx, env, ActionMulti, req.Flags, func(c *editor.Change) error {
		if len(req.Edits) == 0 {
			return fault.New(fault.Invalid, "the list of edits is empty; give at least one")
		}
		edits := make([]editor.Edit, len(req.Edits))
		for i, e := range req.Edits {
			edits[i] = editor.Edit{Path: cmp.Or(e.Path, req.Path), Replacement: editor.Replacement{Old: e.Old, New: e.New, All: e.All, Count: e.Count, Exact: e.Exact}}
			if edits[i].Path == "" {
				return &IndexError{i + 1, fault.New(fault.Invalid, `it names no file; give it a "path", or name a FILE for all of them`)}
			}
		}
		if failed, err := c.ReplaceEach(edits); err != nil {
			return &IndexError{failed + 1, err}
		}
		return nil
	})
	if err == nil {
		result.Edits = len(req.Edits)
	}
	return result, err
}
