package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

//go:embed oracles
var oracleFiles embed.FS

// A definition is a function, method or type, as adze and an oracle must agree on it.
type definition struct {
	Name      string
	Type      bool
	Line, End int
}

// A verdict is what an oracle says of one file.
type verdict struct {
	definitions []definition
	rejected    bool     // the oracle could not parse it
	unparsed    [][2]int // ranges of lines that the oracle does not look into
}

type verdicts map[string]*verdict

func (v verdicts) of(path string) *verdict {
	if v[path] == nil {
		v[path] = new(verdict)
	}
	return v[path]
}

// askOracle returns the name of a language's oracle and what it says of the files.
func askOracle(language string, paths []string) (string, verdicts, error) {
	v := make(verdicts)
	switch language {
	case "go":
		for _, path := range paths {
			v[path] = parseGo(path)
		}
		return "go/parser", v, nil
	case "python":
		return "ast", v, v.fromPython(paths)
	case "c", "cpp": // tree-sitter rejects most files that use macros
		return "ctags", v, v.fromCtags(language, paths)
	}
	return "tree-sitter", v, v.fromASTGrep(language, paths)
}

func parseGo(path string) *verdict {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return &verdict{rejected: true}
	}
	v := new(verdict)
	add := func(name *ast.Ident, node ast.Node, isType bool) {
		line, end := files.PositionFor(name.Pos(), false).Line, files.PositionFor(node.End(), false).Line
		v.definitions = append(v.definitions, definition{name.Name, isType, line, end})
	}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			add(node.Name, node, false)
		case *ast.TypeSpec:
			add(node.Name, node, true)
		}
	}
	return v
}

// eachRecord runs a program with the paths on its standard input, and calls do with each JSON value that it prints.
func eachRecord[T any](argv, paths []string, do func(T)) error {
	c := exec.Command(argv[0], argv[1:]...)
	c.Stdin, c.Stderr = strings.NewReader(strings.Join(paths, "\n")), os.Stderr
	output, err := c.Output()
	if err != nil {
		return fmt.Errorf("%s: %w", argv[0], err)
	}
	for records := json.NewDecoder(bytes.NewReader(output)); records.More(); {
		var record T
		if err := records.Decode(&record); err != nil {
			return fmt.Errorf("%s: %w", argv[0], err)
		}
		do(record)
	}
	return nil
}

func (v verdicts) fromPython(paths []string) error {
	script, err := oracleFiles.ReadFile("oracles/definitions.py")
	if err != nil {
		return err
	}
	type record struct {
		definition
		Path     string
		Rejected bool
	}
	return eachRecord([]string{"python3", "-W", "ignore", "-c", string(script)}, paths, func(r record) {
		file := v.of(r.Path)
		file.rejected = r.Rejected
		file.definitions = append(file.definitions, r.definition)
	})
}

func (v verdicts) fromCtags(language string, paths []string) error {
	type record struct {
		Path, Name, Kind string
		Line, End        int
	}
	name := map[string]string{"c": "C", "cpp": "C++"}[language]
	argv := []string{"ctags", "--output-format=json", "--fields=+neK", "--extras=-{anonymous}", "--sort=no", "--language-force=" + name, "-f", "-", "-L", "-"}
	return eachRecord(argv, paths, func(r record) {
		isType := slices.Contains([]string{"struct", "union", "enum", "class", "typedef"}, r.Kind)
		if isType || r.Kind == "function" {
			file := v.of(r.Path)
			file.definitions = append(file.definitions, definition{r.Name, isType, r.Line, r.End})
		}
	})
}

func (v verdicts) fromASTGrep(language string, paths []string) error {
	text, err := oracleFiles.ReadFile("oracles/" + language + ".yml")
	if err != nil {
		return fmt.Errorf("no oracle knows %q", language)
	}
	rules := string(text)
	if language == "typescript" { // .ts and .tsx have a grammar each
		rules += "---\n" + strings.NewReplacer("language: tsx", "language: typescript", "id: ", "id: ts-").Replace(rules)
	}
	type node struct {
		Text  string
		Range struct{ Start, End struct{ Line int } }
	}
	type record struct {
		node
		File, RuleID  string
		MetaVariables struct{ Single struct{ Name node } }
	}
	for _, path := range paths {
		v.of(path).rejected = language == "ruby" && !strings.HasSuffix(path, ".rb") // ast-grep passes over a Rakefile
	}
	keyword := regexp.MustCompile(`\b(constructor|init|deinit|subscript|operator)\b`) // names a function that has no name
	argv := append([]string{"ast-grep", "scan", "--json=stream", "--inline-rules", rules}, paths...)
	return eachRecord(argv, nil, func(r record) {
		file, name := v.of(r.File), r.MetaVariables.Single.Name
		end := r.Range.Start.Line + 1 + strings.Count(strings.TrimRight(r.Text, " \t\r\n"), "\n")
		switch rule := strings.TrimPrefix(r.RuleID, "ts-"); rule {
		case "error":
			file.rejected = true
		case "unparsed":
			file.unparsed = append(file.unparsed, [2]int{r.Range.Start.Line + 1, end})
		case "unnamed":
			if at := keyword.FindStringSubmatchIndex(r.Text); at != nil {
				line := r.Range.Start.Line + 1 + strings.Count(r.Text[:at[2]], "\n")
				file.definitions = append(file.definitions, definition{r.Text[at[2]:at[3]], false, line, end})
			}
		default:
			file.definitions = append(file.definitions, definition{name.Text, rule == "type", name.Range.Start.Line + 1, end})
		}
	})
}
