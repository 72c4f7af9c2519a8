package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
	"adze/internal/engine/structure"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/internal/tools/grep"
	"adze/matcher"
	"adze/walker"
)

// SubRequest puts New, with its $1 and $name, in place of each match in the files that grep finds in the same style.
type SubRequest struct {
	Flags
	Path tool.Strings `json:"path,omitempty"`
	New  string       `json:"new"`
	grep.Matching
	files.Selection
	In       structure.Region `json:"in,omitempty"`
	MaxCount int              `json:"max-count,omitempty"` // matching lines in each file; 0 is all
	Binary   bool             `json:"binary,omitempty"`    // change binary files too
	Check    bool             `json:"check,omitempty"`     // a dry run that is an error if no file is searched

	// Ask, if set, is asked about each replacement before any is made.
	Ask func(Proposal) (Answer, error) `json:"-"`
}

// Sub makes a substitution across a tree, in every file or in none.
var Sub = tool.Def[SubRequest, *Result]{Info: editInfo, Action: ActionSub, Run: substitute}

func substitute(ctx context.Context, env *tool.Env, req SubRequest) (*Result, error) {
	req.DryRun = req.DryRun || req.Check
	s := &sub{env: env, req: req}
	if err := s.prepare(); err != nil {
		return nil, err
	}
	if req.Ask != nil {
		if err := s.interview(ctx); err != nil {
			return nil, err
		}
	}
	result, err := change(ctx, env, ActionSub, req.Flags, func(c *editor.Change) error { return s.edit(ctx, c) })
	if err == nil {
		result.Notes = append(result.Notes, s.notes...)
	}
	return result, err
}

// A sub is one call of Sub.
type sub struct {
	env      *tool.Env
	req      SubRequest
	pattern  *matcher.Pattern
	operands []walker.Operand
	walk     walker.Options
	unread   error // the first file or folder that could not be searched
	notes    []string
	choices  *choices // nil unless a person is asked

	beyondASCII bool // a pattern spells a character that other encodings store differently
}

func (s *sub) prepare() (err error) {
	if err := s.req.In.Validate(); err != nil {
		return fault.New(fault.Invalid, "%w", err)
	}
	if s.pattern, err = s.compile(); err != nil {
		return err
	}
	if name := s.pattern.UnknownGroup(s.req.New); name != "" {
		return fault.New(fault.Invalid, "the new text holds $%s, and the pattern has no such group, so nothing was changed; write $$ for a dollar sign, and ${1}x where a letter follows a group", name)
	}
	if n := s.sedGroup(); n != "" {
		s.notes = append(s.notes, fmt.Sprintf(`The \%s of the new text is taken as it stands. If the group was meant, undo any change, and write ${%[1]s}.`, n))
	}
	if len(s.req.Path) == 0 {
		s.operands = []walker.Operand{{Path: ".", Bare: true}}
	}
	for _, path := range s.req.Path {
		p, err := s.env.Workspace.Resolve(path)
		switch {
		case err != nil:
			return err
		case path == walker.Stdin:
			return fault.New(fault.Invalid, "edit sub changes files, and cannot take stdin; name files or folders, or use grep --passthru --replace")
		case s.env.Workspace.VCSFolder(p) != "":
			return fault.New(fault.Denied, "%s lies in %s, which edit sub never changes", path, s.env.Workspace.VCSFolder(p))
		}
		s.operands = append(s.operands, walker.Operand{Path: path})
	}
	s.walk, err = s.req.WalkOptions(s.env, func(err error) { s.unread = cmp.Or(s.unread, err) })
	return err
}

// sedGroup returns the number of a group that the new text names as sed would, or "".
func (s *sub) sedGroup() string {
	for _, digit := range "123456789" {
		if n := string(digit); strings.Contains(s.req.New, `\`+n) && s.pattern.UnknownGroup("$"+n) == "" {
			return n
		}
	}
	return ""
}

func (s *sub) compile() (*matcher.Pattern, error) {
	if slices.Contains(s.req.File, walker.Stdin) {
		return nil, fault.New(fault.Invalid, "edit sub does not read stdin; put the patterns in a file, or give each with -e")
	}
	patterns, err := s.req.Patterns(s.env, nil)
	if err != nil {
		return nil, err
	}
	if slices.Contains(patterns, "") {
		return nil, fault.New(fault.Invalid, "a pattern is empty, and would match between all characters; to add to every line, match ^ or $")
	}
	s.beyondASCII = strings.ContainsFunc(strings.Join(patterns, ""), func(r rune) bool { return r > unicode.MaxASCII })
	opts, err := s.req.Options()
	if err != nil {
		return nil, err
	}
	if s.env.Agent() && s.req.Engine == "" { // as in that style's grep
		opts.Engine = matcher.EngineBySyntax
	}
	opts.CRLF, opts.AnyEnding, opts.NullData, opts.BanNUL = true, true, false, !s.req.Binary
	return matcher.Compile(patterns, opts)
}

func (s *sub) edit(ctx context.Context, c *editor.Change) error {
	if err := recoverIn(c, s.env, s.req.Path); err != nil {
		return err
	}
	found, err := s.find(ctx)
	if err != nil {
		return err
	}
	var paths, named []workspace.Path
	for _, f := range found {
		s.unread = cmp.Or(s.unread, f.err)
		if f.err == nil && s.env.Workspace.VCSFolder(f.path) == "" {
			paths = append(paths, f.path)
		}
		if f.operand {
			named = append(named, f.path)
		}
	}
	if s.unread != nil {
		return fmt.Errorf("%w; it could not be searched, so nothing was changed: mend that, or leave it out", s.unread)
	}
	substitution := editor.Substitution{Pattern: s.pattern, Template: s.req.New, MaxLines: s.req.MaxCount, Binary: s.req.Binary}
	region := &regionFilter{region: s.req.In}
	if s.req.In != "" {
		substitution.Filter = region.filter
	}
	if s.choices != nil {
		paths, substitution.Confirm = onceEach(paths), s.choices.confirm
	}
	if s.req.Check && paths == nil && !files.SelectsAny(ctx, s.env, s.operands, s.walk) {
		return fault.New(fault.NotFound, "no file was searched, so --check proves nothing; check the paths and filters")
	}
	binary, err := c.Substitute(ctx, paths, substitution)
	if err == nil && s.choices != nil {
		err = s.choices.finish()
	}
	if err == nil && s.req.Check && region.unknown != nil && !files.SelectsSource(ctx, s.env, s.operands, s.walk) {
		return fault.New(fault.Invalid, "no file is in a language whose structure is known, so --check with --in proves nothing; drop --in")
	}
	s.notes = append(s.notes, region.notes()...)
	for _, p := range binary {
		if slices.Contains(named, p) {
			return fault.New(fault.Binary, "%s is a binary file (it holds a NUL byte), so nothing was changed; leave it out, or pass --text", p.Given)
		}
		s.notes = append(s.notes, p.Given+" holds a match, but is binary, and was left as it is.")
	}
	return err
}
