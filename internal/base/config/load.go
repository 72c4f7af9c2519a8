package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/base/textfile"
)

// Flags are the settings that the command line gives.
type Flags struct {
	Style    string
	Roots    []string
	Files    []string
	Session  string
	ReadOnly bool
	Host     Host
}

// Names are the values that settings may name.
type Names struct {
	Styles []string // the first is the default
	Tools  []string // that a hook can see
}

// Load sums the user's config file, those that the environment and the flags
// name, the environment and the flags. Nothing comes from the working directory.
func Load(flags Flags, names Names) (*Config, error) {
	c := &Config{Style: names.Styles[0], Host: flags.Host}
	var loaded []fs.FileInfo
	for _, path := range slices.Concat(userFile(), variable("ADZE_CONFIG"), flags.Files) {
		path = ExpandHome(path)
		info, err := os.Stat(path)
		if err != nil {
			return nil, fault.Path("config file "+path, err)
		}
		if slices.ContainsFunc(loaded, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
			continue // its hooks must not run twice
		}
		if err := c.addFile(path, names); err != nil {
			return nil, err
		}
		loaded = append(loaded, info)
	}
	env := Config{Roots: variable("ADZE_ROOT"), Session: os.Getenv("ADZE_SESSION")}
	if name := os.Getenv("ADZE_STYLE"); name != "" && flags.Style == "" {
		if err := names.CheckStyle(name); err != nil {
			return nil, fmt.Errorf("ADZE_STYLE: %w", err)
		}
		env.Style = name
	}
	c.add(env)
	c.add(Config{Style: flags.Style, Roots: flags.Roots, Session: flags.Session, Guard: Guard{
		ReadOnly: flags.ReadOnly, DenyPaths: flags.Host.DenyPaths, DenyCommands: flags.Host.DenyCommands,
	}})
	return c, nil
}

// userFile returns the user's config file, if there is one to be seen: HOME may be another user's, as under sudo.
func userFile() []string {
	path, err := state.ConfigPath("config.toml")
	if err == nil {
		_, err = os.Lstat(path)
	}
	if err != nil {
		return nil
	}
	return []string{path}
}

func variable(name string) []string {
	if value := os.Getenv(name); value != "" {
		return []string{value}
	}
	return nil
}

// ExpandHome replaces a leading ~ that stands for the home folder.
func ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return home + path[1:]
		}
	}
	return path
}

// file is a config file: a Config, but with one root and one log.
type file struct {
	Config
	Root  *string `toml:"root"`
	Guard struct {
		Guard
		AuditLog string `toml:"audit_log"`
	} `toml:"guard"`
}

// maxFileSize is far above any real config file. A path such as /dev/zero must not fill the memory.
const maxFileSize = 1 << 20

// ReadFile reads a file of settings, which may be a pipe, and refuses one that is too big to be that.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxFileSize+1))
	if len(text) > maxFileSize {
		return nil, fault.New(fault.TooLarge, "it is over the limit of %d MiB; check that the right file is named", maxFileSize>>20)
	}
	return text, err
}

func (c *Config) addFile(path string, names Names) error {
	text, err := ReadFile(path)
	if err != nil {
		return fault.Path("config file "+path, err)
	}
	later, err := parse(text, filepath.Dir(path), names)
	if err != nil {
		return fault.New(fault.Invalid, "config file %s: %w", path, err)
	}
	c.add(later)
	return nil
}

// parse reads a config file. Relative paths in it start at dir.
func parse(text []byte, dir string, names Names) (Config, error) {
	var f file
	text, _ = textfile.Decode(text)
	decoder := toml.NewDecoder(bytes.NewReader(text))
	if err := decoder.DisallowUnknownFields().Decode(&f); err != nil {
		return Config{}, explain(err)
	}
	if f.Root != nil && *f.Root == "" {
		return Config{}, errors.New("root is empty; name a folder, or drop the key")
	}
	c := f.placed(dir)
	return c, c.check(names)
}

// placed returns the file's settings with each path made absolute.
func (f *file) placed(dir string) Config {
	place := func(path string) string {
		path = ExpandHome(path)
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(dir, path))
		}
		return path
	}
	c := f.Config
	c.Guard = f.Guard.Guard
	if f.Root != nil {
		c.Roots = []string{place(*f.Root)}
	}
	for i, rule := range c.Guard.DenyPaths {
		if strings.HasPrefix(rule, "./") { // to git, such a rule matches nothing
			c.Guard.DenyPaths[i] = rule[1:]
		}
	}
	if f.Guard.AuditLog != "" {
		c.AuditLogs = []string{place(f.Guard.AuditLog)}
	}
	for i, path := range c.SkillDirs {
		c.SkillDirs[i] = place(path)
	}
	for _, hook := range c.Hooks {
		for i, word := range hook.Run {
			// From the working directory, "./check" would be a cloned repository's program.
			hook.Run[i] = ExpandHome(word)
			if i == 0 && strings.Contains(filepath.ToSlash(word), "/") {
				hook.Run[i] = place(word)
			}
		}
	}
	return c
}
