package grep

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/textfile"
	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep/printer"
	"adze/matcher"
	"adze/walker"
)

// A plan is a search, settled. It does not change once it is made.
type plan struct {
	env      *tool.Env
	req      Request
	console  Console
	deadline time.Time

	patterns []string
	literal  string // why the pattern is searched as plain text
	matching matcher.Options
	search   search.Options
	walk     walker.Options
	preGlobs *ignore.Set
	format   printer.Format
	warnings []error // faults in the files of rules that flags name

	operands        []walker.Operand
	oneFile         bool // the only operand is not a folder
	multiline       bool // a match can span lines
	implicit        bool // no path was given, and the workspace's folder is searched
	pipedUnasked    bool // no path was given, and stdin is searched
	mmapBinaryCheck bool
	readLimit       int64 // the bytes of each file that are searched; 0 is all
	output          output
}

// An output is the kind of sink that a search has.
type output int

const (
	streamed output = iota // as ripgrep prints it
	linePage               // an agent style's page of matching lines
	listPage               // an agent style's page of names, counts or matches
)

// newPlan settles a request for the style of env.
func newPlan(ctx context.Context, env *tool.Env, req Request) (*plan, error) {
	if req.Console != nil && !env.Agent() {
		env = env.WithWorkspace(env.Workspace.ShowingOwn())
	}
	p := &plan{env: env, req: req}
	if req.Console != nil {
		p.console = *req.Console
	}
	if req.Timeout > 0 {
		p.deadline = time.Now().Add(time.Duration(req.Timeout))
	}
	if req.Timeout == 0 || req.File == nil && req.IgnoreFile == nil {
		return p, p.prepare()
	}
	// A file of patterns or rules may be a pipe that stays idle.
	ctx, cancel := p.within(ctx)
	defer cancel()
	prepared := make(chan error, 1)
	go func() { prepared <- p.prepare() }()
	select {
	case err := <-prepared:
		return p, err
	case <-ctx.Done():
		return nil, fault.New(fault.Timeout, "the search timed out after %v while it read its patterns and rules, and nothing was searched; check -f and --ignore-file, or raise --timeout", req.Timeout)
	}
}

// within returns ctx with the search's deadline.
func (g *plan) within(ctx context.Context) (context.Context, context.CancelFunc) {
	if g.deadline.IsZero() {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, g.deadline)
}

func (g *plan) chooseOutput() {
	req := &g.req
	if req.Console == nil { // a hook may have asked for what only a stream can give
		req.Quiet, req.Null, req.Format = false, false, ""
		if req.Mode == printer.ModeJSON {
			req.Mode = printer.ModeLines
		}
	}
	switch {
	case req.Console != nil && !g.env.Agent() || req.Quiet || req.Null || req.Mode == printer.ModeJSON || req.Format != "":
		g.output = streamed
	case req.Mode == printer.ModeLines && !req.OnlyMatching:
		g.output = linePage
	default:
		g.output = listPage
	}
}

func (g *plan) prepare() (err error) {
	req := &g.req
	if err := g.check(); err != nil {
		return err
	}
	g.chooseOutput()
	if req.Mode == printer.ModeCount && req.OnlyMatching {
		req.Mode = printer.ModeCountMatches
	} else if req.Mode == printer.ModeCountMatches && req.Invert {
		req.Mode = printer.ModeCount
	}
	if req.Mode != printer.ModeFiles {
		if err := g.prepareSearch(); err != nil {
			return err
		}
	}
	req.Stats = (req.Mode == printer.ModeJSON || req.Stats && req.Mode != printer.ModeFiles && g.output == streamed) && !g.cannotMatch()
	g.walk, err = req.WalkOptions(g.env, func(err error) {
		if fault.CodeOf(err) != fault.Denied {
			err = &walker.RuleError{Err: err}
		}
		g.warnings = append(g.warnings, err)
	})
	if req.Forbid && req.Hidden == nil { // a check that passes over .github proves too little
		g.walk.Hidden, g.walk.SkipVCS = true, true
	}
	if err := cmp.Or(err, g.chooseOperands()); err != nil {
		return err
	}
	return g.prepareOutput()
}

