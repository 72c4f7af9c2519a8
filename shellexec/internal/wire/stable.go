//go:build linux || darwin

package wire

import (
	"encoding/json"
	"net"

	"adze/internal/base/fault"
	"adze/shellexec/internal/sandbox"
)

// The requests Status and Stop and their reply are JSON, and keep their meaning from
// version to version. So any adze can list, stop and replace the session of any other.

// A State describes a keeper. Texts are bytes, since JSON would replace what is not UTF-8.
type State struct {
	Version          int // 0 from a keeper of version 1
	Name, Dir        []byte
	PID              int
	Busy             bool
	Writable, Hidden [][]byte
	sandbox.Isolation

	// In place of the rest, for any other request in JSON: all of version 1 were.
	Error string     `json:",omitempty"`
	Code  fault.Code `json:",omitempty"`
}

type stableRequest struct{ Op Op }

// Ask sends Status or Stop, and returns the reply.
func Ask(conn *net.UnixConn, op Op) (state State, err error) {
	body, _ := json.Marshal(stableRequest{op}) // a string cannot fail
	_ = writeFrame(conn, body, nil)            // if the keeper is gone, the read says so
	if body, _, err = readFrame(conn); err != nil {
		return state, err
	}
	return state, json.Unmarshal(body, &state)
}

// SendState answers Ask.
func SendState(conn *net.UnixConn, state State) error {
	body, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return writeFrame(conn, body, nil)
}

// Bytes converts texts for a State.
func Bytes(texts []string) (list [][]byte) {
	for _, text := range texts {
		list = append(list, []byte(text))
	}
	return list
}
