package cmd

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"golang.org/x/term"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/internal/tools"
	"adze/render"
	"adze/render/plain"
)

// An app is what all commands share: the streams and the common flags.
type app struct {
	stdin, stdout, stderr *os.File

	out                  *bufio.Writer     // stdout; it keeps the first error, and is flushed at the end
	unbuffered, messages io.Writer         // stdout and stderr, written so that a status line gives way
	status               *plain.StatusLine // nil unless showProgress has started one

	flags config.Flags
	json  bool
	style tool.Style // set by open
	env   *tool.Env  // likewise

	troubles atomic.Int64 // how many paths warnOfPath was told of

	landed bool // a change has been written, so trouble with the output is no failure

	program    string   // "adze", or "rg" when called through a link of that name
	undeclared []func() // see declareLater
	helpErr    error    // cobra's help function cannot return one
}

func newApp() *app {
	stdout := quietStdout()
	return &app{stdin: os.Stdin, stdout: stdout, stderr: os.Stderr, out: bufio.NewWriter(stdout), unbuffered: stdout, messages: os.Stderr, style: plain.Style, program: "adze"}
}

// open loads the settings, and returns what calls run under.
func (a *app) open() (*tool.Env, error) {
	cfg, err := config.Load(a.flags, settingNames())
	if err != nil {
		return nil, err
	}
	a.style = render.Named(cfg.Style)
	env, err := tool.NewEnv(cfg, a.style)
	if err != nil {
		return nil, err
	}
	a.env = env.WithNotices(func(notice string) { fmt.Fprintln(a.messages, "adze:", notice) })
	return a.env, nil
}

func settingNames() config.Names { return config.Names{Styles: render.Names(), Tools: tools.Names()} }

// styleFlag is the value of --style.
type styleFlag string

func (s *styleFlag) Set(name string) error {
	*s = styleFlag(name)
	return settingNames().CheckStyle(name)
}

func (s *styleFlag) String() string { return string(*s) }
func (*styleFlag) Type() string     { return "STYLE" }

// call is all that most commands do once they have a request: it calls the tool, and prints the result.
func call[Req any, Res tool.Result](ctx context.Context, a *app, def *tool.Def[Req, Res], req Req) (result Res, err error) {
	env, err := a.open()
	if err != nil {
		return result, err
	}
	if result, err = def.Call(ctx, a.showProgress(env, "Working"), req); err != nil {
		return result, err
	}
	return result, a.show(env, result)
}

// show prints a result as JSON, or in the style of env, and then on stderr what goes beside it.
func (a *app) show(env *tool.Env, result tool.Result) error {
	var text io.Writer = a.out
	if a.json {
		text = io.Discard
		if err := writeJSON(a.out, result); err != nil {
			return err
		}
	}
	return a.printAsides(env.Print(text, a.display(), result))
}

func (a *app) printAsides(lines []string) error {
	if len(lines) == 0 {
		return nil
	}
	if err := a.out.Flush(); err != nil { // the two streams may be one file
		return fault.Path("stdout", err)
	}
	for _, line := range lines {
		fmt.Fprintln(a.messages, line)
	}
	return nil
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// display returns the kind of output that stdout is.
func (a *app) display() tool.Display { return displayOf(a.stdout) }

func displayOf(f *os.File) tool.Display {
	terminal := isTerminal(f)
	return tool.Display{Terminal: terminal, Color: terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// readStdin reads what an absent argument left to stdin, up to limit bytes. It
// refuses a terminal; hint says how else the argument can be given.
func (a *app) readStdin(limit int64, hint string) ([]byte, error) {
	if isTerminal(a.stdin) {
		return nil, fault.New(fault.Invalid, "stdin is a terminal; %s", hint)
	}
	return workspace.ReadAll("stdin", a.stdin, limit)
}
