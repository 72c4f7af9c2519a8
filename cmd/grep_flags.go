package cmd

import (
	"cmp"
	"errors"

	"adze/internal/engine/structure"
	"adze/internal/tools/grep"
	"adze/internal/tools/grep/printer"
)

// grepFlags is a request that is being put together from ripgrep's flags.
type grepFlags struct {
	grep.Request
	before, after, context *int
	unrestricted           int

	// What is asked for in place of a search.
	help, version, pcre2Version, typeList bool
	generate                              string
	noConfig                              bool
}

// request returns the request. Unless a flag gave the patterns, the first operand is one.
func (f *grepFlags) request(operands []string) grep.Request {
	req := f.Request
	if req.Pattern == nil && req.File == nil && req.Mode != printer.ModeFiles && len(operands) > 0 {
		req.Pattern, operands = operands[:1], operands[1:]
	}
	req.Path = operands
	req.Before, req.After = *cmp.Or(f.before, f.context, new(0)), *cmp.Or(f.after, f.context, new(0))
	return req
}

// patternOptions are the flags that say what matches.
func (f *grepFlags) patternOptions() optionGroup {
	setCase := func(ignore, smart bool) action { return does(func() { f.IgnoreCase, f.SmartCase = ignore, smart }) }
	engine := func(name string) action {
		return switches(func(on bool) {
			f.Engine = "default"
			if on {
				f.Engine = name
			}
		})
	}
	return optionGroup{"Patterns", []option{
		{"regexp", "e", "PATTERN", "search for PATTERN; repeatable, and every operand is then a path", listed(&f.Pattern), ""},
		{"file", "f", "FILE", "search for each line of FILE; - is stdin", listed(&f.File), ""},
		{"fixed-strings", "F", "", "take patterns as plain text", onOff(&f.Fixed), "no-fixed-strings"},
		{"ignore-case", "i", "", "match without regard to case", setCase(true, false), ""},
		{"smart-case", "S", "", "the same, unless a pattern holds a capital", setCase(false, true), ""},
		{"case-sensitive", "s", "", "let case count (the default)", setCase(false, false), ""},
		{"word-regexp", "w", "", "match whole words only", does(func() { f.Word, f.WholeLine = true, false }), ""},
		{"line-regexp", "x", "", "match whole lines only", does(func() { f.Word, f.WholeLine = false, true }), ""},
		{"in", "", "PART", "match only in definitions, code, comments or strings", oneOf(structure.Regions(), func(part string) { f.In = structure.Region(part) }), ""},
		{"multiline", "U", "", "let a match span lines", switches(func(on bool) { f.Multiline, f.StopOnNonmatch = on, f.StopOnNonmatch && !on }), "no-multiline"},
		{"multiline-dotall", "", "", "under -U, let . match a newline", onOff(&f.DotAll), "no-multiline-dotall"},
		{"crlf", "", "", "let $ match before CRLF", switches(func(on bool) { f.CRLF, f.NullData = on, f.NullData && !on }), "no-crlf"},
		{"no-unicode", "", "", `keep \w, \b, . and case to ASCII and bytes`, onOff(&f.NoUnicode), "unicode"},
		{"pcre2", "P", "", "allow look-around and back-references", engine("pcre2"), "no-pcre2"},
		{"engine", "", "NAME", "default, pcre2, or auto for whichever fits", oneOf(engines(), func(name string) { f.Engine = name }), ""},
		{"regex-size-limit", "", "SIZE", "refuse a pattern that compiles to more", sized(func(n int64) { f.RegexSizeLimit = max(n, 1) }), ""},
		{"dfa-size-limit", "", "SIZE", "cap each thread's cache of automaton states", sized(func(n int64) { f.DFASizeLimit = max(n, 1) }), ""},
		{"auto-hybrid-regex", "", "", "an old name for --engine auto", engine("auto"), "no-auto-hybrid-regex"},
		{"no-pcre2-unicode", "", "", "an old name for --no-unicode", onOff(&f.NoUnicode), "pcre2-unicode"},
	}}
}

