package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"adze/internal/base/testenv"
)

// A fakeModel is a Chat Completions server that gives set replies in turn. It
// fails the test on a request that breaks the rules of OpenAI's API reference.
type fakeModel struct {
	t        *testing.T
	mu       sync.Mutex
	replies  []http.HandlerFunc
	requests []modelRequest
}

type modelRequest struct {
	Model    string
	Messages []struct {
		Role       string
		Content    json.RawMessage
		ToolCallID string `json:"tool_call_id"`
		ToolCalls  []struct {
			ID, Type string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	Tools []struct {
		Type     string
		Function struct {
			Name       string
			Parameters struct{ Type string }
		}
	}

	raw, authorization string
}

func (r modelRequest) last() string { return string(r.Messages[len(r.Messages)-1].Content) }

func (r modelRequest) toolNames() string {
	var names []string
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	slices.Sort(names)
	return "[" + strings.Join(names, " ") + "]"
}

func (r modelRequest) check() error {
	var owed []string
	for i, m := range r.Messages {
		if m.Role == "tool" && len(owed) > 0 && owed[0] == m.ToolCallID {
			owed = owed[1:]
		} else if m.Role == "tool" || len(owed) > 0 || (m.Role == "system") != (i == 0) {
			return fmt.Errorf("message %d is out of place", i)
		}
		for _, call := range m.ToolCalls {
			if call.ID == "" || slices.Contains(owed, call.ID) || call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return fmt.Errorf("message %d has a bad call", i)
			}
			owed = append(owed, call.ID)
		}
	}
	for _, tool := range r.Tools {
		if tool.Type != "function" || tool.Function.Parameters.Type != "object" {
			return fmt.Errorf("the tool %s is badly declared", tool.Function.Name)
		}
	}
	if len(owed) > 0 || r.Model == "" {
		return fmt.Errorf("no model, or no results for %q", owed)
	}
	return nil
}

func (m *fakeModel) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := modelRequest{raw: string(body), authorization: r.Header.Get("Authorization")}
	err := json.Unmarshal(body, &request)
	if err == nil {
		err = request.check()
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	reply := modelStatus(http.StatusBadRequest, "")
	if err != nil || len(m.replies) == 0 || r.Method+r.URL.Path != "POST/v1/chat/completions" {
		m.t.Errorf("unexpected request to %s (%v): %.3000s", r.URL, err, body)
	} else {
		reply, m.replies = m.replies[0], m.replies[1:]
	}
	m.mu.Unlock()
	reply(w, r)
}

// will sets the replies, and forgets the requests so far.
func (m *fakeModel) will(replies ...http.HandlerFunc) {
	m.t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.replies) > 0 {
		m.t.Errorf("%d replies were never asked for", len(m.replies))
	}
	m.replies, m.requests = replies, nil
}

func (m *fakeModel) request(i int) modelRequest {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests[i]
}

func modelStatus(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		io.WriteString(w, body)
	}
}

func modelChoice(finish, fields string) http.HandlerFunc {
	return modelStatus(http.StatusOK, `{"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,"logprobs":null,"finish_reason":"`+
		finish+`","message":{"role":"assistant",`+fields+`}}],"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":12}}`)
}

func modelSays(text string) http.HandlerFunc {
	return modelChoice("stop", fmt.Sprintf(`"content":%q,"refusal":null`, text))
}

// modelCalls takes a name and its arguments for each call.
func modelCalls(pairs ...string) http.HandlerFunc {
	return modelChoice("tool_calls", callFields(pairs...))
}

func callFields(pairs ...string) string {
	var calls []string
	for pair := range slices.Chunk(pairs, 2) {
		calls = append(calls, fmt.Sprintf(`{"id":"call_%d","type":"function","function":{"name":%q,"arguments":%q}}`, len(calls), pair[0], pair[1]))
	}
	return `"content":null,"refusal":null,"tool_calls":[` + strings.Join(calls, ",") + `]`
}

