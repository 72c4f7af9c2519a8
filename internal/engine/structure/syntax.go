package structure

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	goparser "go/parser"
	goscanner "go/scanner"
	gotoken "go/token"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"adze/internal/base/textfile"
)

// A SyntaxError is the first fault found in a file.
type SyntaxError struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

func (p *parser) faultAt(i int, reason string) *SyntaxError {
	return &SyntaxError{Line: int(p.token(i).line), Reason: reason}
}

// MaxChecked is the size in bytes of the largest file whose syntax is checked.
const MaxChecked = 4 << 20

// Broke returns the fault that a change brought into a file. It returns nil if the file had one before.
func Broke(path string, before, after []byte) *SyntaxError {
	if lang := ByName(path); lang != nil && lang.onlyRenames(before, after) {
		return nil
	}
	fault := Check(path, after)
	if fault == nil || len(before) > MaxChecked || Check(path, before) != nil {
		return nil
	}
	return fault
}

// Check returns the first fault of syntax in a file, or nil if it finds none or does not know the language.
// Go, JSON and TOML are parsed. Elsewhere it finds unpaired brackets, quotes and block keywords.
func Check(path string, src []byte) *SyntaxError {
	src = textfile.TrimBOM(src)
	if len(src) > MaxChecked || len(bytes.TrimSpace(src)) == 0 {
		return nil
	}
	lang := Detect(path, src)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".jsonc" || extension == ".json" && allowsComments(path):
		lang = &typescript
	case extension == ".json":
		return checkJSON(src)
	case extension == ".toml":
		return checkTOML(src)
	case lang == &golang:
		return checkGo(src)
	case lang == nil:
		return nil
	}
	l := lex(lang, src, false)
	defer l.release()
	if len(l.conditionals) > 0 {
		l.hidden = false
		l.fail(l.conditionals[len(l.conditionals)-1].line, "`#if` is not closed")
	}
	if l.fault == nil && lang.check != nil {
		return lang.check(newParser(l))
	}
	return l.fault
}

// allowsComments reports whether a .json file is read by a tool that takes comments and trailing commas.
func allowsComments(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig") ||
		words("devcontainer.json .devcontainer.json .eslintrc.json").has(name) || filepath.Base(filepath.Dir(path)) == ".vscode"
}

func checkGo(src []byte) *SyntaxError {
	files := gotoken.NewFileSet()
	_, err := goparser.ParseFile(files, "", src, goparser.SkipObjectResolution)
	list, ok := errors.AsType[goscanner.ErrorList](err)
	if !ok || len(list) == 0 {
		return nil
	}
	// The position's own line would obey //line comments.
	return &SyntaxError{Line: lineAt(src, min(list[0].Pos.Offset, len(src)-1)), Reason: oneLine(list[0].Msg)}
}

func checkJSON(src []byte) *SyntaxError {
	if json.Valid(src) {
		return nil
	}
	fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(src, new(json.RawMessage)))
	if !ok {
		return nil
	}
	return &SyntaxError{Line: lineAt(src, int(fault.Offset)-1), Reason: fault.Error()}
}

func checkTOML(src []byte) *SyntaxError {
	const mostDecoded = 64 << 10 // decoding also finds keys that are repeated, but in quadratic time
	if len(src) > mostDecoded {
		return parseTOML(src)
	}
	err := toml.Unmarshal(src, new(map[string]any))
	if err == nil {
		return nil
	}
	fault := &SyntaxError{Line: 1, Reason: oneLine(strings.TrimPrefix(err.Error(), "toml: "))}
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		fault.Line, _ = located.Position()
	}
	return fault
}

func parseTOML(src []byte) *SyntaxError {
	var p unstable.Parser
	p.Reset(src)
	for p.NextExpression() {
	}
	fault, ok := errors.AsType[*unstable.ParserError](p.Error())
	if !ok {
		return nil
	}
	return &SyntaxError{Line: lineAt(src, cap(src)-cap(fault.Highlight)), Reason: oneLine(fault.Message)}
}

func lineAt(src []byte, offset int) int {
	return 1 + bytes.Count(src[:max(0, min(offset, len(src)))], []byte("\n"))
}
