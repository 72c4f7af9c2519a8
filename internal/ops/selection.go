package ops

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/ignore"
	"adze/walker"
)

// Selection holds the flags that say which files of a tree count.
type Selection struct {
	Hidden        *bool  `json:"hidden,omitempty"` // nil is the style's habit
	Follow        bool   `json:"follow,omitempty"`
	OneFileSystem bool   `json:"one-file-system,omitempty"`
	MaxDepth      *int   `json:"max-depth,omitempty"`
	MaxFilesize   *int64 `json:"max-filesize,omitempty"`

	NoIgnore        bool     `json:"no-ignore,omitempty"`
	NoIgnoreDot     bool     `json:"no-ignore-dot,omitempty"`
	NoIgnoreExclude bool     `json:"no-ignore-exclude,omitempty"`
	NoIgnoreFiles   bool     `json:"no-ignore-files,omitempty"`
	NoIgnoreGlobal  bool     `json:"no-ignore-global,omitempty"`
	NoIgnoreParent  bool     `json:"no-ignore-parent,omitempty"`
	NoIgnoreVCS     bool     `json:"no-ignore-vcs,omitempty"`
	NoRequireGit    bool     `json:"no-require-git,omitempty"`
	IgnoreFile      []string `json:"ignore-file,omitempty"`
	IgnoreFileFold  bool     `json:"ignore-file-case-insensitive,omitempty"`

	Glob     []string `json:"glob,omitempty"`
	IGlob    []string `json:"iglob,omitempty"`
	GlobFold bool     `json:"glob-case-insensitive,omitempty"`

	// These apply from the top down. "!NAME" stands for a flag of the other kind that came in between.
	TypeClear []string `json:"type-clear,omitempty"`
	TypeAdd   []string `json:"type-add,omitempty"`
	Type      []string `json:"type,omitempty"`
	TypeNot   []string `json:"type-not,omitempty"`

	Include    []string `json:"include,omitempty"`
	Exclude    []string `json:"exclude,omitempty"`
	ExcludeDir []string `json:"exclude-dir,omitempty"`

	Threads int  `json:"threads,omitempty"`
	NoIndex bool `json:"no-index,omitempty"`
}

// An AgentSight is how an agent style sees a tree, and how much of it.
type AgentSight struct {
	IgnoreFile  string // the name of the style's own ignore files, if it has any
	NewestFirst bool

	// These return the bytes that the style prints for a path, and for a line of grep.
	PathSize, LineSize func(text string) int
}

// maxThreads keeps a mistyped -j from exhausting descriptors.
const maxThreads = 256

// maxListFile is the size past which a file of patterns or rules is refused.
const maxListFile = 64 << 20

// walkOptions compiles a selection. agent is nil in the plain style. warn gets the faults that a walk survives.
func (o *Ops) walkOptions(s *Selection, agent *AgentSight, warn func(error)) (walker.Options, error) {
	opts := walker.Options{
		Hidden: agent != nil, Follow: s.Follow, OneFileSystem: s.OneFileSystem,
		MaxDepth: s.MaxDepth, MaxSize: s.MaxFilesize, Threads: min(max(s.Threads, 0), maxThreads),
		Ignore: s.ignoring(agent),
	}
	if s.Hidden != nil {
		opts.Hidden = *s.Hidden
	}
	if agent != nil {
		narrow(&opts, func(string, string) func(string, bool) bool { return isNotGit })
	}
	if !s.NoIgnoreFiles {
		opts.Ignore.Extra = o.extraRules(s, warn)
	}
	var globErr, typeErr error
	opts.Globs, globErr = s.globs()
	opts.Types, typeErr = s.types()
	return opts, cmp.Or(globErr, typeErr, s.addFilters(&opts))
}

func isNotGit(name string, _ bool) bool { return name != ".git" }

func (s *Selection) ignoring(agent *AgentSight) walker.Ignore {
	if s.NoIgnore {
		return walker.Ignore{}
	}
	rules := walker.Ignore{
		Names: []string{".rgignore", ".ignore"}, Parents: !s.NoIgnoreParent, Fold: s.IgnoreFileFold,
		Git: !s.NoIgnoreVCS, Exclude: !s.NoIgnoreVCS && !s.NoIgnoreExclude, Global: !s.NoIgnoreVCS && !s.NoIgnoreGlobal,
	}
	if agent != nil {
		rules.Repo, rules.Folders, rules.Marker = walker.RepoOptional, []string{"node_modules", "__pycache__"}, "pyvenv.cfg"
		rules.Names[0] = agent.IgnoreFile
		if agent.IgnoreFile == "" {
			rules.Names = rules.Names[1:]
		}
	}
	if s.NoRequireGit {
		rules.Repo = walker.RepoIrrelevant
	}
	if s.NoIgnoreDot {
		rules.Names = nil
	}
	return rules
}

func (o *Ops) extraRules(s *Selection, warn func(error)) []*ignore.Set {
	var sets []*ignore.Set
	for _, name := range s.IgnoreFile {
		text, err := o.ws.ReadInput(name, maxListFile)
		if err != nil {
			warn(err)
			continue
		}
		set, err := ignore.Parse(string(text), ignore.Options{Fold: s.IgnoreFileFold})
		if err != nil {
			warn(fmt.Errorf("%s: %w", name, err))
		}
		sets = append(sets, set)
	}
	return sets
}

