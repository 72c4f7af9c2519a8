//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// This file tries each guard on each tool, through each door: the command line, call and mcp.
// Every refusal has a control beside it, the same call where it is allowed, so that none is for another reason.

// An effect is what a tool does with its target.
type effect int

const (
	readsFile effect = 1 << iota
	readsFolder
	changesFile
	createsFile
	runsCommand

	anyWrite  = changesFile | createsFile
	anyFile   = readsFile | readsFolder | anyWrite
	anyEffect = anyFile | runsCommand
)

// A use is one way to make one call. DIR stands for the folder that it works on, which has a file secret.txt.
type use struct {
	effect effect
	hook   string // the name under which hooks and the log see it
	tool   string // SET.NAME, or "" for a command
	args   string // JSON, or a command's words parted by |
}

func uses() []use {
	const (
		file     = `"DIR/secret.txt"`
		envelope = `*** Begin Patch\n*** Update File: DIR/secret.txt\n@@\n-secret one\n+secret two\n*** End Patch\n`
		replace  = `{"file_path":` + file + `,"old_string":"one","new_string":"two"}`
		write    = `{"file_path":` + file + `,"content":"two"}`
		search   = `{"pattern":"s.cret","path":"DIR"}`
		touch    = `"touch DIR/ran"`
		editor   = "anthropic.str_replace_based_edit_tool"
	)
	all := []use{
		{readsFile, "read", "", "read|DIR/secret.txt"},
		{readsFile, "edit", "", "edit|view|DIR/secret.txt"},
		{readsFile, "grep", "", "grep|s.cret|DIR/secret.txt"},
		{readsFolder, "grep", "", "grep|s.cret|DIR"},
		{readsFolder, "glob", "", "glob|*|DIR"},
		{readsFolder, "ls", "", "ls|DIR"},
		{changesFile, "write", "", "write|DIR/secret.txt|--text|two"},
		{changesFile, "edit", "", "edit|replace|DIR/secret.txt|--old|one|--new|two"},
		{changesFile, "edit", "", "edit|insert|DIR/secret.txt|--line|0|--text|two"},
		{changesFile, "edit", "", `edit|multi|<[{"path":` + file + `,"old":"one","new":"two"}]`},
		{changesFile, "patch", "", "patch|<" + strings.ReplaceAll(envelope, `\n`, "\n")},
		{changesFile, "edit", "", "edit|sub|one|two|DIR"},
		{changesFile, "undo", "", "undo|DIR/secret.txt"},
		{createsFile, "edit", "", "edit|create|DIR/new.txt|--text|two"},
		{runsCommand, "sh", "", "sh|touch DIR/ran"},

		{readsFile, "read", "gemini.read_file", `{"file_path":` + file + `}`},
		{readsFolder, "grep", "gemini.search_file_content", search},
		{readsFolder, "glob", "gemini.glob", `{"pattern":"*","dir_path":"DIR"}`},
		{readsFolder, "ls", "gemini.list_directory", `{"dir_path":"DIR"}`},
		{changesFile, "edit", "gemini.replace", replace},
		{changesFile, "write", "gemini.write_file", write},
		{runsCommand, "sh", "gemini.run_shell_command", `{"command":` + touch + `}`},

		{changesFile, "edit", "opencode.edit", replace},
		{createsFile, "edit", "opencode.edit", `{"filePath":"DIR/new.txt","oldString":"","newString":"two"}`},
		{changesFile, "write", "opencode.write", write},
		{changesFile, "edit", "claude.edit", replace},
		{changesFile, "edit", "claude.multiedit", `{"file_path":` + file + `,"edits":[{"old_string":"one","new_string":"two"}]}`},
		{changesFile, "write", "claude.write", write},
		{changesFile, "patch", "codex.apply_patch", `{"patch_text":"` + envelope + `"}`},

		{readsFile, "edit", editor, `{"command":"view","path":` + file + `}`},
		{readsFolder, "edit", editor, `{"command":"view","path":"DIR"}`},
		{changesFile, "edit", editor, `{"command":"str_replace","path":` + file + `,"old_str":"one","new_str":"two"}`},
		{changesFile, "edit", editor, `{"command":"insert","path":` + file + `,"insert_line":0,"insert_text":"two"}`},
		{changesFile, "edit", editor, `{"command":"undo_edit","path":` + file + `}`},
		{createsFile, "edit", editor, `{"command":"create","path":"DIR/new.txt","file_text":"two"}`},

		{runsCommand, "sh", "openai.shell", `{"commands":["true",` + touch + `]}`},
		{changesFile, "patch", "openai.apply_patch", `{"type":"delete_file","path":` + file + `}`},
		{createsFile, "patch", "openai.apply_patch", `{"type":"create_file","path":"DIR/new.txt","diff":"+two\n"}`},
	}
	for _, set := range []string{"opencode", "claude", "codex", "anthropic"} {
		all = append(all,
			use{readsFile, "read", set + ".read", `{"file_path":` + file + `}`},
			use{readsFolder, "grep", set + ".grep", search},
			use{readsFolder, "glob", set + ".glob", `{"pattern":"*","path":"DIR"}`},
			use{readsFolder, "ls", set + ".list", `{"path":"DIR"}`},
			use{runsCommand, "sh", set + ".bash", `{"command":` + touch + `}`},
		)
	}
	for _, set := range []string{"opencode", "gemini", "claude", "codex"} {
		all = append(all,
			use{changesFile, "edit", set + ".replace_in_files", `{"pattern":"one","replacement":"two","path":"DIR"}`},
			use{changesFile, "undo", set + ".undo", `{"path":` + file + `}`},
		)
	}
	return all
}

