package ops

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"adze/internal/base/fault"
	"adze/internal/base/ignore"
	"adze/internal/base/textfile"
	"adze/internal/engine/search"
	"adze/matcher"
	"adze/walker"
)

// Grep searches files. It streams to view.Out, unless an agent style's page is due.
// An error beside a result says why the result is incomplete.
func (o *Ops) Grep(ctx context.Context, req GrepRequest, view GrepView) (*GrepResult, error) {
	g := &grep{Ops: o, view: view, started: time.Now()}
	records, err := run(ctx, o, "grep", newGrepArgs(req), g.work)
	if records != nil {
		err = cmp.Or(g.release(ctx, records), err)
	}
	if !g.done {
		return nil, err
	}
	return &g.result, err
}

// A grep is one search.
type grep struct {
	*Ops
	req               GrepRequest
	view              GrepView
	started, deadline time.Time

	patterns []string
	matching matcher.Options
	search   search.Options
	walk     walker.Options
	preGlobs *ignore.Set
	format   GrepFormat

	operands        []walker.Operand
	scene           GrepScene
	implicit        bool // no path was given, and the workspace's folder is searched
	mmapBinaryCheck bool
	pipedUnasked    bool // no path was given, and stdin is searched
	paged           bool // an agent style's page is wanted

	workers  []*grepWorker
	modified map[string]int64 // of the files that a hook is shown
	result   GrepResult
	done     bool
	cutShort error // why the records that a hook is shown are incomplete
}

// work does the whole search, unless an after hook must see it first: then it returns what it found.
func (g *grep) work(ctx context.Context, args grepArgs) (*grepRecords, error) {
	g.req = args.request()
	req := &g.req
	prepare := g.prepare
	if req.Timeout > 0 {
		var cancel context.CancelFunc
		g.deadline = time.Now().Add(time.Duration(req.Timeout))
		ctx, cancel = context.WithDeadline(ctx, g.deadline)
		defer cancel()
		if req.File != nil || req.IgnoreFile != nil {
			prepare = func() error { return g.prepareInTime(ctx) }
		}
	}
	if err := prepare(); err != nil {
		return nil, err
	}
	switch {
	case !g.streams("grep"):
		return g.record(ctx)
	case g.paged:
		return nil, g.page(ctx, nil)
	}
	return nil, g.stream(ctx, nil)
}

// release shows what has come back from the hooks.
func (g *grep) release(ctx context.Context, records *grepRecords) error {
	if g.paged {
		return g.page(ctx, records)
	}
	return g.stream(ctx, records)
}

// prepareInTime gives up on a file of patterns or rules that is a pipe and stays idle.
func (g *grep) prepareInTime(ctx context.Context) error {
	timeout, prepared := g.req.Timeout, make(chan error, 1)
	go func() { prepared <- g.prepare() }()
	select {
	case err := <-prepared:
		return err
	case <-ctx.Done():
		return fault.New(fault.Timeout, "the search timed out after %v while it read its patterns and rules, and nothing was searched; check -f and --ignore-file, or raise --timeout", timeout)
	}
}

func (g *grep) prepare() (err error) {
	req := &g.req
	if err := g.check(); err != nil {
		return err
	}
	g.result.Forbid = req.Forbid
	g.paged = g.view.Agent != nil && req.Mode == ModeLines && !req.OnlyMatching && !req.Quiet && !req.Null
	if req.Mode == ModeCount && req.OnlyMatching {
		req.Mode = ModeCountMatches
	} else if req.Mode == ModeCountMatches && req.Invert {
		req.Mode = ModeCount
	}
	if req.Mode != ModeFiles {
		if err := g.prepareSearch(); err != nil {
			return err
		}
	}
	req.Stats = (req.Mode == ModeJSON || req.Stats && req.Mode != ModeFiles && !g.paged) && !g.cannotMatch()
	g.walk, err = g.walkOptions(&req.Selection, g.view.Agent, func(err error) {
		if fault.CodeOf(err) != fault.Denied {
			err = &walker.RuleError{Err: err}
		}
		g.trouble(err)
	})
	if err := cmp.Or(err, g.chooseOperands()); err != nil {
		return err
	}
	return g.prepareOutput()
}

