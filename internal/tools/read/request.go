package read

import (
	"io"

	"adze/internal/base/fault"
	"adze/internal/tool"
)

// Request selects the same lines of each file.
type Request struct {
	Path   tool.Strings `json:"path"`
	Offset int          `json:"offset,omitempty"` // lines to skip
	Limit  *int         `json:"limit,omitempty"`  // nil is the style's own; 0 is none
	Range  LineRange    `json:"range,omitzero"`
	Number bool         `json:"number,omitempty"`

	// Stream, if set, is offered each file before its text is read. The text then goes to
	// the writer that it returns, and not into the result. An agent style does not stream.
	Stream func(*Result, *File) io.Writer `json:"-"`
}

// Result holds the files in the order asked for.
type Result struct {
	Files    []File `json:"files"`
	Numbered bool   `json:"numbered,omitempty"`
	Omitted  int    `json:"omitted,omitempty"` // files at the end for which the budget has no room
	Streamed bool   `json:"-"`

	env     *tool.Env
	sources map[string]source // by the path as given
}

// A File is some lines of a text, an image or PDF, or the reason why there is neither.
type File struct {
	Path       string `json:"path"`
	Text       string `json:"text"`
	StartLine  int    `json:"start_line,omitempty"`
	EndLine    int    `json:"end_line,omitempty"`
	TotalLines int    `json:"total_lines,omitempty"` // 0 if they were not counted
	Truncated  bool   `json:"truncated"`             // more follows EndLine
	NextOffset int    `json:"next_offset,omitempty"`
	ByteLimit  int    `json:"byte_limit,omitempty"` // the cap on bytes, if that ended the text
	CutLines   []int  `json:"cut_lines,omitempty"`  // lines of which only the start is in Text
	Repeated   bool   `json:"repeated,omitempty"`   // the text is left out, because the session has it

	MIME string `json:"mime_type,omitempty"`
	Data []byte `json:"data,omitempty"`

	Error *tool.Failure `json:"error,omitempty"`
}

// window returns how many lines to skip and how many to show at most.
func (r *Request) window(env *tool.Env) (skip, take int, err error) {
	most := tool.Unlimited
	if env.Agent() {
		most = env.Limits().Lines
	}
	switch {
	case len(r.Path) == 0:
		return 0, 0, fault.New(fault.Invalid, "name a file to read")
	case r.Offset < 0:
		return 0, 0, fault.New(fault.Invalid, "the offset %d is negative; it is the number of lines to skip", r.Offset)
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
