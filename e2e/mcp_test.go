//go:build unix

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"adze/internal/base/testenv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestMCPDoesAWholeJob(t *testing.T) {
	s := newSite(t)
	const script = "add() {\n\techo $(($1 - $2))\n}\n"
	s.put("lib/math.sh", script)
	s.put("README", "Sums.\n")
	c := s.connect("--toolset", "anthropic", "--root", ".")

	c.expect("glob", `{"pattern":"**/*.sh"}`, "lib/math.sh\n")
	c.expect("grep", `{"pattern":"^add\\("}`, "lib/math.sh:\n  Line 1: add() {\n")
	c.expect("read", `{"filePath":"lib/math.sh"}`, "00002| \techo $(($1 - $2))\n")
	c.expect("bash", `{"command":"cd lib; . ./math.sh; add 5 3"}`, "2\n")
	c.expect("str_replace_based_edit_tool", `{"command":"str_replace","path":"lib/math.sh","old_str":"$1 - $2","new_str":"$1 + $2"}`, "has been edited")
	c.expect("bash", `{"command":"add 5 3; . ./math.sh; add 5 3"}`, "2\n8\n")
	c.expect("str_replace_based_edit_tool", `{"command":"undo_edit","path":"lib/math.sh"}`, "undone successfully")
	if got := s.get("lib/math.sh"); got != script {
		t.Errorf("after the undo the file holds %q", got)
	}
	s.must(c.Close())
}

func TestMCPAnnotatesTools(t *testing.T) {
	s := newSite(t)
	list, err := s.connect("--tools", "read,grep,write,bash").ListTools(t.Context(), nil)
	s.must(err)
	var got []string
	for _, tool := range list.Tools {
		a := tool.Annotations
		got = append(got, fmt.Sprint(tool.Name, " ", a.ReadOnlyHint, *a.DestructiveHint, *a.OpenWorldHint))
	}
	if want := "[bash false true true grep true false false read true false false write false true false]"; fmt.Sprint(got) != want {
		t.Errorf("read-only, destructive and open-world are %v, want %s", got, want)
	}
}

func TestMCPKeepsAHostWaiting(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	progress := func(context.Context, *mcp.ProgressNotificationClientRequest) { s.put("heard", "") }
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{ProgressNotificationHandler: progress})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: s.command("mcp")}, nil)
	s.must(err)
	defer session.Close()
	s.holds(session.InitializeResult().Instructions, "adze")
	list, err := session.ListTools(t.Context(), nil)
	s.must(err)
	if list.Tools[0].Meta["anthropic/alwaysLoad"] != true {
		t.Errorf("the first tool has the metadata %v", list.Tools[0].Meta)
	}
	call := &mcp.CallToolParams{Meta: mcp.Meta{"progressToken": 7}, Name: "bash", Arguments: json.RawMessage(`{"command":"until [ -e heard ]; do sleep 0.1; done","timeout":60000}`)}
	_, err = session.CallTool(t.Context(), call)
	s.must(err)
	if !s.exists("heard") {
		t.Error("no progress came while the call ran")
	}
}

func TestMCPTakesAToolsOtherNames(t *testing.T) {
	s := newSite(t)
	s.put("a", "Oak\n")
	c := s.connect("--toolset", "gemini")
	c.expect("grep_search", `{"pattern":"oak"}`, "Found 1 matches")
	c.expect("SEARCH_FILE_CONTENT", `{"pattern":"oak"}`, "No matches")
}

func TestMCPSendsImagesAndPDFsAsBlocks(t *testing.T) {
	s := newSite(t)
	const pdf = "%PDF-1.4\n1 0 obj \x00 /Root\n%%EOF\n<!-- from a web server -->"
	s.put("a.gif", onePixelGIF)
	s.put("a b.pdf", pdf)
	c := s.connect()
	block := func(args string) mcp.Content {
		result, err := c.send(t.Context(), "read", args)
		s.must(err)
		return result.Content[0]
	}
	if image, ok := block(`{"filePath":"a.gif"}`).(*mcp.ImageContent); !ok || image.MIMEType != "image/gif" || string(image.Data) != onePixelGIF {
		t.Errorf("the image came as %+v", image)
	}
	file, ok := block(`{"filePath":"a b.pdf"}`).(*mcp.EmbeddedResource)
	if !ok || file.Resource.MIMEType != "application/pdf" || string(file.Resource.Blob) != pdf || !strings.HasSuffix(file.Resource.URI, "/a%20b.pdf") {
		t.Errorf("the PDF came as %+v", file)
	}
}