func (g *grep) check() error {
	req := &g.req
	if (req.Pre != "" || req.HostnameBin != "") && g.cfg.Guarded() {
		return fault.New(fault.Denied, "--pre and --hostname-bin run programs, so they are refused under a root, --read-only or any guard")
	}
	if req.Before < 0 || req.After < 0 || req.MaxCount != nil && *req.MaxCount < 0 {
		return fault.New(fault.Invalid, "context and max-count cannot be negative")
	}
	if key := cmp.Or(req.Sort, req.Sortr); key != "" && !slices.Contains(SortKeys(), key) {
		return fault.New(fault.Invalid, "files cannot be sorted by %q; use one of %s", key, strings.Join(SortKeys(), ", "))
	}
	if req.Mode != ModeFiles && req.Pattern == nil && req.File == nil {
		return fault.New(fault.Invalid, "a pattern is needed: adze grep PATTERN [PATH...]")
	}
	return req.check()
}

func (g *grep) prepareSearch() (err error) {
	req, s := &g.req, &g.search
	if g.patterns, err = g.Ops.patterns(&req.Matching, g.view.Stdin); err != nil {
		return err
	}
	if err := g.compile(); err != nil {
		return err
	}
	if s.Skip, err = g.compileSkip(); err != nil {
		return err
	}
	s.Terminator, s.CRLF, s.Invert, s.StopOnNonmatch = '\n', g.matching.CRLF, req.Invert, req.StopOnNonmatch
	s.Before, s.After, s.Passthru, s.Threads = req.Before, req.After, req.Passthru, min(max(req.Threads, 0), maxThreads)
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
	g.preGlobs, err = addGlobs(nil, req.PreGlob, false)
	return err
}

func (g *grep) chooseOperands() error {
	paths, stdinTaken := g.req.Path, slices.Contains(g.req.File, walker.Stdin)
	if len(paths) == 0 && g.view.Agent == nil && g.req.Mode != ModeFiles && !stdinTaken && isPiped(g.view.Stdin) {
		paths, g.pipedUnasked = Strings{walker.Stdin}, true
	}
	g.implicit = len(paths) == 0
	if g.implicit {
		g.operands = []walker.Operand{{Path: ".", Bare: true}}
	}
	g.mmapBinaryCheck = len(paths) > 0 && len(paths) <= 10 // as many as ripgrep maps
	for _, path := range paths {
		operand := walker.Operand{Path: path}
		switch {
		case path == walker.Stdin && g.view.Stdin == nil:
			operand = walker.Operand{Path: "./-", As: "-"}
		case path == walker.Stdin && stdinTaken:
			return fault.New(fault.Invalid, "stdin cannot hold both the patterns and the text to search")
		case path == walker.Stdin:
			operand.As = "<stdin>"
		case g.paged:
			operand = g.agentOperand(path)
		}
		g.operands = append(g.operands, operand)
		if g.mmapBinaryCheck {
			info, err := g.ws.Stat(path)
			g.mmapBinaryCheck = err == nil && info.Mode().IsRegular()
			g.scene.OneFile = len(paths) == 1 && (err != nil || !info.IsDir())
		}
	}
	g.scene.OnlyStdin = len(paths) == 1 && paths[0] == walker.Stdin
	if g.req.Mmap != nil {
		g.mmapBinaryCheck = *g.req.Mmap
	}
	if g.paged {
		slices.SortStableFunc(g.operands, func(a, b walker.Operand) int { return comparePaths(a.As, b.As) })
	}
	return nil
}

// isPiped reports whether stdin holds something to search, as a terminal or /dev/null does not.
func isPiped(stdin *os.File) bool {
	info, err := stdin.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0)
}

