package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"adze/internal/base/textfile"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime is how long calls get to finish once the input has ended, so that
// requests piped in from a file are answered. Clients wait longer before they kill a server.
const drainTime = time.Second

// A transport carries the messages. The SDK's own ends the session, and with it the
// agent's shell, at the first malformed message. It also answers a cancelled call,
// which the TypeScript client reports as a fault of the connection.
type transport struct {
	in       *bufio.Reader
	maxLine  int
	incoming chan jsonrpc.Message // closed at the end of the input
	closed   chan struct{}
	closing  sync.Once

	out     io.Writer
	writing sync.Mutex // apart from mu, so that a client that does not read can still cancel and leave

	mu      sync.Mutex
	running map[jsonrpc.ID]bool // whether the client still wants each call's answer
}

func newTransport(in io.Reader, out io.Writer, maxLine int) *transport {
	return &transport{
		in: bufio.NewReaderSize(in, 64<<10), out: out, maxLine: maxLine, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
		running: map[jsonrpc.ID]bool{},
	}
}

func (t *transport) Connect(context.Context) (sdk.Connection, error) {
	go t.receive()
	return t, nil
}

func (*transport) SessionID() string { return "" }

// Close leaves the streams to their owner.
func (t *transport) Close() error {
	t.closing.Do(func() { close(t.closed) })
	return nil
}

func (t *transport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-t.incoming:
		if ok {
			return message, nil
		}
	case <-t.closed:
	case <-ctx.Done():
	}
	return nil, io.EOF
}

// receive runs apart from Read, because nothing can interrupt the reading of stdin.
func (t *transport) receive() {
	defer close(t.incoming)
	for {
		line, tooLong, err := t.readLine()
		if tooLong {
			t.reject(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("too_large: the message is over the limit of %d MiB", t.maxLine>>20))
		} else if message := t.decode(line); message != nil {
			t.track(message)
			select {
			case t.incoming <- message:
			case <-t.closed:
				return
			}
		}
		if err != nil {
			t.linger()
			return
		}
	}
}

// readLine returns the next line, trimmed. It passes over one that is too long without keeping it.
func (t *transport) readLine() (line []byte, tooLong bool, err error) {
	var parts [][]byte
	for size := 0; err == nil && size == 0 || errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = t.in.ReadSlice('\n')
		parts = append(parts, bytes.Clone(part))
		size += len(part)
		if size > t.maxLine {
			parts, tooLong = nil, true
		}
	}
	return bytes.TrimSpace(textfile.TrimBOM(bytes.Join(parts, nil))), tooLong, err
}

// decode returns the message on a line. If the line is malformed, it answers it and returns nil.
func (t *transport) decode(line []byte) jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	var envelope struct {
		ID json.RawMessage `json:"id"`
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &envelope)); ok {
		t.reject(nil, jsonrpc.CodeParseError, fmt.Sprintf("the message is not valid JSON (%v, at byte %d); send one JSON object a line", syntax, syntax.Offset))
		return nil
	}
	if line[0] != '{' {
		t.reject(nil, jsonrpc.CodeInvalidRequest, "the message is not a JSON object; send one request a line, not a batch")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		err = errors.New("it has no method")
	}
	if err != nil {
		t.reject(envelope.ID, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is not a JSON-RPC 2.0 request: %v", err))
		return nil
	}
	return message
}

// reject answers with an error, under the request's id if it has a usable one.
func (t *transport) reject(id json.RawMessage, code int64, message string) {
	if len(id) == 0 || !bytes.ContainsAny(id[:1], `"-0123456789`) {
		id = json.RawMessage("null")
	}
	body, _ := json.Marshal(&jsonrpc.Error{Code: code, Message: message})
	t.writing.Lock()
	defer t.writing.Unlock()
	fmt.Fprintf(t.out, `{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", id, body)
}

// track notes the start of a call, or that it is cancelled.
func (t *transport) track(message jsonrpc.Message) {
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	var cancel sdk.CancelledParams
	if request.IsCall() {
		t.running[request.ID] = true
	} else if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancel) == nil {
		if id, err := jsonrpc.MakeID(cancel.RequestID); err == nil && t.running[id] {
			t.running[id] = false
		}
	}
}

func (t *transport) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok && !t.finish(response.ID) {
		return nil
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.writing.Lock()
	defer t.writing.Unlock()
	_, err = t.out.Write(append(line, '\n'))
	return err
}

// finish notes the end of a call, and reports whether its answer is wanted.
func (t *transport) finish(id jsonrpc.ID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	wanted, known := t.running[id]
	delete(t.running, id)
	return wanted || !known
}

func (t *transport) linger() {
	for deadline := time.Now().Add(drainTime); t.busy() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (t *transport) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.running) > 0
}