// addGlobs appends globs to set, which it makes if there are any.
func addGlobs(set *ignore.Set, globs []string, fold bool) (*ignore.Set, error) {
	for _, glob := range globs {
		if set == nil {
			set = new(ignore.Set)
		}
		if glob == "!" { // to ripgrep, the empty glob behind it matches every name
			glob = "!*"
		}
		if err := set.Add(glob, ignore.Options{Fold: fold, Strict: true}); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (s *Selection) globs() (*ignore.Set, error) {
	set, err := addGlobs(nil, s.Glob, s.GlobFold)
	if err != nil {
		return nil, err
	}
	return addGlobs(set, s.IGlob, true)
}

// ChooseType is --type, which beats each --type-not before it.
func (s *Selection) ChooseType(name string) {
	s.Type, s.TypeNot = slices.Concat(s.Type, negated(s.TypeNot), []string{name}), nil
}

// ClearType is --type-clear, which beats each --type-add before it.
func (s *Selection) ClearType(name string) {
	if s.TypeAdd == nil {
		s.TypeClear = append(s.TypeClear, name)
	} else {
		s.TypeAdd = append(s.TypeAdd, "!"+name)
	}
}

func negated(names []string) (marked []string) {
	for _, name := range names {
		marked = append(marked, "!"+name)
	}
	return marked
}

// TypeTable returns the file types, unless the flags choose one that is not among them.
func (s *Selection) TypeTable() (walker.TypeTable, error) {
	if _, err := s.types(); err != nil {
		return nil, err
	}
	return s.typeTable()
}

// typeTable returns the file types, with those that the flags add or clear.
func (s *Selection) typeTable() (walker.TypeTable, error) {
	table := walker.BuiltinTypes()
	for _, change := range slices.Concat(negated(s.TypeClear), s.TypeAdd) {
		if name, clears := strings.CutPrefix(change, "!"); clears {
			delete(table, name)
		} else if err := table.Add(change); err != nil {
			return nil, err
		}
	}
	return table, nil
}

func (s *Selection) types() (*walker.Types, error) {
	if len(s.Type)+len(s.TypeNot)+len(s.TypeAdd) == 0 {
		return nil, nil
	}
	table, err := s.typeTable()
	if err != nil {
		return nil, err
	}
	types := new(walker.Types)
	for _, choice := range slices.Concat(s.Type, negated(s.TypeNot)) {
		name, unwanted := strings.CutPrefix(choice, "!")
		if err := types.Choose(table, name, unwanted); err != nil {
			return nil, err
		}
	}
	return types, nil
}

// filterSet compiles globs as people write them on a command line, where "./" anchors and "#" is no comment.
func filterSet(globs []string) (*ignore.Set, error) {
	globs = slices.Clone(globs)
	for i, glob := range globs {
		if strings.HasPrefix(glob, "./") {
			globs[i] = glob[1:]
		} else if strings.HasPrefix(glob, "#") {
			globs[i] = `\` + glob
		}
	}
	return addGlobs(nil, globs, false)
}

// addFilters adds --include and its kin. A glob with a slash may start at the operand or at the workspace's folder.
func (s *Selection) addFilters(opts *walker.Options) error {
	include, includeErr := filterSet(s.Include)
	exclude, excludeErr := filterSet(s.Exclude)
	excludeDir, dirErr := filterSet(s.ExcludeDir)
	if err := cmp.Or(includeErr, excludeErr, dirErr); err != nil || cmp.Or(include, exclude, excludeDir) == nil {
		return err
	}
	narrow(opts, func(fromOperand, typed string) func(string, bool) bool {
		judge := func(set *ignore.Set, name string, isDir bool) ignore.Verdict {
			verdict := set.Match(typed, name, isDir)
			if verdict == ignore.Unmatched && fromOperand != typed {
				return set.Match(fromOperand, name, isDir)
			}
			return verdict
		}
		return func(name string, isDir bool) bool {
			if isDir {
				return judge(excludeDir, name, true) != ignore.Matched
			}
			verdict := judge(include, name, false)
			included := verdict == ignore.Matched || verdict == ignore.Unmatched && !include.HasPositive()
			return included && judge(exclude, name, false) != ignore.Matched
		}
	})
	return nil
}

// narrow makes an entry pass next as well as whatever opts already asks.
func narrow(opts *walker.Options, next func(fromOperand, typed string) func(name string, isDir bool) bool) {
	first := opts.Narrow
	if first == nil {
		opts.Narrow = next
		return
	}
	opts.Narrow = func(fromOperand, typed string) func(string, bool) bool {
		a, b := first(fromOperand, typed), next(fromOperand, typed)
		return func(name string, isDir bool) bool { return a(name, isDir) && b(name, isDir) }
	}
}

// agentOperand has the paths below path spelled from the workspace's folder, or in full if they lie outside it.
func (o *Ops) agentOperand(path string) walker.Operand {
	p, err := o.ws.ResolveInput(path)
	if err != nil || path == walker.Stdin {
		return walker.Operand{Path: path}
	}
	shown := o.ws.Rel(p.Abs)
	if real := o.ws.Rel(p.Real); strings.Contains(path, "..") || filepath.IsAbs(shown) && !filepath.IsAbs(real) {
		shown = real
	}
	return walker.Operand{Path: path, As: shown, Bare: shown == "."}
}

// comparePaths orders paths as a walk does: by the bytes of each name in turn.
func comparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}
