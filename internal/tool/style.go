package tool

// A Style is a way to answer: data that tools go by, and the forms that it overrides.
type Style struct {
	Name string
	Profile

	// Render prints a result, or reports false to leave that to its WriteText. It may be nil.
	Render func(*Writer, Result) bool
	// Error gives the words for a failure, or "" to leave it its own. It may be nil.
	Error func(error) string
}

// A Profile is what a style needs the tools to do.
type Profile struct {
	// Agent cuts results to the budget, shows dot-files, and forgives the slips that models make.
	Agent bool
	// Whole lifts the budget of an agent style, for a result that a program reads.
	Whole bool

	IgnoreFile    string // the name of the style's own ignore files, if it has any
	NewestFirst   bool   // the order of grep and glob; otherwise it is by path
	AbsolutePaths bool   // glob gives them, in byte order

	ListDepth       int      // of ls; 0 is the whole tree
	ListLimit       int      // entries, if not the usual number of results
	ListSkips       []string // names of folders that ls leaves out, and tells of
	ListNamesFolder bool     // a listing starts with its folder

	CountLines     bool // read finds a file's number of lines, even where that takes reading on to its end
	NoGIF          bool // its models take no GIF
	SnippetContext int  // a change gives its new lines, with this many either side
	ShellDetails   bool // sh gives each command, its folder, its jobs and its process group
}

// Override returns the style with another form for one type of result.
func Override[R Result](style Style, render func(*Writer, R)) Style {
	usual := style
	style.Render = func(w *Writer, result Result) bool {
		if r, ok := result.(R); ok {
			render(w, r)
		} else {
			usual.write(w, result)
		}
		return true
	}
	return style
}

func (s *Style) write(w *Writer, r Result) {
	if s.Render == nil || !s.Render(w, r) {
		r.WriteText(w)
	}
}

// ErrorText returns the style's words for a failure.
func (s *Style) ErrorText(err error) string {
	if s.Error != nil {
		if text := s.Error(err); text != "" {
			return text
		}
	}
	return err.Error()
}
