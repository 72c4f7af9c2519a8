package edit

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/engine/index"
	"adze/internal/engine/search"
	"adze/internal/tool"
	"adze/internal/tool/files"
	"adze/walker"
)

// A subFile is a file that holds a match, or the reason why that is not known.
type subFile struct {
	path    workspace.Path
	operand bool
	hidden  bool // so it is left alone
	binary  bool // likewise
	legacy  bool // it holds no match, which may only be because it is not UTF-8
	err     error
}

// find returns the files with a match that are to be changed, in path order. It notes those that it leaves alone.
func (s *sub) find(ctx context.Context) ([]subFile, error) {
	opts := s.walk
	opts.SkipVCS, opts.MarkHidden, opts.Links = true, s.req.Hidden == nil, s.env.Agent() && !opts.Follow
	if !s.req.NoIndex && s.req.Encoding == "" && s.pattern.Needs() != nil {
		wantsBinary := s.req.Binary || s.pattern.SpansLines() || !s.env.Agent()
		defer files.Guide(s.env, &opts, index.Search{Needs: s.pattern.Needs(), Binary: wantsBinary, CheckStamps: true}).Close()
	}
	var links files.PassedLinks
	found, err := files.Gather(ctx, s.env, s.operands, opts, files.Gathering[subFile]{
		Reads: true,
		OnError: func(err error) {
			if files.IsRuleError(err) {
				s.notes = append(s.notes, err.Error())
			} else {
				s.unread = cmp.Or(s.unread, err)
			}
		},
		NewPick: func() func(*walker.Entry) (subFile, bool) {
			prober := files.NewProber(ctx, search.Options{Pattern: s.pattern, Terminator: '\n', CRLF: true, Encoding: textfile.Charset(s.req.Encoding)})
			return func(e *walker.Entry) (subFile, bool) {
				if opts.Links && links.Take(e) {
					return subFile{}, false
				}
				return s.probe(prober, e)
			}
		},
	})
	changed := s.setAside(found)
	covered := s.operands
	if len(changed) == 0 || s.req.FiltersPaths() {
		covered = nil
	}
	s.notes = append(s.notes, files.LinkNotes(links.Sample(s.env, covered))...)
	return changed, err
}

// probe reports whether e holds a match, or could not be searched.
func (s *sub) probe(prober *files.Prober, e *walker.Entry) (subFile, bool) {
	f := subFile{operand: e.Depth == 0, hidden: e.Hidden}
	if e.Kind == walker.Special {
		f.err = workspace.Regular(e.Path(), fs.ModeIrregular)
		return f, true
	}
	binary := search.Quit
	if f.operand || s.req.Binary {
		binary = search.AsText
	}
	outcome, err := prober.Search(e, binary)
	if err != nil {
		f.err = err
		return f, !f.hidden
	}
	f.binary = binary == search.Quit && outcome.Binary >= 0
	if outcome.Hits == 0 && (!f.binary || !prober.MatchesBinary(e, s.env.Agent())) {
		f.legacy = !f.hidden && !f.binary && (f.operand || s.beyondASCII) && s.isLegacy(e)
		if f.legacy {
			f.path.Given = e.Path()
		}
		return f, f.legacy
	}
	f.path, f.err = s.pathOf(e)
	return f, true
}

// isLegacy reports whether e is a text in an encoding that is neither named nor known by its mark.
func (s *sub) isLegacy(e *walker.Entry) bool {
	const most = 16 << 20
	if s.req.Encoding != "" {
		return false
	}
	content, err := s.env.Workspace.ReadInput(strings.Clone(e.Source()), most)
	return err == nil && !utf8.Valid(content) && textfile.MarkOf(content) == "" && !slices.Contains(content, 0)
}

// setAside returns the files that are to be changed, and notes how many others there are.
func (s *sub) setAside(found []subFile) (changed []subFile) {
	var hidden, binary []string
	var legacy files.Sample
	for _, f := range found {
		switch {
		case f.legacy:
			legacy.Add(f.path.Given)
		case f.hidden:
			hidden = append(hidden, f.path.Given)
		case f.binary:
			binary = append(binary, f.path.Given)
		default:
			changed = append(changed, f)
		}
	}
	s.noteLeftAlone(hidden, "hidden file", "hidden")
	s.noteLeftAlone(binary, "binary file", "text")
	if legacy.Paths != nil {
		s.notes = append(s.notes, "Not UTF-8, so a match may have been missed: "+legacy.String()+". Name the encoding with --encoding.")
	}
	return changed
}

// noteLeftAlone tells of files of one kind that hold a match, and of the flag that would change them.
func (s *sub) noteLeftAlone(paths []string, kind, flag string) {
	if len(paths) == 0 {
		return
	}
	var sample files.Sample
	for _, path := range paths {
		sample.Add(path)
	}
	verbs := " hold a match, and were left alone: "
	if len(paths) == 1 {
		verbs = " holds a match, and was left alone: "
	}
	note := tool.Count(len(paths), kind) + verbs + sample.String() + "."
	if option := s.env.Names.Option(flag); option != "" {
		note += " Use " + option + " to change such files too."
	}
	s.notes = append(s.notes, note)
}

func (s *sub) pathOf(e *walker.Entry) (p workspace.Path, err error) {
	source := strings.Clone(e.Source())
	if e.Depth == 0 || s.req.Follow {
		p, err = s.env.Workspace.Resolve(source)
	} else { // the walk has met no link on the way
		p, err = s.env.Workspace.Literal(filepath.FromSlash(source))
	}
	p.Given = e.Path()
	return p, err
}
