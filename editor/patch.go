package editor

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"adze/editor/internal/journal"
	"adze/editor/internal/patch"
	"adze/internal/base/fault"
	"adze/internal/base/parallel"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
)

// PatchOptions say how to read a patch.
type PatchOptions struct {
	Strip   *int // leading parts to drop from names; nil drops a/ and b/
	Reverse bool

	// Operation is create_file, update_file or delete_file if the patch is the
	// diff of one operation of the Responses API, on the file Path.
	Operation, Path string
}

// Patch applies a unified diff, a git diff or an envelope to the workspace's folder.
func (c *Change) Patch(input []byte, opts PatchOptions) error {
	parsed, err := parse(input, opts)
	if err != nil {
		return err
	}
	if parsed.Omitted != nil {
		c.notes = append(c.notes, "The diff names these differences without holding them, so they were not carried out (diff -N includes new and deleted files): "+listSome(parsed.Omitted)+".")
	}
	p := &patcher{Change: c, leaving: map[string]bool{}, emptied: map[string]bool{}}
	jobs, err := p.resolve(parsed.Files)
	for len(jobs) > 0 && err == nil {
		n := 1
		for n < len(jobs) && jobs[n].Commit == jobs[0].Commit {
			n++
		}
		err, jobs = p.commit(jobs[:n]), jobs[n:]
	}
	c.plan.Prune = slices.Sorted(maps.Keys(p.emptied))
	return err
}

func parse(input []byte, opts PatchOptions) (patch.Patch, error) {
	if opts.Strip != nil && *opts.Strip < 0 {
		return patch.Patch{}, fault.New(fault.Invalid, "-p %d is negative; it is the number of leading folders to drop from each name", *opts.Strip)
	}
	if opts.Operation == "" {
		return patch.Parse(input, patch.Options{Strip: opts.Strip, Reverse: opts.Reverse})
	}
	op := slices.Index([]string{patch.Update: "update_file", patch.Add: "create_file", patch.Delete: "delete_file"}, opts.Operation)
	if op < 0 {
		return patch.Patch{}, fault.New(fault.Invalid, "Unknown operation type '%s'; use create_file, update_file or delete_file", opts.Operation)
	}
	part, err := patch.ParseOperation(patch.Op(op), opts.Path, input)
	return patch.Patch{Files: []patch.File{part}}, err
}

// A patcher applies the parts of one patch in turn.
type patcher struct {
	*Change
	leaving map[string]bool // paths that the patch deletes or moves away, as it spells them
	emptied map[string]bool // folders above those

	// Git's moves and copies start from files as they were before their commit.
	atStart   map[*file]journal.State
	moving    map[*file]bool // it is still to be moved away, so its name is free
	displaced map[*file]bool // and another has taken that name
}

// A job is a part of a patch, and its files.
type job struct {
	*patch.File
	chain    []*patch.File // the part, and later ones that only go on to change the same text
	from, to *file

	// What the chain makes of the content that from had when it was read, if it was tried on that.
	tried  bool
	result []byte
	fits   []patch.Fit
	err    error
}

// resolve reads the files of all parts, and tries one job on each, on all cores.
func (p *patcher) resolve(parts []patch.File) ([]job, error) {
	var names []string
	for _, part := range parts {
		names = append(names, p.abs(part.Old), p.abs(part.New))
	}
	if err := p.Recover(names...); err != nil { // which names exist decides what some of them mean
		return nil, err
	}
	p.dropTrees(parts)
	parts = p.enterSubfolder(parts)
	for _, part := range parts {
		if part.Op == patch.Delete || part.Op == patch.Move {
			p.leaving[p.abs(part.Old)] = true
		}
	}
	jobs, err := p.readFiles(parts)
	if err != nil {
		return nil, err
	}
	jobs = p.chainJobs(jobs)
	tried := new(sync.Map)
	return jobs, parallel.Each(len(jobs), runtime.GOMAXPROCS(0), func(i int) error {
		if _, taken := tried.LoadOrStore(jobs[i].from, true); !taken {
			p.try(&jobs[i], jobs[i].from.Before.Data)
		}
		return nil
	})
}

