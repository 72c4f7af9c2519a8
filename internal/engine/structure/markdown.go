package structure

import "strings"

// Markdown has no tokens. Its preamble is the whole file, in which it finds the headings.
var markdown = Language{
	Name:       "markdown",
	extensions: "md markdown mdx",
	preamble:   readMarkdown,
	define:     func(*parser) {},
}

// A markdownReader finds headings a line at a time.
type markdownReader struct {
	*lexer
	open      []openHeading
	fence     string // what ends the code block, front matter or comment that the line is in
	paragraph Symbol // the paragraph that the line before belongs to, as the heading that it would be
	inBlock   bool   // the line before belongs to a list, a quotation, a table or HTML
	lastText  int    // the last line that was not blank
	marked    int    // the offset up to which spans are made
}

type openHeading struct{ symbol, level int }

func readMarkdown(l *lexer) {
	r := markdownReader{lexer: l, marked: l.pos}
	for ; l.pos < len(l.src); l.line++ {
		end := l.lineEnd()
		line := strings.TrimRight(l.src[l.pos:end], " \t\r")
		r.readLine(line)
		if line != "" {
			r.lastText = int(l.line)
		}
		l.pos = min(end+1, len(l.src))
	}
	r.closeSections(1, r.lastText)
	l.mark(Prose, r.marked, len(l.src))
}

func (r *markdownReader) readLine(line string) {
	content := strings.TrimLeft(line, " \t")
	indent := len(line) - len(content)
	paragraph := r.paragraph
	r.paragraph = Symbol{}
	level := len(content) - len(strings.TrimLeft(content, "#"))
	switch {
	case r.fence != "":
		closesFence := strings.HasPrefix(content, r.fence) && strings.Trim(content, r.fence[:1]) == ""
		if closesFence || r.fence == "-->" && strings.Contains(content, r.fence) {
			r.fence = ""
		}
	case content == "":
		r.inBlock = false
	case r.line == 1 && line == "---" && strings.Contains(r.src[r.pos:], "\n---"):
		r.fence = line
	case strings.HasPrefix(content, "~~~") || strings.HasPrefix(content, "```") && !strings.Contains(strings.TrimLeft(content, "`"), "`"):
		r.fence = content[:len(content)-len(strings.TrimLeft(content, content[:1]))]
	case indent > 3 || strings.HasPrefix(line, "\t"):
		r.paragraph = paragraph
	case strings.HasPrefix(content, "<!--") && !strings.Contains(content, "-->"):
		r.fence = "-->"
	case level >= 1 && level <= 6 && (level == len(content) || isSpace(content[level])):
		name := strings.TrimLeft(content[level:], " \t")
		start := r.pos + len(line) - len(name)
		if bare := strings.TrimRight(name, "#"); strings.HasSuffix(bare, " ") {
			name = strings.TrimSpace(bare)
		}
		r.addHeading(r.heading(name, content, start), level, r.pos, r.pos+len(line))
	case paragraph.Name != "" && strings.Trim(content, "=") == "":
		r.addHeading(paragraph, 1, paragraph.NameStart, r.pos+len(line))
	case paragraph.Name != "" && strings.Trim(content, "-") == "":
		r.addHeading(paragraph, 2, paragraph.NameStart, r.pos+len(line))
	case r.inBlock || startsMarkdownBlock(content):
		r.inBlock = true
	case paragraph.Name != "":
		r.paragraph = paragraph
	default:
		r.paragraph = r.heading(content, content, r.pos+indent)
	}
}

func startsMarkdownBlock(content string) bool {
	afterMarker := strings.TrimLeft(content, digits+".)-*+_")
	return tokenKind(content[0]).in("<>|") || afterMarker == "" || len(afterMarker) < len(content) && afterMarker[0] == ' '
}

// heading makes a symbol of the current line. Until the symbol is added, its EndLine is that of the section before.
func (r *markdownReader) heading(name, signature string, start int) Symbol {
	return Symbol{
		Name: name, Kind: Heading, Signature: signature, NameStart: start, NameEnd: start + len(name),
		Line: int(r.line), StartLine: int(r.line), EndLine: r.lastText,
	}
}

func (r *markdownReader) addHeading(s Symbol, level, start, end int) {
	r.inBlock = false
	if s.Name == "" {
		return
	}
	r.mark(Prose, r.marked, start)
	r.mark(Title, start, end)
	r.marked = end
	r.closeSections(level, s.EndLine)
	s.Name, s.Signature, s.Depth = oneLine(s.Name), oneLine(s.Signature), len(r.open)
	if s.Depth > 0 {
		s.Parent = r.found[r.open[s.Depth-1].symbol].Name
	}
	r.open = append(r.open, openHeading{len(r.found), level})
	r.found = append(r.found, s)
}

// closeSections ends the sections of the given level and deeper.
func (r *markdownReader) closeSections(level, endLine int) {
	for n := len(r.open); n > 0 && r.open[n-1].level >= level; n-- {
		r.found[r.open[n-1].symbol].EndLine = endLine
		r.open = r.open[:n-1]
	}
}
