//go:build linux || darwin

package keeper

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"adze/internal/base/fault"
	"adze/shellexec/internal/procs"
)

// A message is its length in four bytes, then JSON; open files ride on the length.
// A call goes as follows, with the last four steps repeated for each command:
//
//	caller: Run
//	keeper: a Reply that the command has started, with the pipes to read and write
//	caller: Release, Abort, both or neither
//	keeper: a Reply that it has ended
//	caller: Next, or Leave
//
// Texts travel as bytes, since JSON would mend what is not UTF-8.

// Version changes with the meaning of any message but Stop, which every keeper obeys.
const Version = 1

// An Op is what a Request asks for.
type Op string

// The requests.
const (
	Run      Op = "run"
	Withdraw Op = "withdraw" // end the call with an error, if it is still in the queue
	Release  Op = "release"  // the caller has stopped reading, so discard the output
	Abort    Op = "abort"    // kill the command
	Detach   Op = "detach"   // end the call, and leave the command running
	Next     Op = "next"     // release, and go on
	Leave    Op = "leave"    // release, and skip the other commands
	Status   Op = "status"
	Stop     Op = "stop"
)

// A Request goes from a caller to the keeper. All but Op and Version belong to Run.
type Request struct {
	Op      Op
	Version int

	Commands  [][]byte `json:",omitempty"`
	Home, Dir []byte   `json:",omitempty"`
	Writable  [][]byte `json:",omitempty"` // the sandbox, if any
	SameRoot  bool     `json:",omitempty"` // refuse a session that may write outside Writable[0]
	Stdin     bool     `json:",omitempty"`
	Stdout    Route    `json:",omitempty"`
	Stderr    Route    `json:",omitempty"`
	Jobs      bool     `json:",omitempty"`
}

// A Route is where one of a command's outputs goes.
type Route int

// The routes.
const (
	Piped   Route = iota // to a pipe that the caller is sent
	Dropped              // to /dev/null
	Merged               // stderr only: where stdout goes
)

// A Reply goes from the keeper to a caller.
type Reply struct {
	Error string     `json:",omitempty"` // ends the call
	Code  fault.Code `json:",omitempty"`

	// When a command starts. The files are its Piped outputs, and with the first command its input.
	Scope    procs.Scope `json:",omitzero"`
	NewShell string      `json:",omitempty"`

	// When it ends.
	Status, Signal int   `json:",omitempty"`
	Jobs           []int `json:",omitempty"`

	// To Status and Stop.
	Name, Dir []byte   `json:",omitempty"`
	PID       int      `json:",omitempty"`
	Busy      bool     `json:",omitempty"`
	Writable  [][]byte `json:",omitempty"`
}

// Send writes one message, with copies of the descriptors fds.
func Send[M Request | Reply](conn *net.UnixConn, message M, fds ...int) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	frame := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...)
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	n, _, err := conn.WriteMsgUnix(frame, rights, nil)
	if err == nil && n < len(frame) {
		_, err = conn.Write(frame[n:])
	}
	return err
}

// Receive reads one message, and the files that came with it.
func Receive[M Request | Reply](conn *net.UnixConn) (message M, files []*os.File, err error) {
	var length [4]byte
	control := make([]byte, unix.CmsgSpace(3*4))
	n, controlLen, _, _, err := conn.ReadMsgUnix(length[:], control)
	if err != nil {
		return message, nil, err
	}
	parts, _ := unix.ParseSocketControlMessage(control[:controlLen])
	for i := range parts {
		fds, _ := unix.ParseUnixRights(&parts[i])
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "pipe"))
		}
	}
	if _, err := io.ReadFull(conn, length[n:]); err != nil {
		return message, nil, err
	}
	body := make([]byte, binary.BigEndian.Uint32(length[:]))
	if _, err := io.ReadFull(conn, body); err != nil {
		return message, nil, err
	}
	return message, files, json.Unmarshal(body, &message)
}