// readFiles returns a job for each part, with its files locked and read.
func (p *patcher) readFiles(parts []patch.File) ([]job, error) {
	paths := make([]workspace.Path, 2*len(parts)) // the old and the new of each
	err := parallel.Each(len(parts), runtime.GOMAXPROCS(0), func(i int) (err error) {
		part := &parts[i]
		p.settleName(part)
		// Only a change of content goes through a link. All else is done to the link itself.
		follow := part.Op == patch.Update && part.OldMode != patch.ModeLink
		paths[2*i], err = p.allowedPath(part.Old, follow, part.Envelope)
		paths[2*i+1] = paths[2*i]
		if err == nil && part.New != part.Old {
			paths[2*i+1], err = p.allowedPath(part.New, false, part.Envelope)
		}
		return err
	})
	if err == nil {
		err = p.lock(paths...)
	}
	if err != nil {
		return nil, err
	}
	jobs := make([]job, len(parts))
	return jobs, parallel.Each(len(parts), runtime.GOMAXPROCS(0), func(i int) (err error) {
		j := &jobs[i]
		j.File, j.chain = &parts[i], []*patch.File{&parts[i]}
		if j.from, err = p.load(paths[2*i]); err != nil {
			return err
		}
		j.to, err = p.load(paths[2*i+1])
		if j.Uncopy {
			j.from, j.to = j.to, j.from
		}
		return err
	})
}

// chainJobs joins the jobs that change one text in turn, so that it is decoded, indexed and put together only once.
func (p *patcher) chainJobs(jobs []job) (joined []job) {
	snapshotted := map[*file]bool{} // a move or a copy needs it as it was between two commits
	for _, j := range jobs {
		snapshotted[j.from] = snapshotted[j.from] || j.Op == patch.Move || j.Op == patch.Copy
	}
	open := map[*file]int{}
	for _, j := range jobs {
		chainable := j.Chainable() && !snapshotted[j.from] && (p.opts.Encoding == nil || !j.CarriesBytes())
		if i, ok := open[j.from]; ok && chainable {
			joined[i].chain = append(joined[i].chain, j.File)
			continue
		}
		delete(open, j.from)
		delete(open, j.to)
		if chainable {
			open[j.from] = len(joined)
		}
		joined = append(joined, j)
	}
	return joined
}

func (p *patcher) target(content []byte) patch.Target {
	return patch.Target{Content: content, Encoding: p.opts.Encoding, Limit: MaxSize}
}

// try works out what a job makes of content.
func (p *patcher) try(j *job, content []byte) {
	if j.Op == patch.Add {
		content = nil
	}
	j.tried = true
	j.result, j.fits, j.err = patch.Apply(p.target(content), j.chain...)
	if j.err == nil || j.Op == patch.Delete {
		return
	}
	cells := p.cells(j.from, content) // the hunks may quote a notebook's cells, and not its JSON
	if cells == nil {
		return
	}
	if j.result, j.fits, j.err = patch.Apply(patch.Target{Content: cells.Sources(), Limit: MaxSize, Cells: true}, j.chain...); j.err == nil {
		j.result, j.err = cells.WithSources(j.result)
	}
}

// inspectJob refuses a job whose added lines would garble content, and stores a model's new file in the form of one that it replaces.
func (p *patcher) inspectJob(j *job, content []byte) (err error) {
	name := j.to.Path.Given
	byGit := j.NewID != "" // its lines come from real files
	switch {
	case len(j.Hunks) == 0 || j.Op == patch.Delete || j.NewMode == patch.ModeLink:
		return nil
	case j.Op == patch.Add && p.opts.Agent && !byGit:
		added, _, _ := patch.Apply(patch.Target{}, j.File) // as it is before any encoding
		j.result, err = p.stored(j.to, j.to.Before, added)
		j.to.rewritten = true
		return err
	}
	body, _, _ := textfile.DecodeAs(content, p.opts.Encoding)
	inspector := p.inspect(name, body)
	if byGit {
		inspector.vet = nil
	}
	for _, part := range j.chain {
		err := inspector.checkPart(part.Text('-'), part.Text('+'))
		if err != nil && !part.CarriesBytes() && !j.MadeFrom(content) {
			return err
		}
	}
	return nil
}