// term adds a pattern that narrows the -e before it, or every pattern if there is none.
func (f *grepFlags) term(terms *[]grep.Term) action {
	return takes(func(pattern string) { *terms = append(*terms, grep.Term{Pattern: pattern, Of: len(f.Pattern)}) })
}

func engines() []string      { return []string{"default", "pcre2", "auto"} }
func colorChoices() []string { return []string{"auto", "always", "ansi", "never"} }

// fileOptions are the flags that say which files count.
func (f *grepFlags) fileOptions() optionGroup {
	depth := counts(func(n int) { f.MaxDepth = &n })
	return optionGroup{"Files", []option{
		{"glob", "g", "GLOB", "search only what matches GLOB, or with ! leave it out; beats ignore rules", listed(&f.Glob), ""},
		{"iglob", "", "GLOB", "the same, without regard to case", listed(&f.IGlob), ""},
		{"glob-case-insensitive", "", "", "treat every -g as --iglob", onOff(&f.GlobFold), "no-glob-case-insensitive"},
		{"include", "", "GLOB", "search only files that match GLOB and are not ignored", listed(&f.Include), ""},
		{"exclude", "", "GLOB", "leave out files that match GLOB", listed(&f.Exclude), ""},
		{"exclude-dir", "", "GLOB", "leave out folders that match GLOB", listed(&f.ExcludeDir), ""},
		{"type", "t", "TYPE", "search only files of TYPE; see --type-list", takes(f.ChooseType), ""},
		{"type-not", "T", "TYPE", "leave out files of TYPE", listed(&f.TypeNot), ""},
		{"type-add", "", "NAME:GLOB", "add to a type; NAME:include:TYPE,... adds whole types", listed(&f.TypeAdd), ""},
		{"type-clear", "", "TYPE", "forget the globs of TYPE", takes(f.ClearType), ""},
		{"hidden", ".", "", "include dot-names", chosen(&f.Hidden), "no-hidden"},
		{"unrestricted", "u", "", "once: --no-ignore; twice: --hidden too; three times: --binary too", action{set: f.unrestrict}, ""},
		{"follow", "L", "", "follow links", onOff(&f.Follow), "no-follow"},
		{"max-depth", "d", "N", "go at most N levels below each path", depth, ""},
		{"maxdepth", "", "N", "an old name for --max-depth", depth, ""},
		{"max-filesize", "", "SIZE", "leave out bigger files", sized(func(n int64) { f.MaxFilesize = &n }), ""},
		{"one-file-system", "", "", "stay on the file system of each path", onOff(&f.OneFileSystem), "no-one-file-system"},
		{"no-index", "", "", "do not use an index", onOff(&f.NoIndex), "index"},
		{"threads", "j", "N", "use N threads; 0 is one for each core", number(&f.Threads), ""},
	}}
}

func (f *grepFlags) unrestrict(string) error {
	switch f.unrestricted++; f.unrestricted {
	case 1:
		f.NoIgnore = true
	case 2:
		f.Hidden = new(true)
	case 3:
		f.Binary, f.Text = true, false
	default:
		return errors.New("-u can be given at most three times")
	}
	return nil
}

