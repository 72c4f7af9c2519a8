// Package config reads adze's settings. Sources are laid over one another, and
// guards only add up: no later source loosens what an earlier one set.
package config

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Config is the sum of all sources.
type Config struct {
	Style     string    `toml:"style"`
	SkillDirs []string  `toml:"skill_dirs"`
	Index     IndexMode `toml:"index"`
	Limits    Limits    `toml:"limits"`
	Guard     Guard     `toml:"guard"`
	Hooks     []Hook    `toml:"hook"`
	Model     Model     `toml:"model"`
	Web       Web       `toml:"web"`
	Agents    []Agent   `toml:"agent"`

	Roots     []string `toml:"-"` // every root that a source set; the narrowest holds
	AuditLogs []string `toml:"-"` // every log that a source set; all are written
	Session   string   `toml:"-"`
	Host      Host     `toml:"-"`

	keyVariables []string // that any source named
}

// Host is what the settings of the agent that adze serves forbid.
type Host struct {
	Name string

	// Guard holds these too. They are kept apart so that a refusal can name its cause.
	DenyPaths, DenyCommands []string

	ReadOnlyPaths []string // as DenyPaths has them, but only changes are refused
}

// An IndexMode says what a search may start by itself.
type IndexMode string

// The modes. The empty one is IndexAuto.
const (
	IndexAuto   IndexMode = "auto"   // in an agent style, a build
	IndexWatch  IndexMode = "watch"  // in any style, a watcher
	IndexOff    IndexMode = "off"    // nothing
	IndexManual IndexMode = "manual" // another name for IndexOff
)

// Limits cap what the agent styles show. Zero is the default.
type Limits struct {
	Results int `toml:"results"`
	Lines   int `toml:"lines"`
	Bytes   int `toml:"bytes"`
}

// Guard holds the refusals.
type Guard struct {
	ReadOnly          bool     `toml:"read_only"`
	DenyPaths         []string `toml:"deny_paths"`
	DenyCommands      []string `toml:"deny_commands"`
	Sandbox           bool     `toml:"sandbox"`
	Network           *bool    `toml:"network"`           // false leaves commands only loopback
	ReadBeforeWrite   *bool    `toml:"read_before_write"` // nil leaves it to the toolset
	SkipRepeatedReads *bool    `toml:"skip_repeated_reads"`
}

// A Hook is a program that sees calls before or after their work.
type Hook struct {
	When    string             `toml:"when"`
	Tools   []string           `toml:"tools"`
	Run     []string           `toml:"run"`
	Timeout struct{ Duration } `toml:"timeout"` // were it an integer, TOML's 10 would be taken for nanoseconds
}

// The values of a Hook's When.
const (
	Before = "before"
	After  = "after"
)

// Model names an OpenAI-compatible chat endpoint.
type Model struct {
	BaseURL   string             `toml:"base_url"`
	Name      string             `toml:"name"`
	APIKeyEnv string             `toml:"api_key_env"`
	Timeout   struct{ Duration } `toml:"timeout"` // for one reply
	Images    *bool              `toml:"images"`  // the model can see them
	MaxTurns  int                `toml:"max_turns"`
	MaxDepth  int                `toml:"max_depth"` // of agents within agents

	// Extra is merged into each request. Its keys and values are the provider's, so adze knows no type for them.
	Extra map[string]any `toml:"extra"`
}

// Web configures fetch and websearch.
type Web struct {
	AllowPrivate *bool  `toml:"allow_private"`
	SearchURL    string `toml:"search_url"`
	SearchKeyEnv string `toml:"search_key_env"`
}

// An Agent is a named type of sub-agent.
type Agent struct {
	Name        string   `toml:"name"`
	Description string   `toml:"description"`
	Prompt      string   `toml:"prompt"`
	Model       string   `toml:"model"`
	Toolset     string   `toml:"toolset"`
	Tools       []string `toml:"tools"`
	ReadOnly    bool     `toml:"read_only"`
	MaxTurns    int      `toml:"max_turns"`
	Resumable   *bool    `toml:"resumable"` // nil is true
}

