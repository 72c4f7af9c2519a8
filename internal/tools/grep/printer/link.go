package printer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A linkFormat is a parsed --hyperlink-format.
type linkFormat struct {
	parts   []linkPart
	hasLine bool
	ws      *workspace.Workspace
}

// A linkPart is text, or one of the variables that differ from link to link.
type linkPart struct{ text, variable string }

func expandLinkAlias(name string) string {
	const query = "://open?url=file://{path}&line={line}&column={column}"
	switch name {
	case "none":
		return ""
	case "default", "file":
		return "file://{host}{path}"
	case "cursor", "vscode", "vscode-insiders", "vscodium":
		return name + "://file{path}:{line}:{column}"
	case "grep+":
		return "grep+://{path}:{line}"
	case "kitty":
		return "file://{host}{path}#{line}"
	case "macvim":
		return "mvim" + query
	case "textmate":
		return "txmt" + query
	}
	return name
}

// parseLinkFormat returns nil for no links.
func parseLinkFormat(given string, opts *Options) (*linkFormat, error) {
	format := expandLinkAlias(given)
	if format == "" {
		return nil, nil
	}
	f := &linkFormat{ws: opts.Workspace}
	err := f.parse(format, opts.Hostname)
	uses := func(variable string) bool { return slices.Contains(f.parts, linkPart{variable: variable}) }
	scheme, _, hasScheme := strings.Cut(format, ":")
	switch f.hasLine = uses("line"); {
	case err != nil:
	case !uses("path"):
		err = errors.New("it needs {path}, unless it is an alias such as default, kitty or vscode")
	case uses("column") && !f.hasLine:
		err = errors.New("{column} needs {line} too")
	case !hasScheme || scheme == "" || strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+-.") != "":
		err = errors.New("it must start with a URL scheme, as file://{path} does")
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad hyperlink format %q: %w", given, err)
	}
	return f, nil
}

func (f *linkFormat) parse(format string, hostname string) error {
	for format != "" {
		part := linkPart{text: format[:1]}
		switch {
		case strings.HasPrefix(format, "{{") || strings.HasPrefix(format, "}}"):
			format = format[2:]
		case format[0] == '}':
			return errors.New("a '}' has no '{'; write }} for the character")
		case format[0] != '{':
			format = format[1:]
		default:
			name, rest, closed := strings.Cut(format[1:], "}")
			switch format, part.text = rest, ""; {
			case !closed:
				return errors.New("a '{' is never closed; write {{ for the character")
			case name == "path" || name == "line" || name == "column":
				part.variable = name
			case name == "host":
				part.text = hostname
			case name != "wslprefix":
				return fmt.Errorf("there is no variable {%s}; use path, line, column, host or wslprefix", name)
			case os.Getenv("WSL_DISTRO_NAME") != "":
				part.text = "wsl$/" + os.Getenv("WSL_DISTRO_NAME")
			}
		}
		f.parts = append(f.parts, part)
	}
	return nil
}

// encode returns a file's absolute path as a URL holds it. Bytes beyond ASCII stay, as terminals expect.
func (f *linkFormat) encode(shown string) string {
	p, err := f.ws.ResolveInput(shown)
	if err != nil || shown == "<stdin>" {
		return ""
	}
	path := filepath.ToSlash(p.Real)
	var encoded []byte
	if path[0] != '/' { // a drive
		encoded = append(encoded, '/')
	}
	for _, c := range []byte(path) {
		if letter := c | 0x20; c >= 0x80 || letter >= 'a' && letter <= 'z' || c >= '-' && c <= ':' || c == '_' || c == '~' {
			encoded = append(encoded, c)
		} else {
			encoded = fmt.Appendf(encoded, "%%%02X", c)
		}
	}
	return string(encoded)
}

// startLink opens a hyperlink to the file at hand, if it has one. A line or a column of 0 is the first.
func (p *standard) startLink(out []byte, line int64, column int) []byte {
	if p.link == "" {
		return out
	}
	out = append(out, "\x1b]8;;"...)
	for _, part := range p.links.parts {
		switch part.variable {
		case "path":
			out = append(out, p.link...)
		case "line":
			out = strconv.AppendInt(out, max(line, 1), 10)
		case "column":
			out = strconv.AppendInt(out, int64(max(column, 1)), 10)
		default:
			out = append(out, part.text...)
		}
	}
	return append(out, "\x1b\\"...)
}

func (p *standard) endLink(out []byte) []byte {
	if p.link == "" {
		return out
	}
	return append(out, "\x1b]8;;\x1b\\"...)
}