func (g *plan) check() error {
	req := &g.req
	if (req.Pre != "" || req.HostnameBin != "") && g.env.Config.Guarded() {
		return fault.New(fault.Denied, "--pre and --hostname-bin run programs, so they are refused under a root, --read-only or any guard")
	}
	if req.Before < 0 || req.After < 0 || req.MaxCount != nil && *req.MaxCount < 0 {
		return fault.New(fault.Invalid, "context and max-count cannot be negative")
	}
	if key := cmp.Or(req.Sort, req.Sortr); key != "" && !slices.Contains(SortKeys(), key) {
		return fault.New(fault.Invalid, "files cannot be sorted by %q; use one of %s", key, strings.Join(SortKeys(), ", "))
	}
	if req.Mode != printer.ModeFiles && req.Pattern == nil && req.File == nil {
		return fault.New(fault.Invalid, "a pattern is needed: adze grep PATTERN [PATH...]")
	}
	return cmp.Or(req.checkStructure(), req.checkFormat(), req.Check())
}

func (r *Request) checkFormat() error {
	switch {
	case r.Format == "":
	case !slices.Contains(printer.ReportFormats(), r.Format):
		return fault.New(fault.Invalid, "there is no format %q; use github or sarif", r.Format)
	case r.Mode != printer.ModeLines || r.Quiet || r.Stats || r.Passthru || r.hasContext() || r.ShowFunction:
		return fault.New(fault.Invalid, "--format reports each matching line, so it cannot be combined with a flag for counts, lists, context or other output")
	}
	return nil
}

func (g *plan) prepareSearch() (err error) {
	req, s := &g.req, &g.search
	if g.patterns, err = req.Patterns(g.env, g.console.Stdin); err != nil {
		return err
	}
	if err := g.compile(); err != nil {
		return err
	}
	if err := g.combine(); err != nil {
		return err
	}
	s.Terminator, s.CRLF, s.Invert, s.StopOnNonmatch = '\n', g.matching.CRLF, req.Invert, req.StopOnNonmatch
	s.Before, s.After, s.Passthru, s.Threads = req.Before, req.After, req.Passthru, min(max(req.Threads, 0), files.MaxThreads)
	if req.NullData {
		s.Terminator = 0
	}
	if req.MaxCount != nil {
		s.MaxCount = *req.MaxCount
	}
	switch req.Encoding {
	case "", "auto":
	case "none":
		s.IgnoreMark = true
	default:
		s.Encoding = textfile.Charset(req.Encoding)
		if s.Encoding == nil {
			return fault.New(fault.Invalid, "there is no encoding %q; use a label such as utf-16le, latin1 or shift_jis", req.Encoding)
		}
	}
	g.preGlobs, err = files.AddGlobs(nil, req.PreGlob, false)
	return err
}

func (g *plan) chooseOperands() error {
	paths, stdinTaken := g.req.Path, slices.Contains(g.req.File, walker.Stdin)
	if len(paths) == 0 && !g.env.Agent() && g.req.Mode != printer.ModeFiles && !stdinTaken && IsPiped(g.console.Stdin) {
		paths, g.pipedUnasked = tool.Strings{walker.Stdin}, true
	}
	g.implicit = len(paths) == 0
	if g.implicit {
		g.operands = []walker.Operand{{Path: ".", Bare: true}}
	}
	g.mmapBinaryCheck = len(paths) > 0 && len(paths) <= 10 // as many as ripgrep maps
	for _, path := range paths {
		operand := walker.Operand{Path: path}
		switch {
		case path == walker.Stdin && g.console.Stdin == nil:
			operand = walker.Operand{Path: "./-", As: "-"}
		case path == walker.Stdin && stdinTaken:
			return fault.New(fault.Invalid, "stdin cannot hold both the patterns and the text to search")
		case path == walker.Stdin:
			operand.As = "<stdin>"
		case g.asAgentSpells():
			operand = files.AgentOperand(g.env, path)
		}
		g.operands = append(g.operands, operand)
		if operand.Path == walker.Stdin { // even beside a folder of that name
			g.mmapBinaryCheck, g.oneFile = false, len(paths) == 1
		}
		if g.mmapBinaryCheck {
			info, err := g.env.Workspace.Stat(path)
			g.mmapBinaryCheck = err == nil && info.Mode().IsRegular()
			g.oneFile = len(paths) == 1 && (err != nil || !info.IsDir())
		}
	}
	if g.req.Mmap != nil {
		g.mmapBinaryCheck = *g.req.Mmap
	}
	if g.asAgentSpells() {
		slices.SortStableFunc(g.operands, func(a, b walker.Operand) int { return files.ComparePaths(a.As, b.As) })
	}
	return nil
}