// prepareOutput settles how much must be known of each line.
func (g *grep) prepareOutput() (err error) {
	req, s := &g.req, &g.search
	g.scene.Multiline = s.Pattern != nil && s.Pattern.SpansLines()
	g.scene.Hostname, g.scene.RealPath = g.hostname, g.realPath
	if g.paged {
		g.format.Numbers, g.format.Spans = true, req.Replace != nil
	} else if g.format, err = g.view.Format(req, g.scene); err != nil { // which checks the flags for JSON too
		return err
	}
	if req.Mode == ModeJSON {
		g.format = jsonFormat(req.LineNumber == nil || *req.LineNumber)
	}
	lines := req.Mode.ShowsLines() && !req.Quiet
	if lines {
		s.Numbers, s.Replacement = g.format.Numbers, req.Replace
	}
	s.Spans = lines && g.format.Spans || req.Stats || req.Mode == ModeCountMatches
	s.CountOnly, s.HideBinary = !lines, req.Mode == ModeLines && !g.paged
	s.MatchPerHit = !lines
	s.Thorough = req.Stats || g.listsMisses()
	if !req.Stats && (req.Quiet || req.Mode == ModeWithMatches || req.Mode == ModeWithoutMatch) {
		s.MaxCount, s.Spans = 1, false
	}
	if out, ok := g.view.Out.(*os.File); ok && req.Mode != ModeFiles {
		g.walk.Output, _ = out.Stat()
	}
	return nil
}

// listsMisses reports whether something is printed for a file without a match.
func (g *grep) listsMisses() bool {
	mode := g.req.Mode
	return mode == ModeFiles || mode == ModeWithoutMatch || g.req.IncludeZero && (mode == ModeCount || mode == ModeCountMatches)
}

// cannotMatch reports that the flags allow no match, so that no file is opened.
func (g *grep) cannotMatch() bool {
	return g.req.Mode != ModeFiles && (len(g.patterns) == 0 && !g.req.Invert || g.req.MaxCount != nil && *g.req.MaxCount == 0)
}

func (g *grep) hostname() string {
	if g.req.HostnameBin != "" {
		if out, err := exec.Command(g.req.HostnameBin).Output(); err == nil && len(out) > 0 {
			return strings.TrimSpace(string(out))
		}
	}
	name, _ := os.Hostname()
	return name
}

func (g *grep) realPath(shown string) string {
	if p, err := g.ws.ResolveInput(shown); err == nil && shown != "<stdin>" {
		return p.Real
	}
	return ""
}

// trouble tells of a file that could not be searched, or of a fault in an ignore file.
func (g *grep) trouble(err error) {
	minor := isRuleError(err)
	g.result.Failed = g.result.Failed || !minor
	switch {
	case g.req.NoMessages || minor && g.req.NoIgnoreMessages:
	case g.paged:
		g.result.add(err)
	default:
		g.view.Warn(err)
	}
}

// conclude words the error that ended the walk, and makes one of a search that met no file.
func (g *grep) conclude(ctx context.Context, err error) error {
	g.done = true
	switch {
	case errors.Is(err, errEnough):
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Timeout, "the search timed out after %v, so its results are incomplete; narrow it, or raise --timeout", g.req.Timeout)
	case err != nil || g.cutShort != nil || g.result.Matched:
		return cmp.Or(err, g.cutShort)
	case g.req.Forbid && g.cannotMatch():
		return fault.New(fault.Invalid, "no file was searched, so --forbid proves nothing; there is no pattern, or -m is 0")
	case g.req.Forbid && g.pipedUnasked && g.searchedBytes() == 0:
		return fault.New(fault.NotFound, "only an empty stdin was searched, so --forbid proves nothing; name a path, such as . or - for stdin")
	case g.cannotMatch() || g.searchedAny(ctx):
		return nil
	case g.req.Forbid:
		return fault.New(fault.NotFound, "no file was searched, so --forbid proves nothing; check the paths and filters")
	case g.implicit && g.view.Agent == nil && g.req.Mode != ModeFiles:
		return fault.New(fault.NotFound, "no file was searched: the filters and ignore rules left none; --debug names what is ignored")
	}
	g.result.NoFile = true
	return nil
}

// searchedBytes returns how much was searched of the only file.
func (g *grep) searchedBytes() (n int64) {
	for _, w := range g.workers {
		n += w.file.Bytes
	}
	return n
}

// searchedAny reports whether any file was selected. An index may have spared all of them the visit.
func (g *grep) searchedAny(ctx context.Context) bool {
	return slices.ContainsFunc(g.workers, func(w *grepWorker) bool { return w.visited }) || g.selectsAny(ctx, g.operands, g.walk)
}
