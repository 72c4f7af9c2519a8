package e2e

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

// This file has what model servers do today, beyond OpenAI's reference.

func TestModelGetsExtraMembersAndItsReasoningBack(t *testing.T) {
	s, m := newModelSite(t, "[model.extra]\nreasoning_effort = 'none'\noptions = { num_ctx = 32000 }")
	const reasoning = `"reasoning_content":"","reasoning":"hm","extra_content":{"google":{"thought_signature":"x"}}`
	m.will(modelChoice("tool_calls", reasoning+","+callFields("list", "{}")), modelSays("ok"))
	s.prints("ok\n", "agent", "p")
	s.holds(m.request(1).raw, reasoning, `"options":{"num_ctx":32000},"reasoning_effort":"none"}`)

	s.configure("[model.extra]\nstream = true")
	s.fails("model.extra sets stream", "agent", "p")
}

func TestModelMayEndWithAnEmptyReply(t *testing.T) {
	s, m := newModelSite(t, "")
	m.will(modelChoice("tool_calls", strings.Replace(callFields("list", "{}"), "null", `"Looking."`, 1)), modelSays(""))
	stdout, stderr := s.adze(0, "agent", "p")
	s.holds(stdout, "Looking.")
	m.will(modelSays("ok"))
	s.adze(0, "agent", "more", "--resume", agentID(t, stderr))
	if got := len(m.request(0).Messages); got != 5 {
		t.Errorf("there are %d messages, and the empty one should not be among them", got)
	}
}

func TestModelsWaitInTheBodyOfA429IsKept(t *testing.T) {
	s, m := newModelSite(t, "")
	m.will(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusTooManyRequests)
		io.WriteString(w, `[{"error":{"message":"Slow down.","details":[{"@type":"Help"},{"@type":"RetryInfo","retryDelay":"300s"}]}}]`)
	})
	s.fails("(Slow down.)\n(The server asks for a wait of 5m0s", "agent", "p")
}

func TestModelServerThatDropsMessagesStopsTheRun(t *testing.T) {
	s, m := newModelSite(t, "")
	s.put("big.txt", strings.Repeat("some words\n", 500))
	full := func(name, args string) http.HandlerFunc {
		return modelStatus(http.StatusOK, `{"choices":[{"finish_reason":"tool_calls","message":{`+callFields(name, args)+`}}],"usage":{"prompt_tokens":4096}}`)
	}
	m.will(full("read", `{"filePath":"big.txt"}`), full("write", `{"filePath":"big.txt","content":"lost"}`))
	s.fails("OLLAMA_CONTEXT_LENGTH", "agent", "p")
	if s.get("big.txt") == "lost" {
		t.Error("the call of a model without its task was made")
	}
}

func TestAgentKeepsToItsFolderButHasTheRepositorysInstructions(t *testing.T) {
	s, m := newModelSite(t, "")
	s.put(".git/HEAD", "")
	s.put("AGENTS.md", "Use tabs.")
	s.put("private.txt", "not for the model")
	s.put("api/api.go", "")
	s.dir = s.path("api")
	m.will(modelCalls("read", `{"filePath":"../private.txt"}`), modelSays("ok"))
	s.adze(0, "agent", "p")
	s.holds(m.request(1).raw, "Use tabs.", "outside")
	if strings.Contains(m.request(1).raw, "not for the model") {
		t.Error("a file outside went to the model")
	}
	m.will(modelCalls("read", `{"filePath":"private.txt"}`), modelSays("ok"))
	s.adze(0, "agent", "p", "--root", "..")
	s.holds(m.request(1).raw, "not for the model")
}
