package mcp

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"adze/internal/base/config"
	"adze/internal/tool"
	"adze/internal/toolset"
)

const (
	hello = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` + "\n"
	ping  = `{"jsonrpc":"2.0","id":"last","method":"ping"}` + "\n"
	pong  = `{"jsonrpc":"2.0","id":"last","result":{}}`
)

// serve returns the answers of a server, which can only read in an empty folder, to one line between a handshake and a ping.
func serve(t *testing.T, line string) string {
	env, err := tool.NewEnv(&config.Config{Roots: []string{t.TempDir()}}, tool.Style{})
	if err != nil {
		t.Fatal(err)
	}
	set, err := toolset.Open(env, tool.Choice{Tools: []string{"read"}})
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := Serve(t.Context(), set, strings.NewReader(hello+line+"\n"+ping), &out, "test"); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var malformed = map[string]string{
	`{"jsonrpc":"2.0","id":7,`:                    `"id":null,"error":{"code":-32700,"message":"the message is not valid JSON`,
	`Content-Length: 52`:                          `"code":-32700`,
	`{"jsonrpc":"2.0","id":7,"method":"ping"} {}`: `"code":-32700`,
	`[]`: `not a JSON object`,
	`{"jsonrpc":"1.0","id":7,"method":"ping"}`:                                              `"id":7,"error":{"code":-32600`,
	`{"jsonrpc":"2.0","id":{},"method":"ping"}`:                                             `"id":null,"error":{"code":-32600`,
	`{"jsonrpc":"2.0","id":7}`:                                                              `it has no method`,
	`{"jsonrpc":"2.0","id":7,"method":"no/such"}`:                                           `"id":7,"error":{"code":-32601`,
	`{"jsonrpc":"2.0","id":7,"method":"tools/call"}`:                                        `"id":7,"error":`,
	`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"bash"}}`:               `there is no tool \"bash\" here; use one of: read`,
	`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"read","arguments":3}}`: `not a JSON object. Send a JSON object with filePath`,
}

func TestMalformedMessagesAreAnsweredAndSurvived(t *testing.T) {
	for line, want := range malformed {
		if got := serve(t, line); !strings.Contains(got, want) || !strings.Contains(got, pong) {
			t.Errorf("%s\ngot:\n%s\nwant %s, and the ping answered", line, got, want)
		}
	}
}

func TestOverlongMessageIsPassedOver(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	var out bytes.Buffer
	conn, _ := newTransport(strings.NewReader(strings.Repeat("x", 2<<20)+"\r\n\n"+notice), &out, 1<<20).Connect(t.Context())
	message, err := conn.Read(t.Context())
	if _, ok := message.(*jsonrpc.Request); !ok || !strings.Contains(out.String(), "over the limit of 1 MiB") {
		t.Errorf("passed on %v, %v; answered %s", message, err, &out)
	}
}

func TestCancelledCallIsNotAnswered(t *testing.T) {
	const input = `{"jsonrpc":"2.0","id":1,"method":"ping"}
{"jsonrpc":"2.0","id":2,"method":"ping"}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`
	var out bytes.Buffer
	conn, _ := newTransport(strings.NewReader(input), &out, 1<<20).Connect(t.Context())
	var ids []jsonrpc.ID
	for range 3 {
		message, err := conn.Read(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, message.(*jsonrpc.Request).ID)
	}
	for _, id := range ids[:2] {
		if err := conn.Write(t.Context(), &jsonrpc.Response{ID: id, Result: []byte("{}")}); err != nil {
			t.Fatal(err)
		}
	}
	if want := `{"jsonrpc":"2.0","id":2,"result":{}}` + "\n"; out.String() != want {
		t.Errorf("answered %s", &out)
	}
}

func FuzzServe(f *testing.F) {
	for line := range malformed {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if strings.Contains(line, "last") { // the ping's id
			return
		}
		got := serve(t, line)
		for answer := range strings.Lines(got) {
			if !json.Valid([]byte(answer)) {
				t.Errorf("an answer is not JSON: %s", answer)
			}
		}
		if !strings.Contains(got, pong) {
			t.Errorf("the ping was not answered:\n%s", got)
		}
	})
}
