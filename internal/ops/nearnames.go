package ops

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/typo"
	"adze/internal/base/workspace"
)

const (
	maxNearNames   = 3
	maxNamesJudged = 50_000
)

// missing words the error for a file that does not exist, with the names that may have been meant.
func (o *Ops) missing(p workspace.Path) error {
	if near := o.nearPaths(p.Given); len(near) > 0 {
		return fault.New(fault.NotFound, "%s: no such file; did you mean %s?", p.Given, strings.Join(near, ", or "))
	}
	return fault.New(fault.NotFound, "%s: no such file; look for it with glob or ls", p.Given)
}

// nearPaths respells the first part of path that does not exist.
func (o *Ops) nearPaths(path string) []string {
	for dir, rest := path, ""; ; {
		name := filepath.Base(dir)
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
		names, err := o.namesIn(dir)
		if fault.CodeOf(err) == fault.NotFound {
			rest = filepath.Join(name, rest)
			continue
		}
		var near []string
		for _, other := range nearNames(name, names) {
			if candidate := filepath.Join(dir, other, rest); o.visible(candidate) {
				near = append(near, candidate)
				if len(near) == maxNearNames {
					break
				}
			}
		}
		return near
	}
}

func (o *Ops) namesIn(dir string) ([]string, error) {
	p, err := o.ws.Resolve(dir + string(filepath.Separator))
	if err != nil {
		return nil, err
	}
	folder, err := o.ws.Open(p)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(maxNamesJudged)
}

// visible reports whether a file exists that no guard hides.
func (o *Ops) visible(path string) bool {
	p, err := o.ws.Resolve(path)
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
