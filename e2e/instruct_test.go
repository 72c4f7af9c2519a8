package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func modelProposes(edits string) http.HandlerFunc {
	return modelCalls("propose_edits", `{"edits":[`+edits+`]}`)
}

func TestInstructGoesThroughTheEditor(t *testing.T) {
	s, m := newModelSite(t, "")
	const before = "\uFEFFone\r\ntwo ```\r\none"
	s.put("a.txt", before)
	proposal := modelProposes(`{"old":"one\ntwo","new":"one\n2\n$1"},{"old":"one","new":"1","all":true}`)
	m.will(proposal, proposal)
	stdout, _ := s.adze(0, "edit", "instruct", "a.txt", "Use digits", "--dry-run")
	s.holds(stdout, "+2\r\n")
	s.has("a.txt", before)
	s.holds(m.request(0).last(), "\\n````\\none\\ntwo ```\\none\\n````\\n", "Use digits")

	stdout, _ = s.adze(0, "call", "replace", `{"file_path":"a.txt","instruction":"Use digits"}`)
	s.holds(stdout, "Successfully modified file: a.txt (3 replacements).")
	s.has("a.txt", "\uFEFF1\r\n2\r\n$1 ```\r\n1")
	s.adze(0, "undo")
	s.has("a.txt", before)

	s.put("wide.txt", "\xff\xfea\x00")
	s.put("empty.txt", "")
	m.will(modelSays("```json\n{\"edits\":[{\"old\":\"a\",\"new\":\"é\"}]}\n```"), modelProposes(`{"old":"","new":"first\n"}`))
	s.adze(0, "edit", "instruct", "wide.txt", "Add an accent")
	s.adze(0, "edit", "instruct", "empty.txt", "Start it")
	s.has("wide.txt", "\xff\xfe\xe9\x00")
	s.has("empty.txt", "first\n")
}

func TestInstructSendsAMisfitBackOnce(t *testing.T) {
	s, m := newModelSite(t, "")
	const before = "a a b\n"
	good := modelProposes(`{"old":"b","new":"c"}`)
	for reason, bad := range map[string]http.HandlerFunc{
		"edit 2":            modelProposes(`{"old":"b","new":"x"},{"old":"absent","new":"y"}`),
		"edit 1":            modelProposes(`{"old":"a","new":"x"}`),
		"old text is empty": modelProposes(`{"old":"b","new":"x"},{"old":"","new":"x"}`),
		"not valid JSON":    modelProposes(`{"old":"b"}`),
		"of the form":       modelCalls("propose_edits", `{"edits":[{"old":"b","new":"`),
	} {
		s.put("a.txt", before)
		m.will(bad, bad, bad, good)
		s.fails(reason, "edit", "instruct", "a.txt", "Change it", "--style", "gemini")
		s.has("a.txt", before)
		s.adze(0, "edit", "instruct", "a.txt", "Change it")
		s.holds(m.request(3).last(), reason)
		s.has("a.txt", "a a c\n")
	}
	m.will(modelSays("It already does."), modelChoice("length", callFields("propose_edits", `{"edits":[{"old":"c","new":""}]}`)))
	s.fails("It already does.", "edit", "instruct", "a.txt", "Change it")
	s.fails("cut off", "edit", "instruct", "a.txt", "Change it")
	s.has("a.txt", "a a c\n")
}

func TestInstructKeepsAChangeMadeMeanwhile(t *testing.T) {
	s, m := newModelSite(t, "")
	s.put("a.txt", "one\ntwo\n")
	m.will(func(w http.ResponseWriter, r *http.Request) {
		if err := s.command("edit", "replace", "a.txt", "--old", "two", "--new", "2").Run(); err != nil {
			t.Error(err)
		}
		modelProposes(`{"old":"one","new":"1"}`)(w, r)
	})
	s.adze(0, "edit", "instruct", "a.txt", "Use a digit")
	s.has("a.txt", "1\n2\n")
}

func TestInstructSendsNothingThatItMayNotChange(t *testing.T) {
	s, m := newModelSite(t, "[guard]\ndeny_paths = ['.env']")
	s.put(".env", "secret")
	s.put("a.txt", "key = "+secretKey)
	s.put("a.bin", "\x00")
	s.put("big.txt", strings.Repeat("a", 1<<20+1))
	s.put("careful.toml", "[guard]\nread_before_write = true")
	s.fails(`"code":"denied"`, "edit", "instruct", ".env", "x", "--json", "--dry-run")
	s.fails("read-only", "edit", "instruct", "a.txt", "x", "--read-only")
	s.fails("has not been read", "edit", "instruct", "a.txt", "x", "--config", "careful.toml", "--session", "s")
	s.fails("binary", "edit", "instruct", "a.bin", "x")
	s.fails("limit of 1 MiB", "edit", "instruct", "big.txt", "x")
	s.fails(`"code":"not_found"`, "edit", "instruct", "b.txt", "x", "--json")
	s.fails("instruction is empty", "edit", "instruct", "a.txt")

	m.will(modelSays("No."))
	s.adze(2, "edit", "instruct", "a.txt", "x")
	s.holds(m.request(0).last(), "key = [key]")

	s.configure("")
	s.fails("set base_url", "edit", "instruct", "a.txt", "x")
	stdout, _ := s.adze(2, "call", "replace", `{"file_path":"a.txt","instruction":"x"}`)
	s.holds(stdout, "`old_string` and `new_string`", "set base_url")
}