func (p *patcher) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.ws.Dir(), name)
}

// allowedPath resolves a name of the patch, if it may be changed.
func (p *patcher) allowedPath(name string, follow, home bool) (workspace.Path, error) {
	spelled := name
	if !home && strings.HasPrefix(name, "~") { // a diff's names are real ones
		spelled = "./" + name
	}
	path, err := p.path(spelled, follow)
	if err != nil {
		return path, err
	}
	path.Given = name
	switch {
	case !workspace.Within(p.ws.Dir(), path.Real):
		return path, fault.New(fault.Denied, "%s leads out of %s, so nothing was changed; a patch may only name files within the folder where it is applied", name, p.ws.Dir())
	case p.ws.VCSFolder(path) != "":
		return path, fault.New(fault.Denied, "%s lies in %s, which a patch may not change, so nothing was changed", name, p.ws.VCSFolder(path))
	case namesFolder(name):
		return path, workspace.Regular(name, fs.ModeDir)
	}
	return path, nil
}

func (p *patcher) path(name string, follow bool) (workspace.Path, error) {
	// Below a link that the patch takes away, a folder is about to stand.
	abs := p.abs(name)
	for dir := filepath.Dir(abs); len(dir) > len(p.ws.Dir()); dir = filepath.Dir(dir) {
		if p.leaving[dir] {
			link, err := p.ws.ResolveLink(dir)
			if err != nil {
				return link, err
			}
			return p.ws.Literal(link.Real + abs[len(dir):])
		}
	}
	if follow {
		return p.ws.Resolve(name)
	}
	return p.ws.ResolveLink(name)
}

// commit applies the parts that were made from one tree.
func (p *patcher) commit(jobs []job) error {
	p.atStart, p.moving, p.displaced = map[*file]journal.State{}, map[*file]bool{}, map[*file]bool{}
	for _, j := range jobs {
		if (j.Op == patch.Move || j.Op == patch.Copy) && j.from.After.Exists() {
			p.atStart[j.from] = j.from.After
			p.moving[j.from] = p.moving[j.from] || j.Op == patch.Move || j.Uncopy
		}
	}
	for _, j := range jobs {
		if _, used := p.atStart[j.from]; j.Op == patch.Delete && j.from.After.Exists() && !used {
			p.atStart[j.from], p.moving[j.from] = j.from.After, true
		}
	}
	for i := range jobs {
		if err := p.apply(&jobs[i]); err != nil {
			return err
		}
		if !jobs[i].Uncopy { // a file that is named many times is held once
			jobs[i].result = nil
		}
	}
	for _, j := range jobs {
		if j.Uncopy && (!j.to.After.Exists() || !bytes.Equal(j.to.After.Data, j.result)) {
			return errHoldsMore(j.from.Path.Given)
		}
	}
	return nil
}

// source returns the file that a part starts from.
func (p *patcher) source(j *job) (journal.State, error) {
	state := j.from.After
	if start, ok := p.atStart[j.from]; ok && (j.Op == patch.Copy || j.Op != patch.Update && p.displaced[j.from]) {
		state = start
	}
	name := j.from.Path.Given
	switch {
	case j.Op == patch.Add:
		return newFile(nil), nil
	case state.Kind == journal.Folder:
		return state, workspace.Regular(name, fs.ModeDir)
	case !state.Exists() && j.StartsEmpty():
		return newFile(nil), nil
	case !state.Exists() && j.Op == patch.Move && j.to.After.Exists():
		return state, fmt.Errorf("%w Since %s exists, the patch may be already applied", &PathError{Path: name, Kind: fault.NotFound}, j.New)
	case !state.Exists():
		return state, &PathError{Path: name, Kind: fault.NotFound}
	case state.Kind == journal.Link && j.OldMode != patch.ModeLink && (j.Hunks != nil || j.Binary != nil):
		return state, fault.New(fault.Conflict, "%s is a symbolic link, and the patch takes it for a file, so nothing was changed; patch the link's target, and move or delete the link on its own", name)
	case state.Kind != journal.Link && j.OldMode == patch.ModeLink:
		return state, fault.New(fault.Conflict, "%s is a file, and the patch takes it for a symbolic link, so nothing was changed", name)
	}
	return state, nil
}

