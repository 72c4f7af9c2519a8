package patch

import (
	"strconv"
	"strings"
)

// gitFile reads a file's part that starts with "diff --git OLD NEW". The lines of
// git's header follow, and then hunks, a binary patch or nothing.
func (p *unifiedParser) gitFile() error {
	header := p.at
	names, _ := p.after(header, gitMark)
	f := File{Commit: p.commit, Git: true}
	var from, to string
	for p.at++; ; p.at++ {
		if known, err := p.gitLine(&f, &from, &to); err != nil {
			return err
		} else if !known {
			break
		}
	}
	old, new := splitNames(strings.TrimRight(names, " \t"))
	if p.isNamePair(p.at) {
		if f.Op == Move || f.Op == Copy {
			old, new = from, to
		}
		left, right := p.gitName(p.at, old), p.gitName(p.at+1, new)
		left, right = absentOr(left, right), absentOr(right, left)
		if !f.agrees(old, left, Add) || !f.agrees(new, right, Delete) {
			return p.errorf("these --- and +++ lines disagree with the lines of 'diff --git' above them; make the diff again, or mend its names")
		}
		if left == noFile {
			f.Op = Add
		} else if right == noFile {
			f.Op = Delete
		}
		if old == "" || left != noFile && right != noFile {
			old, new = left, right
		}
		p.at += 2
	}
	body := p.at
	p.at = header
	if err := p.gitNames(&f, old, new, from, to); err != nil {
		return err
	}
	if f.OldMode == modeSubmodule || f.NewMode == modeSubmodule {
		return p.errorf("%s is a submodule, which only git can change", f.New)
	}
	p.at = body
	return p.gitBody(f)
}

// agrees reports whether name, from a --- or +++ line, says what git's header does. lacking is the operation that has no file on that side.
func (f *File) agrees(header, name string, lacking Op) bool {
	if name == noFile {
		return f.Op == lacking || f.Op == Update
	}
	if f.Op == lacking {
		return false
	}
	bareHeader, bareName := dropParts(header, 1), dropParts(name, 1)
	return header == "" || name == header || name == bareHeader || bareName == header || bareName == bareHeader && bareName != ""
}

func (p *unifiedParser) gitNames(f *File, old, new, from, to string) error {
	if f.Op != Move && f.Op != Copy {
		err := p.setNames(f, old, new, true)
		if f.Op == Add {
			f.Old = f.New
		}
		return err
	}
	f.Old, f.New = from, to
	if p.Strip != nil { // these have no a/ or b/
		f.Old, f.New = dropParts(from, *p.Strip-1), dropParts(to, *p.Strip-1)
	}
	if f.Old == "" || f.New == "" {
		return p.errorf("a rename or a copy lacks a name, or -p leaves nothing of it")
	}
	return nil
}

func (p *unifiedParser) gitBody(f File) (err error) {
	switch {
	case isStub(p.line(p.at)):
		return p.errStub()
	case p.starts(p.at, "GIT binary patch"):
		p.at++
		f.Binary, err = p.binary()
	default:
		p.creates = f.Op == Add
		err = p.hunks(&f)
	}
	if err != nil {
		return err
	}
	if bare := len(f.Hunks) == 0 && f.Binary == nil; bare && (f.Op == Update && f.OldMode == f.NewMode || f.Op != Delete && f.cutShort()) {
		return p.errCut("the change to " + f.New + " is missing after its header")
	}
	p.files = append(p.files, f)
	return nil
}

// cutShort reports whether the header of a part without hunks promises a new content.
func (f *File) cutShort() bool { return f.OldID != f.NewID && !isID(f.NewID, nil) }

// gitLine reads one line of git's header into f.
func (p *unifiedParser) gitLine(f *File, from, to *string) (known bool, err error) {
	if p.at >= p.Len() {
		return false, nil
	}
	for _, field := range [...]struct {
		prefix string
		op     Op
		mode   *int
		name   *string
	}{
		{"old mode ", f.Op, &f.OldMode, nil},
		{"new mode ", f.Op, &f.NewMode, nil},
		{"new file mode ", Add, &f.NewMode, nil},
		{"deleted file mode ", Delete, &f.OldMode, nil},
		{"rename from ", Move, nil, from},
		{"rename to ", Move, nil, to},
		{"copy from ", Copy, nil, from},
		{"copy to ", Copy, nil, to},
		{"similarity index ", f.Op, nil, nil},
		{"dissimilarity index ", f.Op, nil, nil},
	} {
		value, ok := p.after(p.at, field.prefix)
		if !ok {
			continue
		}
		if f.Op != Update && f.Op != field.op {
			return false, p.errorf("%s disagrees with the lines of the header above it; make the diff again", p.quoted())
		}
		f.Op = field.op
		if field.mode != nil {
			*field.mode, err = p.mode(value)
		} else if field.name != nil {
			if *field.name, _, ok = unquote(value); !ok {
				*field.name = value
			}
		}
		return true, err
	}
	value, ok := p.after(p.at, "index ")
	if !ok {
		return false, nil
	}
	ids, mode, _ := strings.Cut(strings.TrimSpace(value), " ")
	f.OldID, f.NewID, _ = strings.Cut(ids, "..")
	if mode != "" && f.OldMode|f.NewMode == 0 {
		f.OldMode, err = p.mode(mode)
		f.NewMode = f.OldMode
	}
	return true, err
}

// mode reads a mode, of which git keeps only the kind and one bit.
func (p *unifiedParser) mode(value string) (int, error) {
	mode, err := strconv.ParseUint(strings.TrimSpace(value), 8, 18)
	switch {
	case err != nil:
		return 0, p.errorf("%s holds no mode such as 100644", p.quoted())
	case mode == ModeLink || mode == modeSubmodule:
		return int(mode), nil
	case mode&0o100 != 0:
		return ModeExecutable, nil
	}
	return ModeFile, nil
}
