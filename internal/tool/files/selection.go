// Package files settles which files of a tree a tool sees, and gathers them.
package files

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"adze/internal/base/ignore"
	"adze/internal/base/pathglob"
	"adze/internal/tool"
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

	FoldFilters bool `json:"-"` // those three ignore case

	Threads int  `json:"threads,omitempty"`
	NoIndex bool `json:"no-index,omitempty"`
}

// FiltersPaths reports whether a file counts by where it lies, so that it may count behind a link and not under its own name.
func (s *Selection) FiltersPaths() bool {
	hasSlash := func(glob string) bool { return strings.Contains(strings.TrimPrefix(glob, "**/"), "/") }
	excludes := func(glob string) bool { return strings.HasPrefix(glob, "!") }
	globs := slices.Concat(s.Include, s.Glob, s.IGlob)
	return s.MaxDepth != nil || len(s.ExcludeDir) > 0 || slices.ContainsFunc(globs, excludes) || slices.ContainsFunc(slices.Concat(globs, s.Exclude), hasSlash)
}

// MaxThreads keeps a mistyped -j from exhausting descriptors.
const MaxThreads = 256

// MaxListFile is the size past which a file of patterns or rules is refused.
const MaxListFile = 64 << 20

// WalkOptions compiles the selection for the style of env. warn gets the faults that a walk survives.
func (s *Selection) WalkOptions(env *tool.Env, warn func(error)) (walker.Options, error) {
	opts := walker.Options{
		Hidden: env.Agent(), SkipVCS: env.Agent(), Follow: s.Follow, OneFileSystem: s.OneFileSystem,
		MaxDepth: s.MaxDepth, MaxSize: s.MaxFilesize, Threads: min(max(s.Threads, 0), MaxThreads),
		Ignore: s.Ignoring(env), Count: env.FileCount,
	}
	if s.Hidden != nil {
		opts.Hidden = *s.Hidden
	}
	if !s.NoIgnoreFiles {
		opts.Ignore.Extra = s.extraRules(env, warn)
	}
	var globErr, typeErr error
	opts.Globs, globErr = s.globs(env)
	opts.Types, typeErr = s.types()
	return opts, cmp.Or(globErr, typeErr, s.addFilters(env, &opts))
}

// Ignoring returns the ignore rules that hold.
func (s *Selection) Ignoring(env *tool.Env) walker.Ignore {
	if s.NoIgnore {
		return walker.Ignore{}
	}
	rules := walker.Ignore{
		Names: []string{".rgignore", ".ignore"}, Parents: !s.NoIgnoreParent, Fold: s.IgnoreFileFold,
		Git: !s.NoIgnoreVCS, Exclude: !s.NoIgnoreVCS && !s.NoIgnoreExclude, Global: !s.NoIgnoreVCS && !s.NoIgnoreGlobal,
	}
	if env.Agent() {
		rules.Repo, rules.Folders, rules.Marker = walker.RepoOptional, []string{"node_modules", "__pycache__"}, "pyvenv.cfg"
		rules.AsGit, rules.Names[0] = true, env.Style.IgnoreFile
		if env.Style.IgnoreFile == "" {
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

func (s *Selection) extraRules(env *tool.Env, warn func(error)) []*ignore.Set {
	var sets []*ignore.Set
	for _, name := range s.IgnoreFile {
		text, err := env.Workspace.ReadInput(name, MaxListFile)
		if err != nil {
			warn(err)
			continue
		}
		set, err := ignore.Parse(string(text), ignore.Options{}) // as in ripgrep, IgnoreFileFold is not for these
		if err != nil {
			warn(fmt.Errorf("%s: %w", name, err))
		}
		sets = append(sets, set)
	}
	return sets
}

// AddGlobs appends globs to set, which it makes if there are any.
func AddGlobs(set *ignore.Set, globs []string, fold bool) (*ignore.Set, error) {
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

// readings returns globs, and in an agent style also what else a model may mean by each.
func readings(env *tool.Env, globs []string) ([]string, error) {
	if !env.Agent() {
		return slices.Clone(globs), nil
	}
	var all []string
	for _, glob := range globs {
		more, err := pathglob.Readings(glob)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

func (s *Selection) globs(env *tool.Env) (*ignore.Set, error) {
	globs, globErr := readings(env, s.Glob)
	folded, foldedErr := readings(env, s.IGlob)
	set, err := AddGlobs(nil, globs, s.GlobFold)
	if err := cmp.Or(globErr, foldedErr, err); err != nil {
		return nil, err
	}
	return AddGlobs(set, folded, true)
}

// FilterSet compiles globs as people write them on a command line, where "./" anchors and "#" is no comment.
func FilterSet(env *tool.Env, globs []string, fold bool) (*ignore.Set, error) {
	globs, err := readings(env, globs)
	if err != nil {
		return nil, err
	}
	for i, glob := range globs {
		if strings.HasPrefix(glob, "./") {
			globs[i] = glob[1:]
		} else if strings.HasPrefix(glob, "#") {
			globs[i] = `\` + glob
		}
	}
	return AddGlobs(nil, globs, fold)
}

// addFilters adds --include and its kin. A glob with a slash may start at the operand or at the workspace's folder.
func (s *Selection) addFilters(env *tool.Env, opts *walker.Options) error {
	include, includeErr := FilterSet(env, s.Include, s.FoldFilters)
	exclude, excludeErr := FilterSet(env, s.Exclude, s.FoldFilters)
	excludeDir, dirErr := FilterSet(env, s.ExcludeDir, s.FoldFilters)
	if err := cmp.Or(includeErr, excludeErr, dirErr); err != nil || cmp.Or(include, exclude, excludeDir) == nil {
		return err
	}
	Narrow(opts, func(fromOperand, typed string) func(string, bool) bool {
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

// Narrow makes an entry pass next as well as whatever opts already asks.
func Narrow(opts *walker.Options, next func(fromOperand, typed string) func(name string, isDir bool) bool) {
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
