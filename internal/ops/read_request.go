package ops

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"adze/internal/base/fault"
)

// ReadRequest selects the same lines of each file.
type ReadRequest struct {
	Path   Strings   `json:"path"`
	Offset int       `json:"offset,omitempty"` // lines to skip
	Limit  *int      `json:"limit,omitempty"`  // nil is the style's own; 0 is none
	Range  LineRange `json:"range,omitzero"`
	Number bool      `json:"number,omitempty"`
}

// ReadView is what a style needs of a read.
type ReadView struct {
	Capped bool // cut as the agent styles do, and take regular files only
	Count  bool // find the number of lines, even where that takes reading on to the end

	// Stream, if set, is offered each file before its text is read. The text
	// then goes to the writer that it returns, and not into the result.
	Stream func(*ReadResult, *FileRead) io.Writer
}

// ReadResult holds the files in the order asked for.
type ReadResult struct {
	Files    []FileRead `json:"files"`
	Numbered bool       `json:"numbered,omitempty"`
	Streamed bool       `json:"-"`
}

// A FileRead is some lines of a text, an image or PDF, or the reason why there is neither.
type FileRead struct {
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

	Error *Failure `json:"error,omitempty"`
}

// A Failure is an error within a result.
type Failure struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// A LineRange is the lines First to Last, counted from 1. A Last of -1 is the
// file's last line. It is written "10,20" as a flag, and [10,20] in JSON.
type LineRange struct{ First, Last int }

// Set parses a range.
func (r *LineRange) Set(text string) error {
	a, b, _ := strings.Cut(strings.Trim(text, `[]"`), ",")
	first, errFirst := strconv.Atoi(strings.TrimSpace(a))
	last, errLast := strconv.Atoi(strings.TrimSpace(b))
	*r = LineRange{first, last}
	if errFirst != nil || errLast != nil || !r.valid() {
		return errRange(text)
	}
	return nil
}

func (r LineRange) valid() bool { return r.First >= 1 && (r.Last == -1 || r.Last >= r.First) }

func errRange(text string) error {
	return fault.New(fault.Invalid, "%s is not a range; give a first and a last line, counted from 1, such as 10,20 or 10,-1", text)
}

func (r LineRange) String() string {
	if r == (LineRange{}) {
		return ""
	}
	return fmt.Sprintf("%d,%d", r.First, r.Last)
}

// Type names the value in help.
func (LineRange) Type() string { return "A,B" }

// MarshalJSON writes an array of two.
func (r LineRange) MarshalJSON() ([]byte, error) { return json.Marshal([2]int{r.First, r.Last}) }

// UnmarshalJSON reads an array of two, or the flag's form as a string.
func (r *LineRange) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return r.Set(string(data))
}

// allLines is more lines than any file has, and safe to add to.
const allLines = math.MaxInt / 4

// window returns how many lines to skip and how many to show at most, where a request with no limit shows most.
func (r *ReadRequest) window(most int) (skip, take int, err error) {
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
		take = allLines
	default:
		take = *r.Limit
	}
	switch skip = r.Offset; {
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
	return min(skip, allLines), min(take, allLines), nil
}
