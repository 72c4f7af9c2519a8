package editor

import (
	"io/fs"
	"maps"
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
	Stream  bool // it comes from a file or a pipe, and not from a parameter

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
		return patch.Parse(input, patch.Options{Strip: opts.Strip, Reverse: opts.Reverse, Stream: opts.Stream})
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
	parts, err := p.enterSubfolder(parts)
	if err != nil {
		return nil, err
	}
	for i := range parts {
		part := &parts[i]
		p.settleMove(part)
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
		added := j.result
		if p.opts.Encoding != nil { // stored wants it as it is before any encoding
			added, _, _ = patch.Apply(patch.Target{}, j.File)
		}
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
