package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"adze/internal/base/config"
)

// ExcludesFile returns core.excludesFile as git finds it in r, or its default.
func (r Repo) ExcludesFile() string {
	l := &configLoader{repo: r}
	l.loadAll()
	if l.wantsRemotes { // a condition on the remotes also sees those that later files set
		l = &configLoader{repo: r, remotes: l.remoteURLs()}
		l.loadAll()
	}
	path, isSet := lastValue(l.settings, "core.excludesfile")
	if !isSet {
		return defaultExcludesFile()
	}
	return pathFrom(r.top, config.ExpandHome(path))
}

// UserExcludesFile returns core.excludesFile as ripgrep finds it: in the user's and the system's config, without what they include.
func UserExcludesFile() string {
	for _, file := range slices.Backward(append([]string{systemConfig()}, userConfigs()...)) {
		text, _ := ReadFile(file)
		for _, s := range slices.Backward(parseConfig(text)) {
			if strings.HasSuffix(s.key, ".excludesfile") && s.value != "" {
				return config.ExpandHome(s.value)
			}
		}
	}
	return defaultExcludesFile()
}

func configHome() string { return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), config.ExpandHome("~/.config")) }

func defaultExcludesFile() string { return filepath.Join(configHome(), "git", "ignore") }

func systemConfig() string { return cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig") }

// userConfigs returns the user's config files, of which the later wins.
func userConfigs() []string {
	if path := os.Getenv("GIT_CONFIG_GLOBAL"); path != "" {
		return []string{path}
	}
	return []string{filepath.Join(configHome(), "git", "config"), config.ExpandHome("~/.gitconfig")}
}

func lastValue(settings []setting, key string) (value string, isSet bool) {
	for _, s := range slices.Backward(settings) {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

// Limits on includes, which may form a loop. The depth is git's.
const (
	maxIncludeDepth = 10
	maxConfigFiles  = 200
)

// A configLoader gathers the settings of all of git's config files, in the order in which git reads them.
type configLoader struct {
	repo         Repo
	remotes      []string // their URLs
	wantsRemotes bool
	files        int
	settings     []setting
}

func (l *configLoader) loadAll() {
	if !isTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		l.load(systemConfig(), 0)
	}
	for _, file := range userConfigs() {
		l.load(file, 0)
	}
	if l.repo.top != "" {
		l.load(l.repo.commonDir+"/config", 0)
		if value, _ := lastValue(l.settings, "extensions.worktreeconfig"); isTrue(value) {
			l.load(l.repo.gitDir+"/config.worktree", 0)
		}
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		key, isSet := os.LookupEnv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		if !isSet {
			break
		}
		l.add(setting{strings.ToLower(key), os.Getenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))}, "", 0)
	}
}

func (l *configLoader) load(file string, depth int) {
	l.files++
	if depth > maxIncludeDepth || l.files > maxConfigFiles {
		return
	}
	text, _ := ReadFile(file)
	dir, _ := filepath.Split(file)
	for _, s := range parseConfig(text) {
		l.add(s, dir, depth)
	}
}

// add takes in a setting of a file in the folder dir.
func (l *configLoader) add(s setting, dir string, depth int) {
	l.settings = append(l.settings, s)
	condition, isConditional := cutAround(s.key, "includeif.", ".path")
	if s.key == "include.path" || isConditional && l.holds(condition, dir) {
		l.load(pathFrom(dir, config.ExpandHome(s.value)), depth+1)
	}
}

func cutAround(text, prefix, suffix string) (middle string, found bool) {
	middle, hasPrefix := strings.CutPrefix(text, prefix)
	middle, hasSuffix := strings.CutSuffix(middle, suffix)
	return middle, hasPrefix && hasSuffix
}

func (l *configLoader) remoteURLs() (urls []string) {
	for _, s := range l.settings {
		if _, isURL := cutAround(s.key, "remote.", ".url"); isURL {
			urls = append(urls, s.value)
		}
	}
	return urls
}

// holds evaluates the condition of an includeIf section of a file in the folder dir.
func (l *configLoader) holds(condition, dir string) bool {
	if l.repo.top == "" {
		return false
	}
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "gitdir":
		return matches(gitDirPattern(pattern, dir), realPath(l.repo.gitDir))
	case "gitdir/i":
		return matches(strings.ToLower(gitDirPattern(pattern, dir)), strings.ToLower(realPath(l.repo.gitDir)))
	case "onbranch":
		head, _ := ReadFile(l.repo.gitDir + "/HEAD")
		branch, onBranch := strings.CutPrefix(firstLine(head), "ref: refs/heads/")
		return onBranch && matches(pattern, branch)
	case "hasconfig":
		pattern, aboutRemotes := strings.CutPrefix(pattern, "remote.*.url:")
		l.wantsRemotes = true
		return aboutRemotes && slices.ContainsFunc(l.remotes, func(url string) bool { return matches(pattern, url) })
	}
	return false
}

// gitDirPattern makes the pattern of a gitdir condition, in a file in the folder dir, absolute.
func gitDirPattern(pattern, dir string) string {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return realPath(config.ExpandHome("~")) + pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		return realPath(dir) + pattern[1:]
	case !filepath.IsAbs(pattern):
		return "**/" + pattern
	}
	return pattern
}

func realPath(path string) string {
	real, _ := filepath.EvalSymlinks(path)
	return filepath.ToSlash(cmp.Or(real, path))
}

// matches is git's match of a condition's pattern, in which a slash at the end stands for all that lies below.
func matches(pattern, text string) bool {
	if strings.HasSuffix(pattern, "/") {
		pattern += "**/*"
	}
	return doublestar.MatchUnvalidated(pattern, text)
}