// asAgentSpells reports whether paths are spelled from the workspace's folder, and not as they were typed.
func (g *plan) asAgentSpells() bool { return g.output == linePage || g.req.Console == nil }

// IsPiped reports whether stdin holds something to search, as a terminal or /dev/null does not.
func IsPiped(stdin *os.File) bool {
	info, err := stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0)
}

// prepareOutput settles how much must be known of each line.
func (g *plan) prepareOutput() (err error) {
	req, s := &g.req, &g.search
	g.multiline = s.Pattern != nil && s.Pattern.SpansLines()
	if g.output == linePage {
		g.format.Numbers, g.format.Spans = true, req.Replace != nil
	} else if g.format, err = printer.NewFormat(g.printerOptions()); err != nil { // which checks the flags for JSON too
		return err
	}
	if req.Mode == printer.ModeJSON {
		g.format = printer.JSONFormat(req.LineNumber == nil || *req.LineNumber)
	}
	if req.Format != "" {
		g.format = printer.ReportFormat(req.Format, req.Forbid)
	}
	lines := req.Mode.ShowsLines() && !req.Quiet
	if lines {
		s.Numbers, s.Replacement = g.format.Numbers, req.Replace
	}
	s.Spans = lines && g.format.Spans || req.Stats || req.Mode == printer.ModeCountMatches
	s.CountOnly, s.HideBinary = !lines, req.Mode == printer.ModeLines && g.output != linePage && req.Format == ""
	s.MatchPerHit = !lines
	s.Thorough = req.Stats || g.listsMisses()
	if !req.Stats && (req.Quiet || req.Mode == printer.ModeWithMatches || req.Mode == printer.ModeWithoutMatch) {
		s.MaxCount, s.Spans = 1, false
	}
	if out, ok := g.console.Out.(*os.File); ok && req.Mode != printer.ModeFiles {
		g.walk.Output, _ = out.Stat()
	}
	s.Numbers = s.Numbers || req.showsFunctions() // a page tells by them where a function ends
	if g.env.Withheld {                           // a hook sees the matching lines, whatever is to be printed of them
		s.CountOnly, s.Numbers, s.Spans = false, true, true
		if req.MaxCount == nil && req.Mode != printer.ModeWithoutMatch {
			s.MaxCount = 0
		}
	}
	g.markTerms()
	return nil
}

func (g *plan) printerOptions() printer.Options {
	req := &g.req
	opts := printer.Options{
		Layout: req.Layout, Mode: req.Mode, Workspace: g.env.Workspace,
		Replaces: req.Replace != nil, NullData: req.NullData, CRLF: req.CRLF, Context: req.hasContext(),
		OneFile: g.oneFile, OnlyStdin: len(g.operands) == 1 && g.readsStdin(), Multiline: g.multiline, QuotePaths: g.output == listPage,
	}
	if g.env.Agent() {
		opts.Color = "never"
	} else {
		opts.Display = g.console.Display
	}
	if req.HyperlinkFormat != "" {
		opts.Hostname = g.hostname()
	}
	return opts
}

func (g *plan) readsStdin() bool {
	return slices.ContainsFunc(g.operands, func(op walker.Operand) bool { return op.Path == walker.Stdin })
}

// listsMisses reports whether something is printed for a file without a match.
func (g *plan) listsMisses() bool {
	mode := g.req.Mode
	return mode == printer.ModeFiles || mode == printer.ModeWithoutMatch || g.req.IncludeZero && (mode == printer.ModeCount || mode == printer.ModeCountMatches)
}

// cannotMatch reports that the flags allow no match, so that no file is opened.
func (g *plan) cannotMatch() bool {
	return g.req.Mode != printer.ModeFiles && (len(g.patterns) == 0 && !g.req.Invert || g.req.MaxCount != nil && *g.req.MaxCount == 0)
}

func (g *plan) hostname() string {
	if g.req.HostnameBin != "" {
		if out, err := exec.Command(g.req.HostnameBin).Output(); err == nil && len(out) > 0 {
			return strings.TrimSpace(string(out))
		}
	}
	name, _ := os.Hostname()
	return name
}
