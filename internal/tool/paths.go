package tool

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/lookalike"
	"adze/internal/base/typo"
	"adze/internal/base/workspace"
)

const (
	maxNearNames   = 3
	maxNamesJudged = 50_000
)

// Missing returns the error for a file that does not exist, with the names that may have been meant.
func (env *Env) Missing(p workspace.Path) error {
	if near := env.NearPaths(p.Given); len(near) > 0 {
		return fault.New(fault.NotFound, "%s: no such file; did you mean %s?", p.Given, strings.Join(near, ", or "))
	}
	return fault.New(fault.NotFound, "%s: no such file; look for it with glob or ls", p.Given)
}

// NearPaths respells the first part of path that does not exist.
func (env *Env) NearPaths(path string) []string {
	for dir, rest := path, ""; ; {
		name := filepath.Base(dir)
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
		names, err := env.namesIn(dir)
		if fault.CodeOf(err) == fault.NotFound {
			rest = filepath.Join(name, rest)
			continue
		}
		names = slices.DeleteFunc(names, workspace.IsTemp)
		if twin := lookalike.Among(names, name); twin != "" && env.visible(filepath.Join(dir, twin)) {
			twin = filepath.Join(dir, twin, rest)
			return []string{twin + " (" + lookalike.Explain(twin) + ")"}
		}
		var near []string
		for _, other := range nearNames(name, names) {
			if candidate := filepath.Join(dir, other, rest); env.visible(candidate) {
				near = append(near, candidate)
				if len(near) == maxNearNames {
					break
				}
			}
		}
		return near
	}
}

func (env *Env) namesIn(dir string) ([]string, error) {
	p, err := env.Workspace.Resolve(dir + string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	folder, err := env.Workspace.Open(p)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(maxNamesJudged)
}

// visible reports whether a file exists that no guard hides.
func (env *Env) visible(path string) bool {
	p, err := env.Workspace.Resolve(path)
	if err == nil {
		_, err = os.Lstat(p.Real)
	}
	return err == nil
}

// nearNames returns the names that resemble wanted, the nearest first.
func nearNames(wanted string, names []string) []string {
	stem := func(name string) string { return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name) }
	holds := func(long, short string) bool { return len(short) >= 3 && strings.Contains(long, short) }
	wanted = strings.ToLower(wanted)
	wantedStem := stem(wanted)
	distances := make(map[string]int)
	var near []string
	for _, name := range names {
		lower := strings.ToLower(name)
		d, s := typo.Distance(wanted, lower), stem(lower)
		if d <= min(3, (len(wantedStem)+2)/3) || s == wantedStem || holds(s, wantedStem) || holds(wantedStem, s) {
			distances[name], near = d, append(near, name)
		}
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], strings.Compare(a, b)) })
	return near
}

// Folder resolves a name that must be a folder's.
func (env *Env) Folder(name string) (workspace.Path, error) {
	p, err := env.Workspace.ResolveInput(name)
	if err != nil {
		return p, err
	}
	info, err := env.Workspace.Stat(name)
	switch {
	case fault.CodeOf(err) == fault.NotFound:
		if near := env.NearPaths(name); len(near) > 0 {
			return p, fault.New(fault.NotFound, "%s: no such folder; did you mean %s?", name, strings.Join(near, ", or "))
		}
		return p, fault.New(fault.NotFound, "%s: no such folder; list the one above it with ls", name)
	case err == nil && !info.IsDir():
		return p, fault.New(fault.Invalid, "%s is a file, not a directory; name its folder, or show it with read", name)
	case err != nil:
		return p, err
	}
	f, err := env.Workspace.Open(p) // one that cannot be read must not pass for empty
	if err != nil {
		return p, err
	}
	return p, f.Close()
}

// ReadText returns all of a file that a flag of tool names. A refusal is logged, as that of the call would be.
func (env *Env) ReadText(tool, name string, limit int64) (string, error) {
	data, err := env.Workspace.ReadInput(name, limit)
	if err != nil {
		env.LogRefusal(tool, []byte(name), err)
	}
	return string(data), err
}

// MayRead reports whether the guards allow a path.
func (env *Env) MayRead(path string) bool {
	_, err := env.Workspace.Resolve(path)
	return err == nil
}
