package cmd

import (
	"io/fs"
	"os"

	"adze/internal/tool"
	"adze/render/plain"
)

// canRedraw reports whether stderr is a terminal on which a line can be drawn again.
func (a *app) canRedraw() bool { return isTerminal(a.stderr) && os.Getenv("TERM") != "dumb" }

// showProgress starts a status line for work that may be slow, and returns env with its walks counted there. It is called before anything is printed.
// A program at the end of a pipe may be drawing on the same terminal, so there is then none.
func (a *app) showProgress(env *tool.Env, label string) *tool.Env {
	if a.style.Agent || !a.canRedraw() {
		return env
	}
	if info, err := a.stdout.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return env
	}
	a.status = plain.StartStatusLine(a.stderr, label)
	a.messages = a.status.Beside(a.stderr)
	if isTerminal(a.stdout) {
		a.unbuffered = a.status.Beside(a.stdout)
		a.out.Reset(a.unbuffered)
	}
	return env.WithFileCount(&a.status.Files)
}

func (a *app) endProgress() {
	if a.status != nil {
		a.status.Stop()
	}
}