func (f *grepFlags) ignoreOptions() optionGroup {
	all := func(on bool) {
		f.NoIgnoreDot, f.NoIgnoreExclude, f.NoIgnoreGlobal, f.NoIgnoreParent, f.NoIgnoreVCS = on, on, on, on, on
	}
	one := func(part *bool) action {
		return switches(func(on bool) {
			if f.NoIgnore && !on { // the other parts stay off
				f.NoIgnore = false
				all(true)
			}
			*part = on
		})
	}
	return optionGroup{"Ignore rules", []option{
		{"no-ignore", "", "", "heed no ignore file but those of --ignore-file", switches(func(on bool) { f.NoIgnore = on; all(false) }), "ignore"},
		{"no-ignore-vcs", "", "", "heed none of git's rules", one(&f.NoIgnoreVCS), "ignore-vcs"},
		{"no-ignore-dot", "", "", "heed no .ignore or .rgignore", one(&f.NoIgnoreDot), "ignore-dot"},
		{"no-ignore-exclude", "", "", "do not heed .git/info/exclude", one(&f.NoIgnoreExclude), "ignore-exclude"},
		{"no-ignore-global", "", "", "do not heed git's core.excludesFile", one(&f.NoIgnoreGlobal), "ignore-global"},
		{"no-ignore-parent", "", "", "heed no ignore file above a path", one(&f.NoIgnoreParent), "ignore-parent"},
		{"no-require-git", "", "", "heed git's rules outside a repository too", onOff(&f.NoRequireGit), "require-git"},
		{"ignore-file", "", "FILE", "add the rules of FILE, below all others", listed(&f.IgnoreFile), ""},
		{"no-ignore-files", "", "", "drop every --ignore-file", onOff(&f.NoIgnoreFiles), "ignore-files"},
		{"ignore-file-case-insensitive", "", "", "match rules without regard to case", onOff(&f.IgnoreFileFold), "no-ignore-file-case-insensitive"},
	}}
}

func (f *grepFlags) readingOptions() optionGroup {
	encoding := action{undo: func() { f.Encoding = "" }, set: func(name string) error {
		f.Encoding = name
		if name == "" {
			return errors.New("the name is empty; give an encoding, or auto")
		}
		return nil
	}}
	return optionGroup{"Reading", []option{
		{"text", "a", "", "search binary files as text", switches(func(on bool) { f.Text, f.Binary = on, false }), "no-text"},
		{"binary", "", "", "search binary files, and say only that they match", switches(func(on bool) { f.Binary, f.Text = on, false }), "no-binary"},
		{"encoding", "E", "NAME", "decode files from NAME; auto heeds a byte-order mark, none not even that", encoding, "no-encoding"},
		{"null-data", "", "", "let NUL end a line", does(func() { f.NullData, f.CRLF = true, false }), ""},
		{"search-zip", "z", "", "search inside compressed files", switches(func(on bool) {
			f.SearchZip = on
			if on {
				f.Pre = ""
			}
		}), "no-search-zip"},
		{"pre", "", "PROGRAM", "search what PROGRAM prints for each file", takes(func(name string) { f.Pre, f.SearchZip = name, f.SearchZip && name == "" }), "no-pre"},
		{"pre-glob", "", "GLOB", "use --pre only on files that match GLOB", listed(&f.PreGlob), ""},
		{"mmap", "", "", "look for a NUL as in a mapped file: at its start, and in the lines shown", chosen(&f.Mmap), "no-mmap"},
	}}
}