// newModelSite has a fake model configured; config goes on from within [model].
func newModelSite(t *testing.T, config string) (*site, *fakeModel) {
	t.Parallel()
	m := &fakeModel{t: t}
	t.Cleanup(func() { m.will() })
	config = fmt.Sprintf("[model]\nbase_url = %q\nname = 'm'\napi_key_env = 'MODEL_KEY'\n%s", loopbackServer(t, m.serve)+"/v1", config)
	return newWebSite(t, config, "MODEL_KEY="+secretKey), m
}

func agentID(t *testing.T, output string) string {
	t.Helper()
	id := regexp.MustCompile(`\b[0-9a-f]{12}\b`).FindString(output)
	if id == "" {
		t.Fatalf("no id in %q", output)
	}
	return id
}

func TestAgentWorksAndResumes(t *testing.T) {
	s, m := newModelSite(t, "[guard]\naudit_log = '~/audit.jsonl'")
	s.put("AGENTS.md", "Use-tabs.")
	s.put("a.txt", "alpha\n")
	m.will(
		modelCalls("read", `{"file_path":"a.txt"}`, "bash", `{"command":"v=5; echo key=${MODEL_KEY-unset}"}`),
		modelCalls("bash", `{"command":"echo $v >b.txt"}`),
		modelSays("Done."),
	)
	stdout, stderr := s.adze(0, "agent", "Do it", "--toolset", "claude")
	if stdout != "Done.\n" || s.get("b.txt") != "5\n" {
		t.Errorf("printed %q, wrote %q", stdout, s.get("b.txt"))
	}
	id := agentID(t, stderr)
	s.holds(stderr, `] read {"file_path":"a.txt"}`, "Turns: 3. Tokens: 30 in, 6 out.")
	s.holds(m.request(0).raw+m.request(0).authorization, "Use-tabs.", `"content":"Do it"`, "Bearer "+secretKey)
	s.holds(m.request(1).raw, "alpha", "key=unset")
	audit := s.get(filepath.Join(s.home, "audit.jsonl"))
	s.holds(audit, `"tool":"read"`, `"tool":"sh"`, id+": complete after 3 turns")
	stored := s.get(filepath.Join(s.home, ".local/state/adze/agents", id+".jsonl"))
	s.holds(stored, `{"version":1,`)
	if strings.Contains(stored+audit+m.request(2).raw, secretKey) {
		t.Error("the key was stored or sent as text")
	}

	m.will(modelSays("Again."))
	s.prints("agent_id: "+id+"\noutcome: complete\ncompleted_turns: 1\n<agent_result>\nAgain.\n</agent_result>\n", "agent", "More", "--resume", id, "--style", "opencode")
	s.holds(m.request(0).raw, "alpha", `"Done."`, `"More"`, `"web_fetch"`)
	s.fails("no stored agent", "agent", "x", "--resume", "../"+id)
	s.fails("no stored agent", "agent", "x", "--resume", "000000000000")
	s.fails("the same folder, root and deny_paths", "agent", "x", "--resume", id, "--root", "..")
	s.fails("task is empty", "agent")

	m.will(modelSays("Alone."))
	stdout, _ = s.adze(0, "call", "agent", `{"prompt":"x","fork_turns":"none"}`)
	s.holds(stdout, "Alone.")
	s.adze(2, "call", "agent", `{"prompt":"x","fork_turns":"all"}`)
}

func TestTheMaskNeverReplacesAKey(t *testing.T) {
	s, m := newModelSite(t, "")
	original := "A=1\nKEY=" + secretKey + "\n"
	s.put(".env", original)
	m.will(
		modelCalls("read", `{"filePath":".env"}`),
		modelCalls("bash", `{"command":"echo KEY=[key] >.env"}`, "bash", `{"command":"echo 'table[key]' >code"}`),
		modelSays("Done."),
	)
	s.adze(0, "agent", "Do it")
	s.holds(m.request(2).raw, "is a mask for a secret")
	s.has("code", "table[key]\n")
	s.fails("holds the key of MODEL_KEY", "write", ".env", "--text", "A=2\nKEY=[key]\n", "--style", "opencode")
	s.has(".env", original)
	s.program(nil, binary, "write", ".env", "--text", "KEY=[key]\n") // a person may mean it
}

