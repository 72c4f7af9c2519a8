package toolset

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

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// farewell is how long calls get to finish once the input has ended, so that
// requests piped in from a file are answered. Clients wait longer before they kill a server.
const farewell = time.Second

// A wire is the server's transport. The SDK's own ends the session, and with it the
// agent's shell, at the first malformed message. It also answers a cancelled call,
// which the TypeScript client reports as a fault of the connection.
type wire struct {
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

func newWire(in io.Reader, out io.Writer, maxLine int) *wire {
	return &wire{
		in: bufio.NewReaderSize(in, 64<<10), out: out, maxLine: maxLine, incoming: make(chan jsonrpc.Message), closed: make(chan struct{}),
		running: map[jsonrpc.ID]bool{},
	}
}

func (w *wire) Connect(context.Context) (mcp.Connection, error) {
	go w.receive()
	return w, nil
}

func (*wire) SessionID() string { return "" }

// Close leaves the streams to their owner.
func (w *wire) Close() error {
	w.closing.Do(func() { close(w.closed) })
	return nil
}

func (w *wire) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-w.incoming:
		if ok {
			return message, nil
		}
	case <-w.closed:
	case <-ctx.Done():
	}
	return nil, io.EOF
}

// receive runs apart from Read, because nothing can interrupt the reading of stdin.
func (w *wire) receive() {
	defer close(w.incoming)
	for {
		line, tooLong, err := w.readLine()
		if tooLong {
			w.reject(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("too_large: the message is over the limit of %d MiB", w.maxLine>>20))
		} else if message := w.decode(line); message != nil {
			w.track(message)
			select {
			case w.incoming <- message:
			case <-w.closed:
				return
			}
		}
		if err != nil {
			w.linger()
			return
		}
	}
}

// readLine returns the next line, trimmed. It passes over one that is too long without keeping it.
func (w *wire) readLine() (line []byte, tooLong bool, err error) {
	var parts [][]byte
	for size := 0; err == nil && size == 0 || errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = w.in.ReadSlice('\n')
		parts = append(parts, bytes.Clone(part))
		size += len(part)
		if size > w.maxLine {
			parts, tooLong = nil, true
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(bytes.Join(parts, nil), []byte("\uFEFF"))), tooLong, err
}

// decode returns the message on a line. If the line is malformed, it answers it and returns nil.
func (w *wire) decode(line []byte) jsonrpc.Message {
	if len(line) == 0 {
		return nil
	}
	var envelope struct {
		ID json.RawMessage `json:"id"`
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(line, &envelope)); ok {
		w.reject(nil, jsonrpc.CodeParseError, fmt.Sprintf("the message is not valid JSON (%v, at byte %d); send one JSON object a line", syntax, syntax.Offset))
		return nil
	}
	if line[0] != '{' {
		w.reject(nil, jsonrpc.CodeInvalidRequest, "the message is not a JSON object; send one request a line, not a batch")
		return nil
	}
	message, err := jsonrpc.DecodeMessage(line)
	if response, ok := message.(*jsonrpc.Response); ok && response.Result == nil && response.Error == nil {
		err = errors.New("it has no method")
	}
	if err != nil {
		w.reject(envelope.ID, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is not a JSON-RPC 2.0 request: %v", err))
		return nil
	}
	return message
}

// reject answers with an error, under the request's id if it has a usable one.
func (w *wire) reject(id json.RawMessage, code int64, message string) {
	if len(id) == 0 || !bytes.ContainsAny(id[:1], `"-0123456789`) {
		id = json.RawMessage("null")
	}
	body, _ := json.Marshal(&jsonrpc.Error{Code: code, Message: message})
	w.writing.Lock()
	defer w.writing.Unlock()
	fmt.Fprintf(w.out, `{"jsonrpc":"2.0","id":%s,"error":%s}`+"\n", id, body)
}

// track notes the start of a call, or that it is cancelled.
func (w *wire) track(message jsonrpc.Message) {
	request, ok := message.(*jsonrpc.Request)
	if !ok {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	var cancel mcp.CancelledParams
	if request.IsCall() {
		w.running[request.ID] = true
	} else if request.Method == "notifications/cancelled" && json.Unmarshal(request.Params, &cancel) == nil {
		if id, err := jsonrpc.MakeID(cancel.RequestID); err == nil && w.running[id] {
			w.running[id] = false
		}
	}
}

func (w *wire) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok && !w.finish(response.ID) {
		return nil
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	w.writing.Lock()
	defer w.writing.Unlock()
	_, err = w.out.Write(append(line, '\n'))
	return err
}

// finish notes the end of a call, and reports whether its answer is wanted.
func (w *wire) finish(id jsonrpc.ID) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	wanted, known := w.running[id]
	delete(w.running, id)
	return wanted || !known
}

func (w *wire) linger() {
	for deadline := time.Now().Add(farewell); w.busy() && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
}

func (w *wire) busy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.running) > 0
}