func (f *grepFlags) resultOptions() optionGroup {
	mode := func(m printer.Mode) action {
		return switches(func(on bool) {
			if on {
				f.Mode, f.typeList = m, false
			} else if f.Mode == m {
				f.Mode = printer.ModeLines
			}
		})
	}
	context := func(side **int) action { return counts(func(n int) { *side, f.Passthru = &n, false }) }
	passthru := does(func() { f.Passthru, f.before, f.after, f.context = true, nil, nil, nil })
	return optionGroup{"Results", []option{
		{"and", "", "PATTERN", "select only the lines that match PATTERN too; repeatable", f.term(&f.And), ""},
		{"not", "", "PATTERN", "leave out the lines that match PATTERN; repeatable", f.term(&f.Not), ""},
		{"invert-match", "v", "", "select the lines that do not match", onOff(&f.Invert), "no-invert-match"},
		{"context", "C", "N", "show N lines around each match", context(&f.context), ""},
		{"before-context", "B", "N", "show N lines before each match", context(&f.before), ""},
		{"after-context", "A", "N", "show N lines after each match", context(&f.after), ""},
		{"show-function", "", "", "show the line that names the function of each match", onOff(&f.ShowFunction), ""},
		{"function-context", "W", "", "show the whole function of each match", onOff(&f.FunctionContext), ""},
		{"passthru", "", "", "show every line", passthru, ""},
		{"passthrough", "", "", "another name for --passthru", passthru, ""},
		{"only-matching", "o", "", "show each match alone", onOff(&f.OnlyMatching), ""},
		{"replace", "r", "TEXT", "show TEXT, with $1 and $name, in place of each match", takes(func(text string) { f.Replace = &text }), ""},
		{"files-with-matches", "l", "", "list the files that match", mode(printer.ModeWithMatches), ""},
		{"files-without-match", "", "", "list the files that do not", mode(printer.ModeWithoutMatch), ""},
		{"files", "", "", "list the files that would be searched", mode(printer.ModeFiles), ""},
		{"count", "c", "", "count each file's matching lines", mode(printer.ModeCount), ""},
		{"count-matches", "", "", "count each file's matches", mode(printer.ModeCountMatches), ""},
		{"include-zero", "", "", "show counts of 0 too", onOff(&f.IncludeZero), "no-include-zero"},
		{"json", "", "", "print ripgrep's JSON Lines", mode(printer.ModeJSON), "no-json"},
		{"quiet", "q", "", "print nothing, and stop at the first match", onOff(&f.Quiet), ""},
		{"forbid", "", "", "exit 1 on a match, 0 on none, and 2 if no file was searched", onOff(&f.Forbid), "no-forbid"},
		{"format", "", "NAME", "report matches to CI: github for annotations, or sarif", oneOf(printer.ReportFormats(), func(name string) { f.Format = name }), ""},
		{"max-count", "m", "N", "stop after N matching lines in each file", counts(func(n int) { f.MaxCount = new(int64(n)) }), ""},
		{"stop-on-nonmatch", "", "", "leave a file after its first run of matching lines", does(func() { f.StopOnNonmatch, f.Multiline = true, false }), ""},
		{"limit", "", "N", "show at most N matching lines, or listed files; 0 is no limit", counts(func(n int) { f.Limit = &n }), ""},
		{"offset", "", "N", "skip the first N of them", number(&f.Offset), ""},
		{"spill", "", "", spillHelp, onOff(&f.Spill), "no-spill"},
		{"timeout", "", "DURATION", "give up after DURATION, with what was found", action{set: f.Timeout.Set}, ""},
		{"sort", "", "KEY", "order files by path, modified, accessed or created", oneOf(grep.SortKeys(), func(key string) { f.Sort, f.Sortr = key, "" }), ""},
		{"sortr", "", "KEY", "the same, in reverse", oneOf(grep.SortKeys(), func(key string) { f.Sort, f.Sortr = "", key }), ""},
		{"sort-files", "", "", "an old name for --sort path", switches(func(bool) { f.Sort, f.Sortr = "", "" }), "no-sort-files"},
		{"stats", "", "", "sum up the search at its end", onOff(&f.Stats), "no-stats"},
	}}
}

