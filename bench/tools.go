package main

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

func toolsSuite(b *bench, args []string) error {
	if len(args) != 1 {
		return errors.New("name the folder of corpora; bench/corpora makes one")
	}
	if err := b.guardCosts(filepath.Join(args[0], "linux")); err != nil {
		return err
	}
	return b.longSession()
}

// guardCosts races a search of a tree against itself without the guard.
func (b *bench) guardCosts(tree string) error {
	config := filepath.Join(b.scratch, "deny.toml")
	if err := os.WriteFile(config, []byte(`guard.deny_paths = [".env*", "secrets/", "*.pem"]`), 0o600); err != nil {
		return err
	}
	for _, guard := range []struct{ name, flag string }{{"--root", "--root=."}, {"three deny_paths", "--config=" + config}} {
		r, err := b.race(b.grep(tree, guard.flag, "-n", "PM_RESUME"), b.grep(tree, "-n", "PM_RESUME"))
		if err != nil {
			return err
		}
		fmt.Printf("grep under %s: %.2f of the time without\n", guard.name, r.ratio)
	}
	return nil
}

// A server is a running 'adze mcp'.
type server struct {
	in  io.Writer
	out *bufio.Reader
	id  int
}

func (s *server) ask(method, params string) ([]byte, error) {
	s.id++
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", s.id, method, params)
	return s.out.ReadBytes('\n')
}

// A toolCall is a call, and a part of the answer that shows it to have done its work.
type toolCall struct{ name, args, want string }

func sessionRound(round int) []toolCall {
	return []toolCall{
		{"read", `{"file_path":"0/1"}`, "2000"},
		{"grep", fmt.Sprintf(`{"pattern":"compute|absent%d"}`, round), "Full output saved"},
		{"glob", `{"pattern":"**/1*"}`, "0/1"},
		{"list", `{}`, "0/"},
		{"write", fmt.Sprintf(`{"file_path":"note","content":"old %d"}`, round), "Successfully"},
		{"edit", `{"file_path":"note","old_string":"old","new_string":"new"}`, "Successfully"},
		{"bash", `{"command":"cat note"}`, "new"},
		{"read", `{"file_path":"note"}`, "new"},
		{"read", `{"file_path":"missing"}`, "no such file"},
		{"edit", `{"file_path":"note"}`, "is required"},
	}
}

// longSession prints a server's memory and open files over 10,000 calls of all kinds.
func (b *bench) longSession() error {
	dir := filepath.Join(b.scratch, "tree")
	if err := fill(dir, 20, 20<<10, func() string { return "int value = compute(2000);\n" }); err != nil {
		return err
	}
	c := exec.Command(b.adze, "mcp", "--toolset", "claude", "--root", dir)
	in, inErr := c.StdinPipe()
	out, outErr := c.StdoutPipe()
	if err := cmp.Or(inErr, outErr, c.Start()); err != nil {
		return err
	}
	err := (&server{in: in, out: bufio.NewReader(out)}).work(c.Process.Pid)
	return cmp.Or(err, in.Close(), c.Wait())
}

func (s *server) work(pid int) error {
	if _, err := s.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`); err != nil {
		return err
	}
	const stretch = 2000
	for round, calls, start := 0, 0, time.Now(); calls < 5*stretch; round++ {
		for _, call := range sessionRound(round) {
			answer, err := s.ask("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, call.name, call.args))
			if err != nil || !bytes.Contains(answer, []byte(call.want)) && !bytes.Contains(answer, []byte("already in your context")) {
				return fmt.Errorf("%s %s: %w", call.name, call.args, cmp.Or(err, errors.New(string(answer))))
			}
			calls++
			if calls%stretch == 0 {
				fmt.Printf("after %5d MCP calls: %s, %.2f ms a call\n", calls, holdings(pid), milliseconds(time.Since(start))/stretch)
				start = time.Now()
			}
		}
	}
	return nil
}

func holdings(pid int) string {
	proc := fmt.Sprintf("/proc/%d/", pid)
	files, filesErr := os.ReadDir(proc + "fd")
	sizes, err := os.ReadFile(proc + "statm")
	if cmp.Or(filesErr, err) != nil {
		return "no /proc to measure by"
	}
	pages, _ := strconv.ParseInt(strings.Fields(string(sizes))[1], 10, 64)
	return fmt.Sprintf("%.1f MB resident, %d open files", megabytes(pages*int64(os.Getpagesize())), len(files))
}