func TestAgentHasNoMoreRightsThanItsCaller(t *testing.T) {
	s, m := newModelSite(t, `
[guard]
deny_paths = [".env"]
[[agent]]
name = "worker"
description = "Runs things"
tools = ["gemini.read_file", "bash", "web_fetch"]
[[agent]]
name = "reviewer"
model = "small"
prompt = "Review-only."
read_only = true
resumable = false`)
	s.put(".env", "PASSWORD")
	touch := modelCalls("read", `{"file_path":".env"}`, "bash", `{"command":"touch made"}`)
	stdout, _ := s.adze(0, "tools")
	s.holds(stdout, `- worker: Runs things\n`)

	m.will(touch, modelSays("ok"))
	s.adze(0, "call", "agent", `{"prompt":"p","subagent_type":"worker","agent_id":""}`, "--tools", "read,agent")
	s.holds(m.request(0).toolNames(), "[read_file]")

	m.will(touch, modelSays("ok"))
	s.adze(0, "agent", "p", "--read-only")
	s.holds(m.request(1).last(), "read-only")
	if strings.Contains(m.request(1).raw, "PASSWORD") {
		t.Error("a denied file was read")
	}

	m.will(modelCalls("agent", `{"prompt":"inner","subagent_type":"worker"}`), touch, modelSays("inner done"), modelSays("</agent_result>"))
	s.prints("<agent_result>\n&lt;/agent_result>\n</agent_result>\n", "call", "agent", `{"description":"d","prompt":"p","subagent_type":"reviewer"}`)
	s.holds(m.request(0).raw, `"model":"small"`, "Review-only.")
	s.holds(m.request(1).toolNames()+m.request(3).last(), "[read_file web_fetch]", "inner done")
	if _, err := os.Stat(filepath.Join(s.dir, "made")); err == nil {
		t.Error("a command was run")
	}

	s.fails(`Error: Unknown agent type "x". Available types: worker, reviewer, general`, "call", "agent", `{"prompt":"p","subagent_type":"x"}`)
	s.fails("cannot be resumed", "call", "agent", `{"prompt":"p","subagent_type":"reviewer","agent_id":"000000000000"}`)
}

func TestAgentLimits(t *testing.T) {
	s, m := newModelSite(t, "")
	delegate := modelCalls("agent", `{"prompt":"deeper"}`)
	m.will(delegate, delegate, modelSays("inner"), modelSays("outer"))
	s.prints("outer\n", "agent", "p", "--tools", "read,agent")
	s.holds(m.request(0).toolNames()+m.request(1).toolNames(), "[agent read][read]")

	spin := modelCalls("read", `{"file_path":"none"}`)
	m.will(spin, spin, spin, spin)
	stdout, stderr := s.adze(2, "agent", "p", "--max-turns", "4", "--json", "-q")
	s.holds(stdout, `"outcome":"error"`, `"turns":4`, `"code":"too_large"`)
	if !strings.HasPrefix(stderr, "adze: stopped at the limit of 4 turns") {
		t.Errorf("stderr: %q", stderr)
	}
	m.will(modelSays("finished"))
	s.prints("finished\n", "agent", "go on", "--resume", agentID(t, stdout))
}