func (f *grepFlags) layoutOptions() optionGroup {
	gap := escaped(func(s string) { f.ContextSeparator, f.NoContextSeparator = &s, false })
	gap.undo = func() { f.NoContextSeparator = true }
	buffered := func(byLine bool) action {
		return switches(func(on bool) {
			f.LineBuffered = nil
			if on {
				f.LineBuffered = &byLine
			}
		})
	}
	return optionGroup{"Layout", []option{
		{"line-number", "n", "", "show line numbers, as on a terminal", does(func() { f.LineNumber = new(true) }), ""},
		{"no-line-number", "N", "", "show no line numbers", does(func() { f.LineNumber = new(false) }), ""},
		{"with-filename", "H", "", "show the path even for one file", does(func() { f.WithFilename = new(true) }), ""},
		{"no-filename", "I", "", "show no paths", does(func() { f.WithFilename = new(false) }), ""},
		{"heading", "", "", "show each path once, above its lines, as on a terminal", chosen(&f.Heading), "no-heading"},
		{"column", "", "", "show the column of the first match", chosen(&f.Column), "no-column"},
		{"byte-offset", "b", "", "show each line's offset in its file", onOff(&f.ByteOffset), "no-byte-offset"},
		{"vimgrep", "", "", "show PATH:LINE:COLUMN:TEXT for each match", onOff(&f.Vimgrep), ""},
		{"pretty", "p", "", "colours, headings and line numbers", does(func() { f.Color, f.Heading, f.LineNumber = "always", new(true), new(true) }), ""},
		{"null", "0", "", "end each path with a NUL", onOff(&f.Null), ""},
		{"trim", "", "", "drop each line's indentation", onOff(&f.Trim), "no-trim"},
		{"max-columns", "M", "N", "leave out lines of more than N bytes", number(&f.MaxColumns), ""},
		{"max-columns-preview", "", "", "show the start of such lines", onOff(&f.Preview), "no-max-columns-preview"},
		{"color", "", "WHEN", "auto, always, ansi or never", oneOf(colorChoices(), func(when string) { f.Color = when }), ""},
		{"colors", "", "SPEC", "change a colour, as in match:fg:blue or path:style:bold", listed(&f.Colors), ""},
		{"hyperlink-format", "", "URL", "link paths, as in file://{host}{path}, or by a name such as vscode", text(&f.HyperlinkFormat), ""},
		{"hostname-bin", "", "PROGRAM", "let PROGRAM say what {host} is", text(&f.HostnameBin), ""},
		{"path-separator", "", "BYTE", "show this in place of each slash", escaped(func(s string) { f.PathSeparator = s }), ""},
		{"context-separator", "", "TEXT", "show this in place of --", gap, "no-context-separator"},
		{"field-match-separator", "", "TEXT", "show this in place of :", escaped(func(s string) { f.FieldMatchSeparator = &s }), ""},
		{"field-context-separator", "", "TEXT", "show this in place of -", escaped(func(s string) { f.FieldContextSeparator = &s }), ""},
		{"line-buffered", "", "", "write each result at once", buffered(true), "no-line-buffered"},
		{"block-buffered", "", "", "join results into few writes", buffered(false), "no-block-buffered"},
	}}
}

func (f *grepFlags) otherOptions() optionGroup {
	return optionGroup{"Other", []option{
		{"no-messages", "", "", "say nothing of files that cannot be read", onOff(&f.NoMessages), "messages"},
		{"no-ignore-messages", "", "", "say nothing of faults in ignore files", onOff(&f.NoIgnoreMessages), "ignore-messages"},
		{"debug", "", "", "name on stderr each path that an ignore rule leaves out", onOff(&f.Debug), ""},
		{"trace", "", "", "another name for --debug", onOff(&f.Debug), ""},
		{"no-config", "", "", "do not read the file that RIPGREP_CONFIG_PATH names", onOff(&f.noConfig), ""},
		{"type-list", "", "", "list the types of file", onOff(&f.typeList), ""},
		{"generate", "", "KIND", "print man, or complete-bash, -zsh, -fish or -powershell", oneOf(generated(), func(kind string) { f.generate = kind }), ""},
		{"pcre2-version", "", "", "say what -P runs on", onOff(&f.pcre2Version), ""},
		{"version", "V", "", "print the version", onOff(&f.version), ""},
		{"help", "h", "", "print this help", onOff(&f.help), ""},
	}}
}

func (f *grepFlags) options() []optionGroup {
	return []optionGroup{
		f.patternOptions(), f.resultOptions(), f.fileOptions(), f.ignoreOptions(), f.readingOptions(), f.layoutOptions(), f.otherOptions(),
	}
}
