package agent

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"adze/internal/base/fault"
	"adze/internal/engine/web"
)

// Connect calls nothing, so these hosts are never looked up.
func TestConnect(t *testing.T) {
	t.Setenv("ABSENT_KEY", "")
	key := web.Key{Setting: "model.api_key_env", Variable: "ABSENT_KEY"}
	for base, want := range map[string]string{
		"http://localhost:1/v1/":              "http://localhost:1/v1/chat/completions",
		"http://[::1]/v1/chat/completions":    "http://[::1]/v1/chat/completions",
		"http://127.0.0.1/d/x?api-version=21": "http://127.0.0.1/d/x/chat/completions?api-version=21",
		"https://example.com/v1":              "set the environment variable ABSENT_KEY",
		"localhost:1/v1":                      "model.base_url in the config file: URL must start with",
	} {
		var got string
		if m, err := Connect(Endpoint{BaseURL: base, Key: key}, nil); err != nil {
			got = err.Error()
		} else {
			got = m.service.URL.String()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", base, got, want)
		}
	}
}

func TestResumeAfterACrashAtAnyByte(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	c := Begin(Header{Type: "general"})
	calls := make([]toolCall, 2)
	repair(calls)
	for _, m := range []message{say(user, "é"), {Role: assistant, ToolCalls: calls}, answer(calls[0], "a"), answer(calls[1], "b"), say(assistant, "done")} {
		c.add(m)
	}
	if _, err := Resume(c.ID); fault.CodeOf(err) != fault.Conflict {
		t.Fatalf("resuming a running agent: %v", err)
	}
	c.Close()
	path := c.file.Name()
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for size := bytes.IndexByte(whole, '\n') + 1; size <= len(whole); size++ {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		resumed, err := Resume(c.ID)
		if err != nil {
			t.Fatalf("cut at %d: %v", size, err)
		}
		resumed.Close()
		mended, _ := os.ReadFile(path)
		_, messages, err := parse(mended)
		kept := bytes.Count(whole[:size], []byte("\n")) - 1
		if want := []int{0, 1, 4, 4, 4, 5}[kept]; err != nil || len(messages) != want || len(unanswered(messages)) > 0 {
			t.Fatalf("cut at %d: %d messages, want %d: %v", size, len(messages), want, err)
		}
	}
}

func TestOtherVersionsAreRefused(t *testing.T) {
	for text, want := range map[string]string{`{"version":2,"type":[]}`: "newer", `{}`: "damaged", "{\"version\":1}\n[]\n": "damaged"} {
		if _, _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(`{"role":"assistant","content":null,"tool_calls":[{"function":{"name":"a","arguments":{"edits":[{"old":"a","new":""}]}}},{"function":{"arguments":"{\"x"}}]}`)
	f.Add(`{"content":[{"type":"text","text":"} \"edits\" {"},{"type":"image_url","image_url":{"url":"u"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var m message
		if json.Unmarshal([]byte(text), &m) != nil {
			return
		}
		m.Role = assistant
		repair(m.ToolCalls)
		if edits, err := (&Model{service: new(web.Service)}).proposal(m); err == nil && len(edits) == 0 {
			t.Fatal("a proposal with neither edits nor an error")
		}
		line, _ := json.Marshal(m)
		_, stored, err := parse(append([]byte("{\"version\":1}\n"), line...))
		if err != nil || stored[0].Content.text != m.Content.text {
			t.Fatalf("%s does not come back: %v", line, err)
		}
		for _, call := range stored[0].ToolCalls {
			if call.ID == "" || !json.Valid([]byte(call.Function.Arguments)) {
				t.Fatalf("a server would refuse %+v", call)
			}
		}
	})
}
