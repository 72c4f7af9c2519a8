package host

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A setting is a key, and its value as TOML writes it.
type setting struct{ key, value string }

func quoteTOML(text string) string {
	quoted, _ := json.Marshal(text) // every JSON string is a TOML string
	return string(quoted)
}

func arrayTOML(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = quoteTOML(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// A statement is a table's header, one key with its value, a comment or a blank line: whole lines of the file.
type statement struct {
	text  string
	table string // that it is in, or starts; with dots, and without quotes or spaces
	key   string
}

func (s statement) isHeader() bool { return strings.HasPrefix(strings.TrimSpace(s.text), "[") }

func (s statement) isContent() bool { return s.key != "" || s.isHeader() }

func checkTOML(text string) error { return toml.Unmarshal([]byte(text), new(struct{})) }

// splitTOML parts a file into statements. One goes on, over the lines of an array or a string, until it parses by itself.
func splitTOML(text []byte) ([]statement, error) {
	if err := checkTOML(string(text)); err != nil {
		return nil, fmt.Errorf("it is not valid TOML (%s)", strings.TrimPrefix(err.Error(), "toml: "))
	}
	bare := strings.NewReplacer(`"`, "", "'", "", " ", "", "\t", "", "[", "")
	var statements []statement
	var next statement
	for line := range strings.Lines(string(text)) {
		next.text += line
		mayEnd := len(next.text) == len(line) || strings.ContainsAny(line, `]}"'`)
		if !mayEnd || checkTOML(next.text) != nil {
			continue
		}
		switch start := strings.TrimSpace(next.text); {
		case next.isHeader():
			name, _, _ := strings.Cut(start, "]")
			next.table = bare.Replace(name)
		case !strings.HasPrefix(start, "#"):
			name, _, _ := strings.Cut(start, "=")
			next.key = bare.Replace(name)
		}
		statements = append(statements, next)
		next = statement{table: next.table}
	}
	return statements, nil
}

func joinTOML(statements []statement) string {
	var text strings.Builder
	for _, s := range statements {
		if text.Len() > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(s.text)
	}
	return text.String()
}

// setTable gives a table these settings, and adds it at the end if it is missing. Its other keys stay.
func setTable(text []byte, table string, settings []setting) ([]byte, error) {
	statements, err := splitTOML(text)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(statements, func(s statement) bool { return s.table == table }) {
		if len(statements) > 0 {
			statements = append(statements, statement{text: "\n"})
		}
		statements = append(statements, statement{text: "[" + table + "]\n", table: table})
	}
	for _, set := range settings {
		line := statement{text: set.key + " = " + set.value + "\n", table: table, key: set.key}
		if i := slices.IndexFunc(statements, func(s statement) bool { return s.table == table && s.key == set.key }); i >= 0 {
			statements[i] = line
			continue
		}
		last := len(statements) - 1
		for statements[last].table != table || !statements[last].isContent() {
			last--
		}
		statements = slices.Insert(statements, last+1, line)
	}
	changed := joinTOML(statements)
	if err := checkTOML(changed); err != nil {
		return nil, fmt.Errorf("it defines %s inline or by dotted keys, which no table can follow; write that as [tables]", table)
	}
	return []byte(changed), nil
}

// removeTable takes out a table, those within it, and the blank line before each. Comments stay.
func removeTable(text []byte, table string) ([]byte, error) {
	statements, err := splitTOML(text)
	if err != nil {
		return nil, err
	}
	var kept []statement
	for _, s := range statements {
		switch within := s.table == table || strings.HasPrefix(s.table, table+"."); {
		case !within || !s.isContent():
			kept = append(kept, s)
		case s.isHeader() && len(kept) > 0 && strings.TrimSpace(kept[len(kept)-1].text) == "":
			kept = kept[:len(kept)-1]
		}
	}
	return []byte(joinTOML(kept)), nil
}