// startSleeper starts a call whose command notes its process in the file "sleeper", and then waits.
func (c *mcpClient) startSleeper(ctx context.Context) {
	go func() { _, _ = c.send(ctx, "bash", `{"command":"sh -c 'echo $$ >sleeper; exec sleep 100'"}`) }()
	c.site.await("the command runs", func() bool { return c.site.get("sleeper") != "" })
}

func TestMCPCancellingKillsTheCommandAndKeepsTheSession(t *testing.T) {
	s := newSite(t)
	c := s.connect()
	c.expect("bash", `{"command":"export kept=yes"}`, "(no output)")
	ctx, cancel := context.WithCancel(t.Context())
	c.startSleeper(ctx)
	cancel()
	s.awaitGone(s.pids("sleeper")...)
	c.expect("bash", `{"command":"echo $kept"}`, "yes\n")
}

func TestMCPRunsCallsInParallel(t *testing.T) {
	s := newSite(t)
	const lines = 16
	var before, after strings.Builder
	for i := range lines {
		fmt.Fprintf(&before, "old %d.\n", i)
		fmt.Fprintf(&after, "new %d.\n", i)
	}
	s.put("a.txt", before.String())
	c := s.connect("--toolset", "claude")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	c.startSleeper(ctx)
	c.expect("read", `{"file_path":"a.txt"}`, "old 0.")

	var group sync.WaitGroup
	for i := range lines {
		group.Go(func() {
			if text, ok := c.try("edit", fmt.Sprintf(`{"file_path":"a.txt","old_string":"old %d.","new_string":"new %[1]d."}`, i)); !ok {
				t.Errorf("edit %d: %s", i, text)
			}
			if text, _ := c.try("grep", fmt.Sprintf(`{"pattern":"new %d\\.","path":"a.txt"}`, i)); !strings.HasPrefix(text, "Found 1 matches") {
				t.Errorf("grep %d: %s", i, text)
			}
		})
	}
	group.Wait()
	if got := s.get("a.txt"); got != after.String() {
		t.Errorf("not every edit landed:\n%s", got)
	}
}

func TestMCPServersHaveTheirOwnRecordOfReads(t *testing.T) {
	s := newSite(t)
	s.put("a.txt", "one\n")
	const read, write = `{"file_path":"a.txt"}`, `{"file_path":"a.txt","content":"two"}`
	first, second := s.connect("--toolset", "claude"), s.connect("--toolset", "claude")
	first.expect("read", read, "one")
	first.expect("read", read, "already in your context")
	if text, ok := second.try("write", write); ok || !strings.Contains(text, "You must read file a.txt") {
		t.Errorf("a write without a read gave %q", text)
	}
	first.expect("write", write, "Successfully wrote")
}

func TestMCPLeavesNoShellBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{0, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			server := s.command("mcp")
			in, err := server.StdinPipe()
			s.must(err)
			s.must(server.Start())
			defer in.Close()
			fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
			fmt.Fprintln(in, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"bash","arguments":{"command":"sleep 100 & echo $$ $! >pids; sleep 100"}}}`)
			s.await("the command runs", func() bool { return s.get("pids") != "" })
			if signal == 0 { // the client just goes
				s.must(in.Close())
			} else {
				s.must(server.Process.Signal(signal))
			}
			if err := server.Wait(); err != nil && signal != syscall.SIGKILL {
				t.Errorf("the server ended with %v", err)
			}
			s.awaitGone(s.pids("pids")...)
		})
	}
}

func TestMCPKeepsNoFilesOpen(t *testing.T) {
	s := newSite(t)
	s.put("proj/d/a.txt", "one\n")
	s.put("c.toml", "guard.audit_log = 'log'")
	s.env = []string{"GOGC=off"} // the collector would close what was forgotten
	c := s.connect("--toolset", "claude", "--root", "proj", "--config", "c.toml")
	round := func() {
		c.expect("read", `{"file_path":"d/a.txt"}`, "")
		c.expect("grep", `{"pattern":"one"}`, "Found 1")
		c.expect("glob", `{"pattern":"**"}`, "a.txt")
		c.expect("list", `{}`, "a.txt")
		c.expect("edit", `{"file_path":"d/a.txt","old_string":"one","new_string":"one."}`, "edited")
		c.expect("bash", `{"command":"echo hi"}`, "hi")
		c.try("read", `{"file_path":"d"}`)
		c.try("edit", `{"file_path":"d/a.txt","old_string":"absent","new_string":"x"}`)
	}
	open := func() int {
		files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", c.server.Process.Pid))
		if err != nil {
			testenv.Lacks(t, "this system does not list a process's files")
		}
		return len(files)
	}
	round()
	first := open()
	for range 40 {
		round()
	}
	s.await(fmt.Sprintf("at most %d files are open", first), func() bool { return open() <= first })
}
