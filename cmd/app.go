package cmd

import (
	"bufio"
	"encoding/json"
	"io"
	"os"

	"golang.org/x/term"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/ops"
	"adze/render/plain"
)

// An app is what all commands share: the streams and the common flags.
type app struct {
	stdin, stdout, stderr *os.File

	out   *bufio.Writer // stdout; it keeps the first error, and is flushed at the end
	flags config.Flags
	json  bool
	style config.Style // set by open

	program    string   // "adze", or "rg" when called through a link of that name
	undeclared []func() // see declareLater
	helpErr    error    // cobra's help function cannot return one
}

func newApp() *app {
	stdout := quietStdout()
	return &app{stdin: os.Stdin, stdout: stdout, stderr: os.Stderr, out: bufio.NewWriter(stdout), style: config.Plain, program: "adze"}
}

// open loads the settings, and returns the operations under them.
func (a *app) open() (*ops.Ops, error) {
	cfg, err := config.Load(a.flags)
	if err != nil {
		return nil, err
	}
	a.style = cfg.Style
	return ops.New(cfg)
}

// byStyle picks the value that goes with the style in force.
func byStyle[T any](a *app, plain, opencode, gemini T) T {
	switch a.style {
	case config.OpenCode:
		return opencode
	case config.Gemini:
		return gemini
	default:
		return plain
	}
}

// show prints a result as JSON, or in the words of the style in force.
func show[R any](a *app, result R, plain, opencode, gemini func(io.Writer, R)) error {
	if a.json {
		return writeJSON(a.out, result)
	}
	byStyle(a, plain, opencode, gemini)(a.out, result)
	return nil
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// printer returns the plain style's printer for stdout.
func (a *app) printer() plain.Printer {
	terminal := isTerminal(a.stdout)
	return plain.Printer{Terminal: terminal, Color: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// readStdin reads what an absent argument left to stdin, up to limit bytes. It
// refuses a terminal; hint says how else the argument can be given.
func (a *app) readStdin(limit int64, hint string) ([]byte, error) {
	if isTerminal(a.stdin) {
		return nil, fault.New(fault.Invalid, "stdin is a terminal; %s", hint)
	}
	return workspace.ReadAll("stdin", a.stdin, limit)
}
