package tool

import (
	"cmp"
	"io"
	"slices"
	"sync/atomic"

	"adze/internal/base/config"
	"adze/internal/base/workspace"
)

// An Env is all that a call runs under. It does not change once it is made, so it is safe for
// concurrent use; the methods named With return a changed copy.
type Env struct {
	Config    *config.Config
	Workspace *workspace.Workspace
	Style     Style
	Names     Names
	Rights    Rights

	FileCount *atomic.Int64 // for a display of progress; may be nil

	// Withheld is set for a call whose result an after hook must see before any of it is printed.
	Withheld bool

	own           *ownSession
	notify        func(string)
	sessionGuards bool // they are on where the config is silent
}

// Rights are what a caller has, and so can hand on to a sub-agent.
type Rights struct {
	Choice   Choice
	Held     []Info    // nil is any tool, as a person has
	Depth    int       // of agents within agents; 0 outside any
	Progress io.Writer // where the agents above print their steps
}

// Allow reports whether the caller may hand on a tool. Any way to change files stands for all of them, as does any way to run commands.
func (r *Rights) Allow(t Info) bool {
	return r.Held == nil || slices.ContainsFunc(r.Held, func(held Info) bool {
		return held == t || held.Effect == t.Effect && t.Effect.Changes()
	})
}

// A Choice selects the tools that a model is offered.
type Choice struct {
	Toolset string   // "" is the default set
	Tools   []string // if any, just these: each NAME or SET.NAME
}

// NewEnv opens the workspace that cfg describes.
func NewEnv(cfg *config.Config, style Style) (*Env, error) {
	ws, err := workspace.New(cfg.Roots, cfg.Guard.DenyPaths)
	if err != nil {
		return nil, err
	}
	if err := ws.SetHost(cfg.Host); err != nil {
		return nil, err
	}
	return &Env{Config: cfg, Workspace: ws, Style: style, Names: CommandLine{}}, nil
}

// WithStyle returns env in another style.
func (env *Env) WithStyle(style Style) *Env {
	other := *env
	other.Style = style
	return &other
}

// WithWorkspace returns env in another workspace.
func (env *Env) WithWorkspace(ws *workspace.Workspace) *Env {
	other := *env
	other.Workspace = ws
	return &other
}

// WithRoot returns env confined to dir.
func (env *Env) WithRoot(dir string) (*Env, error) {
	cfg, other := *env.Config, *env
	cfg.Roots = append(slices.Clip(cfg.Roots), dir)
	rooted, err := NewEnv(&cfg, env.Style)
	if err != nil {
		return nil, err
	}
	other.Config, other.Workspace = rooted.Config, rooted.Workspace
	return &other, nil
}

// WithShare returns env for one of n calls whose results go out together, and so share the caps.
func (env *Env) WithShare(n int) *Env {
	if n == 1 {
		return env
	}
	const leastLines, leastBytes = 10, 1000
	cfg, other, whole := *env.Config, *env, env.Limits()
	cfg.Limits.Lines, cfg.Limits.Bytes = max(whole.Lines/n, leastLines), max(whole.Bytes/n, leastBytes)
	other.Config = &cfg
	return &other
}

// WithFileCount returns env with a count to which its walks add the files that they meet.
func (env *Env) WithFileCount(count *atomic.Int64) *Env {
	other := *env
	other.FileCount = count
	return &other
}

// WithCaller returns env for a caller that knows tools and options by these names, and has these rights.
func (env *Env) WithCaller(names Names, rights Rights) *Env {
	other := *env
	other.Names, other.Rights = names, rights
	return &other
}

// The caps of the agent styles, where the config file sets none. Every known host passes on a result of this size whole.
const (
	defaultResults = 100
	defaultLines   = 1900
	defaultBytes   = 30_000

	// MaxLineChars is where an agent style cuts a line.
	MaxLineChars = 2000
)

// Limits returns the caps of the agent styles.
func (env *Env) Limits() config.Limits {
	l := env.Config.Limits
	return config.Limits{
		Results: cmp.Or(l.Results, defaultResults),
		Lines:   cmp.Or(l.Lines, defaultLines),
		Bytes:   cmp.Or(l.Bytes, defaultBytes),
	}
}

// Agent reports whether the style is an agent's.
func (env *Env) Agent() bool { return env.Style.Agent }

// Capped reports whether results are cut to the budget.
func (env *Env) Capped() bool { return env.Style.Agent && !env.Style.Whole }