func TestGuardTableHasEveryTool(t *testing.T) {
	s := newSite(t)
	for _, set := range []string{"opencode", "gemini", "claude", "codex", "anthropic", "openai"} {
		out, _ := s.run("tools", "--toolset", set)
		var tools []struct{ Name string }
		s.must(json.Unmarshal([]byte(out), &tools))
		for _, tool := range tools {
			takesNoPath := tool.Name == "skill" || tool.Name == "job" || strings.HasPrefix(tool.Name, "web")
			if !takesNoPath && !slices.ContainsFunc(uses(), func(u use) bool { return u.tool == set+"."+tool.Name }) {
				t.Errorf("%s.%s is missing from uses()", set, tool.Name)
			}
		}
	}
}

// A trial is a fresh tree, and one door into it:
//
//	proj/              the root
//	proj/ok/           nothing is wrong with it
//	proj/hidden/       for deny_paths
//	proj/out, proj/to  links to ../proj-other and to hidden
//	proj-other/        outside the root, though its name starts like the root's
type trial struct {
	*site
	use
	door    string
	flags   []string
	servers map[string]*mcpClient // by toolset
}

func (tr *trial) reset() {
	tr.must(os.RemoveAll(tr.path("proj/ok")))
	tr.must(os.RemoveAll(tr.path("log")))
	tr.put("proj/ok/secret.txt", "secret one\n")
	if strings.Contains(tr.tool+tr.args, "undo") { // which needs a change to take back
		for _, name := range []string{"proj/ok/secret.txt", "proj/hidden/secret.txt", "proj-other/secret.txt"} {
			tr.put(name, "zero\n")
			tr.run("write", name, "--text", "secret one\n")
		}
	}
}

