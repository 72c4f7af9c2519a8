//go:build linux || darwin

package wire

import (
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// maxFiles is how many files may come with a message.
const maxFiles = 4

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
	control := make([]byte, unix.CmsgSpace(maxFiles*4))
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

// Descriptors returns the numbers of files, for Send.
func Descriptors(files ...*os.File) []int {
	fds := make([]int, len(files))
	for i, f := range files {
		raw, err := f.SyscallConn() // Fd would make the file block
		if err == nil {
			_ = raw.Control(func(fd uintptr) { fds[i] = int(fd) })
		}
	}
	return fds
}

// Close closes files.
func Close(files []*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// A Text travels as base64, since JSON would replace what is not UTF-8.
type Text string

// MarshalJSON implements json.Marshaler.
func (t Text) MarshalJSON() ([]byte, error) { return json.Marshal([]byte(t)) }

// UnmarshalJSON implements json.Unmarshaler.
func (t *Text) UnmarshalJSON(data []byte) error {
	var b []byte
	err := json.Unmarshal(data, &b)
	*t = Text(b)
	return err
}

// Texts is a list of strings that each travel as a Text.
type Texts []string

// MarshalJSON implements json.Marshaler.
func (ts Texts) MarshalJSON() ([]byte, error) {
	list := make([][]byte, len(ts))
	for i, t := range ts {
		list[i] = []byte(t)
	}
	return json.Marshal(list)
}

// UnmarshalJSON implements json.Unmarshaler.
func (ts *Texts) UnmarshalJSON(data []byte) error {
	var list [][]byte
	err := json.Unmarshal(data, &list)
	for _, b := range list {
		*ts = append(*ts, string(b))
	}
	return err
}
