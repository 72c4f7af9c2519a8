package editor

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"adze/editor/internal/journal"
	"adze/editor/internal/patch"
	"adze/internal/base/fault"
)

// Git's names start at the top of the repository, but those of git diff --relative, of another
// project's patch and of a model start at the working folder. This file decides which it is.

// A subfolder is the working folder, where that lies below the top of a repository.
type subfolder struct {
	*patcher
	top    string
	prefix string // from the top, with a last slash
}

// enterSubfolder makes names that start at the top of the repository start here. It returns
// the parts without those for files elsewhere, which git leaves out too.
func (p *patcher) enterSubfolder(parts []patch.File) ([]patch.File, error) {
	top := journal.RepoOf(p.ws.Dir())
	if top == "" || top == p.ws.Dir() || parts[0].Envelope {
		return parts, nil
	}
	s := subfolder{p, top, strings.TrimPrefix(filepath.ToSlash(p.ws.Dir()[len(top):]), "/") + "/"}
	if fromTop, err := s.startAtTop(parts); !fromTop {
		return parts, err
	}
	var kept []patch.File
	var left []string
	for _, f := range parts {
		switch {
		case s.holds(f):
			f.Old, f.New, f.Prefixed = f.Old[len(s.prefix):], f.New[len(s.prefix):], ""
		case strings.HasPrefix(f.Old, s.prefix) || strings.HasPrefix(f.New, s.prefix): // it moves across the border, and is refused for that
			f.Old, f.New = filepath.Join(top, f.Old), filepath.Join(top, f.New)
		default:
			left = append(left, f.New)
			continue
		}
		kept = append(kept, f)
	}
	if kept == nil {
		return nil, fault.New(fault.Invalid, "all of the diff's files lie outside this folder (%s), so nothing was changed; apply it at the top of the repository, %s", listSome(left), top)
	}
	if left != nil {
		p.notes = append(p.notes, fmt.Sprintf("Not applied, as with git apply, because they lie outside this folder: %s. Apply the diff at the top of the repository for those.", listSome(left)))
	}
	return kept, nil
}

// holds reports whether a part's names, taken from the top, lie in the subfolder.
func (s subfolder) holds(f patch.File) bool {
	return strings.HasPrefix(f.Old, s.prefix) && strings.HasPrefix(f.New, s.prefix)
}

// startAtTop reports whether the names of parts start at the top. It fails if they may as well start here.
func (s subfolder) startAtTop(parts []patch.File) (bool, error) {
	lead, doubtful := 0, false // of the top over the subfolder
	for i := range parts {
		f := &parts[i]
		if !f.Git && !s.holds(*f) || filepath.IsAbs(f.Old) {
			return false, nil
		}
		if needsFile(f) {
			here, atTop := s.agreements(f)
			lead += int(atTop - here)
			doubtful = doubtful || here >= fitting
		}
	}
	switch {
	case lead != 0:
		return lead > 0, nil
	case slices.ContainsFunc(parts, s.holds):
		return true, nil
	case doubtful || s.addsByGit(parts):
		return false, fault.New(fault.Ambiguous, "%s may be a file of this folder or of the top of the repository, where git's names start, so nothing was changed; apply the diff in %s, or for this folder put %s before its names", parts[0].New, s.top, s.prefix)
	}
	return false, nil
}

// An agreement is how well a file suits a part of a patch.
type agreement int

const (
	missing agreement = iota
	present
	fitting
	hashed // git's index line names its content, before or after the change
)

// agreements returns how well the two files that a part may mean suit it. They are read only if both exist.
func (s subfolder) agreements(f *patch.File) (here, atTop agreement) {
	topName := filepath.Join(s.top, f.Old)
	switch existsHere, existsAtTop := s.exists(f.Old), s.exists(topName); {
	case existsHere && existsAtTop:
		return s.agreement(f, f.Old), s.agreement(f, topName)
	case existsHere:
		return present, missing
	case existsAtTop:
		return missing, present
	}
	return missing, missing
}

func (s subfolder) agreement(f *patch.File, name string) agreement {
	switch content, ok := s.content(name); {
	case ok && (f.MadeFrom(content) || f.Op != patch.Delete && f.Gives(content)):
		return hashed
	case s.fits(f, name):
		return fitting
	}
	return present
}

// addsByGit reports whether parts only add files that could go to the top, with true hashes, which a model cannot write.
func (s subfolder) addsByGit(parts []patch.File) bool {
	for i := range parts {
		f := &parts[i]
		folder := filepath.Dir(f.New)
		if f.Op != patch.Add || s.exists(folder) && !s.exists(filepath.Join(s.top, folder)) {
			return false
		}
		if content, _, err := patch.Apply(patch.Target{Limit: MaxSize}, f); err != nil || !f.Gives(content) {
			return false
		}
	}
	return true
}