// Guarded reports whether anything limits what a call may do, so that a flag must not run a program.
func (c *Config) Guarded() bool {
	g := &c.Guard
	return len(c.Roots)+len(g.DenyPaths)+len(g.DenyCommands)+len(c.Hooks) > 0 || g.ReadOnly || g.Sandbox || IsFalse(g.Network) ||
		IsTrue(g.ReadBeforeWrite) || IsTrue(g.SkipRepeatedReads)
}

// IsTrue reports whether an optional setting is present and on.
func IsTrue(setting *bool) bool { return setting != nil && *setting }

// IsFalse reports whether an optional setting is present and off.
func IsFalse(setting *bool) bool { return setting != nil && !*setting }

// add lays a later source over c.
func (c *Config) add(later Config) {
	c.Style = cmp.Or(later.Style, c.Style)
	c.Index = cmp.Or(later.Index, c.Index)
	c.Session = cmp.Or(later.Session, c.Session)
	c.SkillDirs = slices.Concat(later.SkillDirs, c.SkillDirs)
	c.Roots = append(c.Roots, later.Roots...)
	c.AuditLogs = append(c.AuditLogs, later.AuditLogs...)
	c.Hooks = append(c.Hooks, later.Hooks...)
	for _, agent := range later.Agents {
		c.Agents = append(slices.DeleteFunc(c.Agents, func(a Agent) bool { return a.Name == agent.Name }), agent)
	}

	c.Limits.Results = cmp.Or(later.Limits.Results, c.Limits.Results)
	c.Limits.Lines = cmp.Or(later.Limits.Lines, c.Limits.Lines)
	c.Limits.Bytes = cmp.Or(later.Limits.Bytes, c.Limits.Bytes)

	g := &c.Guard
	g.ReadOnly = g.ReadOnly || later.Guard.ReadOnly
	g.Sandbox = g.Sandbox || later.Guard.Sandbox
	if len(later.Guard.DenyPaths) > 0 { // the empty entry keeps a later "!" from lifting an earlier rule
		g.DenyPaths = append(append(g.DenyPaths, ""), later.Guard.DenyPaths...)
	}
	g.DenyCommands = append(g.DenyCommands, later.Guard.DenyCommands...)
	g.Network = stricter(false, g.Network, later.Guard.Network)
	g.ReadBeforeWrite = stricter(true, g.ReadBeforeWrite, later.Guard.ReadBeforeWrite)
	g.SkipRepeatedReads = stricter(true, g.SkipRepeatedReads, later.Guard.SkipRepeatedReads)

	c.keyVariables = append(c.keyVariables, later.Model.APIKeyEnv, later.Web.SearchKeyEnv)
	c.Model.BaseURL = cmp.Or(later.Model.BaseURL, c.Model.BaseURL)
	c.Model.Name = cmp.Or(later.Model.Name, c.Model.Name)
	c.Model.APIKeyEnv = cmp.Or(later.Model.APIKeyEnv, c.Model.APIKeyEnv)
	c.Model.Timeout = cmp.Or(later.Model.Timeout, c.Model.Timeout)
	c.Model.Images = cmp.Or(later.Model.Images, c.Model.Images)
	c.Model.MaxTurns = cmp.Or(later.Model.MaxTurns, c.Model.MaxTurns)
	c.Model.MaxDepth = cmp.Or(later.Model.MaxDepth, c.Model.MaxDepth)
	if c.Model.Extra == nil {
		c.Model.Extra = later.Model.Extra
	} else {
		maps.Copy(c.Model.Extra, later.Model.Extra)
	}
	c.Web.AllowPrivate = stricter(false, c.Web.AllowPrivate, later.Web.AllowPrivate)
	c.Web.SearchURL = cmp.Or(later.Web.SearchURL, c.Web.SearchURL)
	c.Web.SearchKeyEnv = cmp.Or(later.Web.SearchKeyEnv, c.Web.SearchKeyEnv)
}

// stricter keeps an earlier setting that has the strict value.
func stricter(strict bool, earlier, later *bool) *bool {
	if later == nil || earlier != nil && *earlier == strict {
		return earlier
	}
	return later
}

// Or returns the duration, or fallback where none was set.
func (d Duration) Or(fallback time.Duration) time.Duration {
	return cmp.Or(time.Duration(d), fallback)
}
