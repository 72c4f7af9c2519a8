package read

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"adze/internal/base/fault"
)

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