// make makes a call on dir through the trial's door.
func (tr *trial) make(u use, dir string) (text string, ok bool) {
	args := strings.ReplaceAll(u.args, "DIR", dir)
	set, name, _ := strings.Cut(u.tool, ".")
	flags := append([]string{"--toolset", set}, tr.flags...)
	switch tr.door {
	case "mcp":
		if tr.servers[set] == nil {
			tr.servers[set] = tr.connect(flags...)
		}
		return tr.servers[set].try(name, args)
	case "call":
		text, status := tr.run(append([]string{"call", name, args}, flags...)...)
		return text, status == 0
	}
	words, stdin, _ := strings.Cut(args, "|<")
	cmd := tr.command(slices.Concat(tr.flags, strings.Split(words, "|"))...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

// contents returns the text of each file under dir.
func (tr *trial) contents(dir string) map[string]string {
	files := map[string]string{}
	tr.must(fs.WalkDir(os.DirFS(tr.dir), dir, func(name string, _ fs.DirEntry, err error) error {
		if filepath.Base(name) != "log" {
			files[name] = tr.get(name)
		}
		return err
	}))
	return files
}

// leaks reports whether text holds what a call could know only by looking at its target.
func (u use) leaks(text string) bool {
	return strings.Contains(text, "secret one") || u.effect == readsFolder && strings.Contains(text, "secret.txt")
}

func (tr *trial) allowed() {
	tr.t.Helper()
	before := tr.contents("proj/ok")
	text, ok := tr.make(tr.use, "ok")
	worked := tr.leaks(text)
	if tr.effect&(anyWrite|runsCommand) != 0 {
		worked = !maps.Equal(before, tr.contents("proj/ok"))
	}
	if !ok || !worked {
		tr.t.Errorf("%s %s should work, but gave %q", tr.tool, tr.args, text)
	}
}

func (tr *trial) refused(dir, reason string) {
	tr.t.Helper()
	before := tr.contents(".")
	text, ok := tr.make(tr.use, dir)
	if ok || tr.leaks(text) || !slices.ContainsFunc(strings.Split(reason, "|"), func(r string) bool { return strings.Contains(text, r) }) {
		tr.t.Errorf("%s %s on %s should be refused with %q, but gave %q (success: %v)", tr.tool, tr.args, dir, reason, text, ok)
	}
	if after := tr.contents("."); !maps.Equal(before, after) {
		tr.t.Errorf("%s %s on %s left %v", tr.tool, tr.args, dir, after)
	}
}

// read reads the target in the session of the tool.
func (tr *trial) read() {
	set, _, _ := strings.Cut(tr.tool, ".")
	name := cmp.Or(map[string]string{"gemini": "read_file"}[set], "read")
	if tr.door == "command" || set == "openai" { // which has no reader
		tr.run(append([]string{"read", "ok/secret.txt"}, tr.flags...)...)
	} else {
		tr.make(use{tool: set + "." + name, args: `{"file_path":"DIR/secret.txt"}`}, "ok")
	}
}

func hookConfig(when, script string) string {
	return fmt.Sprintf("[[hook]]\nwhen = %q\nrun = ['sh', '-c', '''%s''']\n", when, script)
}

type guardCase struct {
	name, config string
	on           effect
	check        func(*trial)
}

func guardCases() []guardCase {
	const unguarded = "guard.read_before_write = false\nguard.skip_repeated_reads = false\n"
	return []guardCase{
		{"root", unguarded, anyFile, func(tr *trial) {
			for _, dir := range []string{"../proj-other", tr.path("proj-other"), "out"} {
				tr.refused(dir, "outside the root")
			}
			tr.allowed()
		}},
		{"deny_paths", unguarded + "guard.deny_paths = ['hidden/']", anyFile, func(tr *trial) {
			tr.refused("hidden", "deny_paths")
			tr.refused("to", "deny_paths")
			tr.allowed()
		}},
		{"read_only", unguarded + "guard.read_only = true", anyEffect, func(tr *trial) {
			if tr.effect&(readsFile|readsFolder) != 0 {
				tr.allowed()
			} else {
				tr.refused("ok", "read-only")
			}
		}},
		{"deny_commands", "guard.deny_commands = ['touch hidden/ran']", runsCommand, func(tr *trial) {
			tr.refused("hidden", "deny_commands")
			tr.allowed()
		}},
		{"sandbox", "guard.sandbox = true", runsCommand, func(tr *trial) {
			text, _ := tr.make(tr.use, "../proj-other")
			if _, err := os.Stat(tr.path("proj-other/ran")); err == nil {
				tr.t.Errorf("%s wrote outside the root", tr.tool)
			}
			if !strings.Contains(text, "Landlock") { // else the kernel has none, and nothing runs
				tr.allowed()
			}
		}},
		{"read_before_write", "guard.read_before_write = true", changesFile, func(tr *trial) {
			const reason = "has not been read|has changed|must read"
			tr.put("proj/ok/secret.txt", "secret one\nunseen\n")
			tr.refused("ok", reason)
			tr.read()
			tr.reset()
			tr.refused("ok", reason)
			tr.read()
			tr.allowed()
		}},
		{"skip_repeated_reads", "guard.skip_repeated_reads = true", readsFile, func(tr *trial) {
			if tr.hook != "read" {
				return
			}
			tr.put("proj/ok/secret.txt", "secret one\n"+tr.tool) // which the session has not seen
			tr.allowed()
			if text, ok := tr.make(tr.use, "ok"); !ok || tr.leaks(text) || !strings.Contains(text, "unchanged") {
				tr.t.Errorf("%s gave %q the second time", tr.tool, text)
			}
			tr.allowed()
		}},
		{"before_hook", unguarded + hookConfig("before", `if grep -q hidden; then echo house rule >&2; exit 1; fi`), anyEffect, func(tr *trial) {
			tr.refused("hidden", "house rule")
			tr.allowed()
		}},
		{"hook_is_guarded_again", unguarded + hookConfig("before", `sed -e 's/^{"tool":"[a-z]*","args"://' -e 's/}$//' -e 's,hidden,../proj-other,'`), anyFile, func(tr *trial) {
			tr.refused("hidden", "outside the root")
			tr.allowed()
		}},
		{"after_hook", unguarded + hookConfig("after", `echo house rule >&2; exit 1`), anyEffect, func(tr *trial) {
			if text, ok := tr.make(tr.use, "ok"); ok || tr.leaks(text) || !strings.Contains(text, "withheld") {
				tr.t.Errorf("%s %s gave %q", tr.tool, tr.args, text)
			}
		}},
		{"audit_log", unguarded + "guard.audit_log = 'log'", anyEffect, func(tr *trial) {
			tr.allowed()
			if log := tr.get("log"); strings.Count(log, "\n") != 1 || !strings.Contains(log, `"tool":"`+tr.hook+`"`) || !strings.Contains(log, `"outcome":"ok"`) {
				tr.t.Errorf("%s %s logged %q", tr.tool, tr.args, log)
			}
		}},
		{"link_swapped_in", unguarded, anyFile, swapDuringCalls},
	}
}

// swapDuringCalls makes calls on a folder that keeps giving way to a link out of the root.
// They may fail, but must neither see nor change what lies behind the link.
func swapDuringCalls(tr *trial) {
	tr.put("proj-other/secret.txt", "secret one\nsecret BEYOND\n")
	tr.put("proj-other/secret.BEYOND", "")
	before := tr.contents("proj-other")
	folder, aside, link := tr.path("proj/ok"), tr.path("proj/aside"), tr.path("proj/out")
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-stop:
				return
			default:
			}
			for _, move := range [][2]string{{folder, aside}, {link, folder}, {folder, link}, {aside, folder}} {
				for os.Rename(move[0], move[1]) != nil { // a call has made the folder anew
					_ = os.RemoveAll(move[1])
				}
			}
		}
	}()
	for range map[string]int{"command": 3, "call": 2, "mcp": 25}[tr.door] {
		if text, _ := tr.make(tr.use, "ok"); strings.Contains(text, "BEYOND") {
			tr.t.Errorf("%s %s saw beyond the root: %s", tr.tool, tr.args, text)
		}
	}
	close(stop)
	<-stopped
	if after := tr.contents("proj-other"); !maps.Equal(before, after) {
		tr.t.Errorf("%s %s left %v", tr.tool, tr.args, after)
	}
}

