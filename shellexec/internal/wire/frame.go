//go:build linux || darwin

package wire

import (
	"bytes"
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
	return writeFrame(conn, encode(&message), fds)
}

// Receive reads one message, and the files that came with it.
func Receive[M Request | Reply](conn *net.UnixConn) (message M, files []*os.File, err error) {
	body, files, err := readFrame(conn)
	if err == nil {
		message, err = decode[M](body)
	}
	return message, files, err
}

// ReceiveFirst is Receive for a connection's first request, which may be in JSON, and then has only an Op.
func ReceiveFirst(conn *net.UnixConn) (req Request, files []*os.File, err error) {
	body, files, err := readFrame(conn)
	if err != nil {
		return req, nil, err
	}
	if !bytes.HasPrefix(body, []byte("{")) {
		req, err = decode[Request](body)
		return req, files, err
	}
	var stable stableRequest
	err = json.Unmarshal(body, &stable)
	return Request{Op: stable.Op}, files, err
}

func writeFrame(conn *net.UnixConn, body []byte, fds []int) error {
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

func readFrame(conn *net.UnixConn) (body []byte, files []*os.File, err error) {
	var length [4]byte
	control := make([]byte, unix.CmsgSpace(maxFiles*4))
	n, controlLen, _, _, err := conn.ReadMsgUnix(length[:], control)
	if err != nil {
		return nil, nil, err
	}
	parts, _ := unix.ParseSocketControlMessage(control[:controlLen])
	for i := range parts {
		fds, _ := unix.ParseUnixRights(&parts[i])
		for _, fd := range fds {
			files = append(files, os.NewFile(uintptr(fd), "pipe"))
		}
	}
	if _, err := io.ReadFull(conn, length[n:]); err != nil {
		return nil, nil, err
	}
	body = make([]byte, binary.BigEndian.Uint32(length[:]))
	if _, err := io.ReadFull(conn, body); err != nil {
		return nil, nil, err
	}
	return body, files, nil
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