func (p *patcher) apply(j *job) error {
	state, err := p.source(j)
	if err != nil {
		return err
	}
	if err := p.claimFiles(j); err != nil {
		return err
	}
	if !j.tried || !bytes.Equal(state.Data, j.from.Before.Data) { // an earlier part may have changed it
		p.try(j, state.Data)
	}
	if j.err != nil {
		return hunkError(j.from.Path.Given, j.err)
	}
	if err := p.inspectJob(j, state.Data); err != nil {
		return err
	}
	p.notes = append(p.notes, fitNotes(j.from.Path.Given, j.fits)...)
	if j.Op == patch.Delete && !j.Envelope && len(j.result) > 0 {
		return errHoldsMore(j.Old)
	}
	if j.Op == patch.Delete || j.Op == patch.Move && j.to != j.from || j.Uncopy {
		p.remove(j)
	}
	if j.Op != patch.Delete && !j.Uncopy {
		return p.put(j, state)
	}
	return nil
}

func (p *patcher) claimFiles(j *job) error {
	arrives := j.Op == patch.Add || j.to != j.from && !j.Uncopy
	if arrives && j.to.After.Exists() {
		if !p.moving[j.to] {
			return &PathError{Path: j.New, Kind: fault.Exists}
		}
		p.moving[j.to], p.displaced[j.to] = false, true
	}
	if j.Op != patch.Copy || j.Uncopy {
		if err := p.claim(j.from); err != nil || !arrives {
			return err
		}
	}
	return p.claim(j.to)
}

func errHoldsMore(name string) error {
	return fault.New(fault.Conflict, "%s holds more than the patch deletes, so nothing was changed; make the patch again from the file as it is now", name)
}

func (p *patcher) remove(j *job) {
	p.moving[j.from] = false
	if p.displaced[j.from] {
		p.displaced[j.from] = false
		return
	}
	j.from.After = journal.State{}
	// A diff knows no empty folders, so as with git they go.
	here, _ := os.Getwd()
	for dir := filepath.Dir(j.from.Path.Real); !j.Envelope && len(dir) > len(p.ws.Dir()) && dir != here && !p.emptied[dir]; dir = filepath.Dir(dir) {
		p.emptied[dir] = true
	}
}

// put gives the part's file its result, and the owner and the mode of state unless the patch gives another.
func (p *patcher) put(j *job, state journal.State) error {
	if j.Op == patch.Copy {
		state.Owner, state.Attrs, state.Mode = nil, nil, state.Mode.Perm()
	}
	switch state.Data = j.result; {
	case j.NewMode == patch.ModeLink:
		state.Kind, state.Mode, state.Attrs = journal.Link, 0, nil
		if len(state.Data) == 0 || slices.Contains(state.Data, 0) {
			return fault.New(fault.Invalid, "the patch gives the link %s no valid target, so nothing was changed", j.New)
		}
	case j.NewMode == j.OldMode || j.NewMode == 0:
	case state.Kind == journal.Link:
		state = newFile(j.result)
	case j.NewMode == patch.ModeExecutable:
		state.Mode = executable(state.Mode)
	default:
		state.Mode &^= 0o111
	}
	j.to.After = state
	if j.Op == patch.Move && j.to != j.from {
		j.to.from = j.from
		if j.from.from != nil && !j.from.Before.Exists() {
			j.to.from = j.from.from
		}
	}
	for _, fit := range j.fits {
		j.to.fuzz, j.to.loose = j.to.fuzz+fit.Fuzz, j.to.loose || fit.Loose
	}
	return nil
}
