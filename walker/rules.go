package walker

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/gitrepo"
	"adze/internal/base/ignore"
	"adze/internal/base/workspace"
)

// maxRuleFile is the size past which an ignore file is refused.
const maxRuleFile = 64 << 20

// A scoped set is a set of rules, with its place and its rank among the others.
type scoped struct {
	set  *ignore.Set
	base int // the length of its folder's abs, or fromTyped
	rank int // lower decides first; at one rank, the deeper folder does
}

const fromTyped = -1 // the set's paths start at the workspace's folder

// The ranks that follow those of Ignore.Names.
const (
	rankGit = 100 + iota
	rankExclude
	rankGlobal
	rankExtra
)

// rules are the sets that hold in a folder. Folders without ignore files share their parent's.
type rules struct {
	sets   []scoped // by rank
	active []scoped // sets, without git's where those do not hold
	nonGit []scoped // sets, without git's: those that hold for a tracked file
	inRepo bool
	repo   *repository // the nearest, under Ignore.AsGit
}

func (s *scoped) isGits() bool { return s.rank >= rankGit && s.rank != rankExtra }

func (r *rules) match(f *folder, name string, isDir bool) ignore.Verdict {
	return matchSets(r.active, f, name, isDir)
}

func matchSets(sets []scoped, f *folder, name string, isDir bool) ignore.Verdict {
	for i := range sets {
		s, dir := &sets[i], f.typed
		if !s.set.MayMatch(name) {
			continue
		}
		if s.base != fromTyped {
			dir = f.abs[s.base:]
		}
		if verdict := s.set.Match(dir, name, isDir); verdict != ignore.Unmatched {
			return verdict
		}
	}
	return ignore.Unmatched
}

// A ruleSource is a folder whose ignore files are wanted.
type ruleSource struct {
	abs   string
	has   func(name string) bool
	read  func(name string) (string, error)
	quiet bool // it only says whether a repository starts there

	outside bool // of the workspace's folder
}

// rulesAbove returns the rules that an operand inherits.
func (w *worker) rulesAbove(abs string) *rules {
	r := new(rules)
	for _, set := range slices.Backward(w.Ignore.Extra) {
		r.sets = append(r.sets, scoped{set, fromTyped, rankExtra})
	}
	w.activate(r)
	if !w.Ignore.Parents && !w.Ignore.Git && !w.Ignore.Exclude && !w.Ignore.Global && !w.Ignore.AsGit {
		return r
	}
	for end := range len(abs) - 1 {
		if abs[end] != '/' {
			continue
		}
		dir := abs[:end+1]
		r = w.addRules(r, ruleSource{
			abs:   dir,
			has:   func(name string) bool { _, err := os.Stat(dir + name); return err == nil },
			read:  func(name string) (string, error) { return w.readAbove(dir + name) },
			quiet: !w.Ignore.Parents,

			outside: !strings.HasPrefix(dir, w.workDir),
		})
	}
	return r
}

// rulesIn returns the rules for the entries of f, which has been listed.
func (w *worker) rulesIn(f *folder) *rules {
	if f.dots == 0 {
		return f.rules
	}
	return w.addRules(f.rules, ruleSource{abs: f.abs, has: f.holds, read: func(name string) (string, error) {
		it := f.find(name)
		if it.kind != Regular {
			return w.readLinked(f.real + name)
		}
		var file File
		var err error
		switch {
		case !f.unopened:
			err = f.handle.open(f.name(it), &file)
		case !w.ws.Confined():
			err = openByPath(f.real+name, &file)
		default:
			p, _ := w.ws.Literal(filepath.FromSlash(f.real + name)) // a denied file's rules hold too
			return w.readResolved(p)
		}
		if err != nil {
			return "", err
		}
		defer file.Close()
		return w.readRules(&file)
	}})
}