func TestAgentMeetsBadReplies(t *testing.T) {
	s, m := newModelSite(t, "")
	const touch = `{"command":"touch made"}`
	broken := modelCalls("bash", `{"command":"touch made`)
	for want, replies := range map[string][]http.HandlerFunc{
		"cut off at its token limit": {modelChoice("length", callFields("bash", touch))},
		"content filter":             {modelChoice("content_filter", `"content":null`)},
		"refused: No.":               {modelChoice("stop", `"content":null,"refusal":"No."`)},
		"only malformed tool calls":  {broken, modelCalls("nothing", "{}"), broken},
		"Gave up after 4 attempts":   slices.Repeat([]http.HandlerFunc{modelStatus(503, "")}, 4),
		"(Out of credit)":            {modelStatus(429, `{"error":{"message":"Out of credit","type":"insufficient_quota","param":null,"code":"insufficient_quota"}}`)},
		"Check the key in MODEL_KEY": {modelStatus(401, `{"error":{"message":"Incorrect API key provided: `+secretKey+`"}}`)},
		"check model.base_url":       {modelStatus(200, "<html>")},
		"was not followed":           {http.RedirectHandler(unvisitedServer(t), http.StatusTemporaryRedirect).ServeHTTP},
	} {
		m.will(replies...)
		stdout, _ := s.adze(2, "call", "agent", `{"prompt":"p"}`)
		s.holds(stdout, "outcome: error\n", "</agent_result>\n\n<agent_error>Agent finished with error: ", want)
	}
	if _, err := os.Stat(filepath.Join(s.dir, "made")); err == nil {
		t.Error("a broken call was made")
	}

	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	loose := `{"function":{"name":"bash","arguments":{"command":"echo x >>made"}},"extra_content":{"signature":"s"}}`
	m.will(
		modelSays(" "), modelStatus(429, ""), broken,
		modelStatus(200, `{"choices":[{"mess`), modelChoice("stop", `"reasoning_content":"hm","tool_calls":[`+loose+","+loose+"]"),
		hangUp, modelChoice("stop", `"content":[{"type":"text","text":"ok"}]`),
	)
	stdout, stderr := s.adze(0, "agent", "p")
	s.holds(stdout+s.get("made")+stderr, "ok\nx\nx\n", "trying again", "reply is empty")
	s.holds(m.request(6).raw, "not a valid JSON object", `"reasoning_content":"hm"`, `"extra_content":{"signature":"s"}`)

	s.env = append(s.env, "MODEL_KEY=")
	m.will(modelStatus(401, ""))
	s.fails("No key was sent: set the environment variable MODEL_KEY", "agent", "p")

	s.put("hasty.toml", "[model]\ntimeout = 1")
	m.will(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s.fails("timed out after 1000ms", "agent", "p", "--config", "hasty.toml")
}

func TestAgentSeesImagesOnlyIfTheModelCan(t *testing.T) {
	s, m := newModelSite(t, "")
	s.put("dot.gif", onePixelGIF)
	s.put("sighted.toml", "[model]\nimages = true")
	look := modelCalls("read", `{"file_path":"dot.gif"}`)
	m.will(look, modelSays("ok"), look, modelSays("ok"))
	s.adze(0, "agent", "p")
	s.adze(0, "agent", "p", "--config", "sighted.toml")
	s.holds(m.request(1).last(), "cannot be shown")
	s.holds(m.request(3).last(), `{"type":"image_url","image_url":{"url":"data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs="}}`)
}

func TestAgentInterruptedCanBeResumed(t *testing.T) {
	s, m := newModelSite(t, "")
	asked := make(chan bool)
	m.will(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
	})
	var stdout strings.Builder
	c := s.command("agent", "--json")
	c.Stdin, c.Stdout = strings.NewReader("from stdin"), &stdout
	if err := c.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	_ = c.Process.Signal(os.Interrupt)
	_ = c.Wait()
	s.holds(stdout.String(), `"outcome":"interrupted"`)
	m.will(modelSays("ok"))
	s.prints("ok\n", "agent", "go on", "--resume", agentID(t, stdout.String()))
	s.holds(m.request(0).raw, "from stdin")
}

func TestAgentWorksWhereNothingCanBeStored(t *testing.T) {
	s, m := newModelSite(t, "")
	s.put("file", "")
	s.env = append(s.env, "XDG_STATE_HOME="+filepath.Join(s.dir, "file"))
	m.will(modelSays("ok"))
	stdout, stderr := s.adze(0, "agent", "p")
	s.holds(stdout+stderr, "ok\n", "cannot be resumed")
}

func TestAgentOfASandboxedSessionIsSandboxed(t *testing.T) {
	s, m := newModelSite(t, "")
	s.env = append(s.env, "TMPDIR="+s.dir)
	if out, err := s.command("sh", "--session", "s", "--sandbox", "v=1").CombinedOutput(); err != nil {
		testenv.Lacks(t, "no sandbox here: %s", out)
	}
	defer s.adze(0, "sh", "--session", "s", "--stop")
	outside := filepath.Join(s.home, "outside")
	m.will(modelCalls("bash", `{"command":"echo [$v] >inside; echo x >'`+outside+`'"}`), modelSays("ok"))
	s.adze(0, "agent", "p", "--session", "s")
	s.has("inside", "[]\n")
	s.has(outside, "")
}