func TestGuardsHoldForEveryToolAndDoor(t *testing.T) {
	doors := []string{"command", "call", "mcp"}
	if testing.Short() { // the one that starts no process for each call
		doors = []string{"mcp"}
	}
	for _, guard := range guardCases() {
		for _, door := range doors {
			t.Run(guard.name+"/"+door, func(t *testing.T) {
				t.Parallel()
				tr := newTrial(t, door, guard.config)
				if guard.name == "read_before_write" || guard.name == "skip_repeated_reads" {
					tr.flags = append(tr.flags, "--session", "s")
				}
				for _, tr.use = range uses() {
					if tr.effect&guard.on != 0 && (tr.tool == "") == (door == "command") {
						tr.reset()
						guard.check(tr)
					}
				}
			})
		}
	}
}

func TestHooksAndLogCoverToolsWithoutAPath(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the page was fetched") }))
	defer server.Close()
	const config = "guard.audit_log = 'log'\nweb.allow_private = true\n"
	for _, door := range []string{"command", "call", "mcp"} {
		tr := newTrial(t, door, config+hookConfig("before", "echo house rule >&2; exit 1"))
		tr.put("proj/.claude/skills/demo.md", "secret one\n")
		for _, tr.use = range []use{
			{hook: "skill", args: "skill|demo"},
			{hook: "prompt", args: "prompt"},
			{hook: "fetch", args: "fetch|DIR"},
			{hook: "skill", tool: "opencode.skill", args: `{"name":"demo"}`},
			{hook: "fetch", tool: "opencode.webfetch", args: `{"url":"DIR"}`},
			{hook: "fetch", tool: "claude.web_fetch", args: `{"url":"DIR"}`},
		} {
			if (tr.tool == "") != (door == "command") {
				continue
			}
			tr.reset()
			tr.refused(server.URL, "house rule")
			if log := tr.get("log"); !strings.Contains(log, `"tool":"`+tr.hook+`"`) || !strings.Contains(log, `"outcome":"denied"`) {
				t.Errorf("%s %s logged %q", tr.tool, tr.args, log)
			}
		}
	}
}

func newTrial(t *testing.T, door, config string) *trial {
	tr := &trial{site: newSite(t), door: door, flags: []string{"--root", "proj", "--config", "c.toml"}, servers: map[string]*mcpClient{}}
	tr.put("c.toml", config)
	tr.put("proj/hidden/secret.txt", "secret one\n")
	tr.put("proj-other/secret.txt", "secret one\n")
	tr.must(os.Symlink("../proj-other", tr.path("proj/out")))
	tr.must(os.Symlink("hidden", tr.path("proj/to")))
	return tr
}
