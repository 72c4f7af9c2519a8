package grep

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/matcher"
	"adze/walker"
)

// Patterns returns those of the flags and of the files that -f names. stdin may be nil.
func (m *Matching) Patterns(env *tool.Env, stdin *os.File) ([]string, error) {
	patterns := m.Pattern[:len(m.Pattern):len(m.Pattern)]
	for i, name := range m.File {
		if name == walker.Stdin && slices.Contains(m.File[:i], name) {
			return nil, fault.New(fault.Invalid, "stdin can be read only once; give -f - once")
		}
		text, err := readPatternFile(env, name, stdin)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(text) {
			patterns = append(patterns, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
		}
	}
	return patterns, nil
}

func readPatternFile(env *tool.Env, name string, stdin *os.File) (string, error) {
	var data []byte
	var err error
	if name == walker.Stdin && stdin != nil {
		data, err = workspace.ReadAll("stdin", stdin, files.MaxListFile)
	} else {
		data, err = env.Workspace.ReadInput(name, files.MaxListFile)
	}
	data, _ = textfile.Decode(data)
	return string(data), err
}

// Options returns what the matcher is told of the flags.
func (m *Matching) Options() (matcher.Options, error) {
	opts := matcher.Options{
		Fixed: m.Fixed, Word: m.Word, Line: m.WholeLine, Multiline: m.Multiline, DotAll: m.DotAll,
		CRLF: m.CRLF, NullData: m.NullData, NoUnicode: m.NoUnicode,
		SizeLimit: int(m.RegexSizeLimit), CacheLimit: int(m.DFASizeLimit),
	}
	if m.IgnoreCase {
		opts.Case = matcher.CaseInsensitive
	} else if m.SmartCase {
		opts.Case = matcher.CaseSmart
	}
	switch m.Engine {
	case "", "default":
	case "pcre2":
		opts.Engine = matcher.EngineBacktrack
	case "auto":
		opts.Engine = matcher.EngineAuto
	default:
		return opts, fault.New(fault.Invalid, "there is no engine %q; use default, pcre2 or auto", m.Engine)
	}
	return opts, nil
}

// compile settles the pattern. An agent style takes look-around and CRLF unasked, and a broken pattern as plain text.
func (g *plan) compile() (err error) {
	if g.matching, err = g.req.Options(); err != nil {
		return err
	}
	opts := &g.matching
	opts.BanNUL, opts.Deadline = !g.req.Text && !g.req.NullData, g.deadline
	if !g.env.Agent() {
		g.search.Pattern, err = matcher.Compile(g.patterns, *opts)
		return err
	}
	if g.req.Engine == "" {
		opts.Engine = matcher.EngineBySyntax
	}
	opts.AnyEnding = !opts.NullData
	broken := g.compileForAgent(g.patterns)
	if broken == nil || opts.Fixed || fault.CodeOf(broken) != fault.Invalid {
		return broken
	}
	quoted := slices.Clone(g.patterns)
	for i, pattern := range quoted {
		if g.compileForAgent(quoted[i:i+1]) != nil {
			quoted[i] = regexp.QuoteMeta(pattern)
		}
	}
	if g.compileForAgent(quoted) != nil {
		return broken
	}
	g.literal = broken.Error()
	return nil
}

// compileForAgent lets $ match before CRLF, unless a pattern names the \r itself.
func (g *plan) compileForAgent(patterns []string) (err error) {
	for _, crlf := range []bool{!g.matching.NullData, false} {
		g.matching.CRLF = crlf
		if g.search.Pattern, err = matcher.Compile(patterns, g.matching); err == nil {
			break
		}
	}
	return err
}