func (w *worker) addRules(inherited *rules, src ruleSource) *rules {
	opts := &w.Ignore
	var own []scoped
	load := func(name string, rank int, read func(string) (string, error)) {
		if set := w.parseRules(src.abs, name, read); !set.Empty() {
			own = append(own, scoped{set, len(src.abs), rank})
		}
	}
	hasGit := (opts.Git || opts.Exclude || opts.AsGit) && src.has(".git")
	startsRepo := opts.Repo != RepoIrrelevant && (hasGit || opts.Git && src.has(".jj"))
	strays := opts.Repo == RepoOptional && src.outside && !inherited.inRepo && !startsRepo
	if !src.quiet {
		for rank, name := range opts.Names {
			if src.has(name) {
				load(name, rank, src.read)
			}
		}
		if opts.Git && !strays && src.has(".gitignore") {
			load(".gitignore", rankGit, src.read)
		}
		if opts.Exclude && hasGit {
			load(".git/info/exclude", rankExclude, func(string) (string, error) { return w.readExclude(src.abs) })
		}
	}
	if own == nil && !startsRepo && !hasGit {
		return inherited
	}
	r := &rules{sets: own, inRepo: inherited.inRepo || startsRepo, repo: inherited.repo}
	if opts.AsGit && hasGit {
		r.repo = w.repositoryAt(src.abs)
	}
	for _, s := range inherited.sets {
		if !startsRepo || s.rank != rankGit && s.rank != rankExclude {
			r.sets = append(r.sets, s)
		}
	}
	w.activate(r)
	return r
}

// activate orders r's sets, and settles which of them hold.
func (w *worker) activate(r *rules) {
	git := r.inRepo || w.Ignore.Repo != RepoRequired
	for _, s := range r.sets {
		if git || !s.isGits() {
			r.active = append(r.active, s)
		}
	}
	if git && w.Ignore.Global {
		if global := w.globalExcludes(r.repo); !global.set.Empty() {
			r.active = append(r.active, global)
		}
	}
	slices.SortStableFunc(r.active, func(a, b scoped) int { return a.rank - b.rank })
	for _, s := range r.active {
		if !s.isGits() {
			r.nonGit = append(r.nonGit, s)
		}
	}
}

// parseRules reads an ignore file, and reports its faults. One that is not there has no rules.
func (w *worker) parseRules(dir, name string, read func(string) (string, error)) *ignore.Set {
	text, err := read(name)
	if err != nil {
		if code := fault.CodeOf(err); code != fault.NotFound && code != fault.IsDirectory {
			w.fail(&RuleError{fault.Path(w.ws.Rel(dir+name), err)})
		}
		return nil
	}
	set, err := ignore.Parse(text, ignore.Options{Fold: w.Ignore.Fold})
	if err != nil && w.mayQuote(dir+name) {
		w.fail(&RuleError{fmt.Errorf("%s: %w", w.ws.Rel(dir+name), err)})
	}
	return set
}

// readAbove reads an ignore file above an operand. Above the root it is a setting
// like git's own: it selects the same files as without a root, and is never shown.
func (w *worker) readAbove(path string) (string, error) {
	if strings.HasPrefix(path, w.workDir) {
		return w.readLinked(path)
	}
	return gitrepo.ReadFile(path)
}

// readLinked reads an ignore file that may be a link, or not a regular file at all.
func (w *worker) readLinked(path string) (string, error) {
	p, err := w.ws.Resolve(path)
	if err != nil {
		return "", err
	}
	return w.readResolved(p)
}

func (w *worker) readResolved(p workspace.Path) (string, error) {
	f, _, err := w.ws.OpenRegular(p)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return w.readRules(f)
}

func (w *worker) readRules(r io.Reader) (string, error) {
	w.ruleText.Reset()
	size, err := w.ruleText.ReadFrom(io.LimitReader(r, maxRuleFile+1))
	if size > maxRuleFile {
		return "", fault.New(fault.TooLarge, "an ignore file may hold at most %d MiB", maxRuleFile>>20)
	}
	return w.ruleText.String(), err
}

// mayQuote reports whether the caller may see the text of a file, which a fault in it quotes.
func (w *worker) mayQuote(path string) bool {
	_, err := w.ws.Resolve(path)
	return err == nil
}
