package config

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// explain words a TOML error in the terms of the file, not of the Go types behind it.
func explain(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		key := first.Key()
		return fmt.Errorf("line %d: unknown key %s; the keys there are: %s", line, strings.Join(key, "."), strings.Join(keysAlong(key), ", "))
	}
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return err
	}
	line, _ := bad.Position()
	reason := strings.TrimPrefix(bad.Error(), "toml: ")
	if strings.HasPrefix(reason, "cannot decode TOML") {
		reason = cmp.Or(strings.Join(bad.Key(), "."), "the value") + " must be " + form(reason[strings.LastIndex(reason, " ")+1:])
	}
	return fmt.Errorf("line %d: %s", line, reason)
}

func form(goType string) string {
	switch goType {
	case "[]string":
		return `a list of strings, such as ["a", "b"]`
	case "bool":
		return "true or false"
	case "int":
		return "a whole number, without quotes"
	case "string", "config.Style":
		return "a string in quotes"
	}
	return "a table, under a heading in square brackets"
}

// keysAlong returns the keys of the innermost table on the way to an unknown key.
func keysAlong(path []string) []string {
	table := reflect.TypeFor[file]()
	for {
		var keys []string
		var inner reflect.Type
		for _, field := range reflect.VisibleFields(table) {
			key := field.Tag.Get("toml")
			if key != "" && key != "-" {
				keys = append(keys, key)
			}
			if len(path) > 1 && key == path[0] {
				inner = field.Type
				if inner.Kind() == reflect.Slice {
					inner = inner.Elem()
				}
			}
		}
		if inner == nil || inner.Kind() != reflect.Struct {
			slices.Sort(keys)
			return keys
		}
		table, path = inner, path[1:]
	}
}
