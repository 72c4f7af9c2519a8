package tool

import (
	"encoding/json"

	"adze/internal/tool/hook"
)

// Strings is a list of operands. In JSON, a list of one is a bare string.
type Strings []string

// MarshalJSON writes a string or an array.
func (s Strings) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return hook.Encode(s[0])
	}
	return hook.Encode([]string(s))
}

// UnmarshalJSON reads a string or an array.
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*s = Strings{""}
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}
