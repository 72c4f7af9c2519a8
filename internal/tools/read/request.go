package read

import (
	"io"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// Request selects the same lines of each file.
type Request struct {
	Path     tool.Strings `json:"path,omitempty"`
	Symbol   string       `json:"symbol,omitempty"` // Name or Parent.Name, in place of lines; the paths may then be folders, or none
	Offset   int          `json:"offset,omitempty"` // lines to skip
	Limit    *int         `json:"limit,omitempty"`  // nil is the style's own; 0 is none
	Range    LineRange    `json:"range,omitzero"`
	Ranges   []LineRange  `json:"ranges,omitempty"` // one for each path, where several have places of their own
	Tail     int          `json:"tail,omitempty"`   // the last lines, in place of an offset or a range
	Column   int          `json:"column,omitempty"` // the character, counted from 1, at which the first line and any long one start
	Pages    string       `json:"pages,omitempty"`  // of a PDF, whose text is then read
	Encoding string       `json:"encoding,omitempty"`
	Number   bool         `json:"number,omitempty"`

	Highlight bool `json:"-"` // fill in File.Spans
	Terminal  bool `json:"-"` // the text is for a screen, on which lines that end in CR alone would overwrite each other

	// Stream, if set, is offered each file before its text is read. The text then goes to
	// the writer that it returns, and not into the result. An agent style does not stream.
	Stream func(*Result, *File) io.Writer `json:"-"`
}

// windowOf is window for path i.
func (r Request) windowOf(env *tool.Env, i int) (skip, take int, err error) {
	if i < len(r.Ranges) {
		r.Range = r.Ranges[i]
	}
	return r.window(env)
}

// window returns how many lines to skip and how many to show at most.
func (r *Request) window(env *tool.Env) (skip, take int, err error) {
	most := tool.Unlimited
	if env.Agent() {
		most = env.Limits().Lines
	}
	switch {
	case len(r.Path) == 0 && r.Symbol == "":
		return 0, 0, fault.New(fault.Invalid, "name a file to read")
	case r.Offset < 0:
		return 0, 0, fault.New(fault.Invalid, "the offset %d is negative; it is the number of lines to skip", r.Offset)
	case r.Tail < 0 || r.Column < 0:
		return 0, 0, fault.New(fault.Invalid, "tail and column cannot be negative")
	case r.Tail > 0 && (r.Offset > 0 || r.Range != LineRange{}):
		return 0, 0, fault.New(fault.Invalid, "tail says where to start, and so does an offset or a range; give one of them")
	case r.Tail > 0:
		take = r.Tail
	case r.Limit == nil:
		take = most
	case *r.Limit < 0:
		return 0, 0, fault.New(fault.Invalid, "the limit %d is negative; it is the number of lines to show", *r.Limit)
	case *r.Limit == 0:
		take = tool.Unlimited
	default:
		take = *r.Limit
	}
	skip, take = r.Offset, min(take, most)
	switch {
	case r.Range == LineRange{}:
	case !r.Range.valid():
		return 0, 0, errRange(r.Range.String())
	case r.Offset != 0:
		return 0, 0, fault.New(fault.Invalid, "an offset and a range both say where to start; give one of them")
	case r.Range.Last == -1:
		skip = r.Range.First - 1
	default:
		skip, take = r.Range.First-1, min(take, r.Range.Last-r.Range.First+1)
	}
	return min(skip, tool.Unlimited), min(take, tool.Unlimited), nil
}
