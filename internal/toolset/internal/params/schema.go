// Package params derives a tool's JSON schema from a Go struct, and decodes
// arguments into that same struct as loosely as models send them.
//
// A field is a string, bool, int or float64, a pointer to one, or a struct or slice of such. Its tags:
//
//	param:"file_path,required"   its name; other options are "bare", "loose", "min=N" and "expected"
//	doc:"..."                    its description; without one it is accepted, but not in the schema. "-" is for a name that says it all.
//	alias:"path,file"            other names for it
//	flag:"all"                   the command's flag that it stands for, if that has another name
//	enum:"a,b"                   the values that it may have
//
// Names are compared without regard to case, _ and -, so filePath is file_path.
// null and "" mean absent, but for a *string, where "" is a value. A bare field
// takes the whole input when that is not a JSON object. An expected one is required
// in the schema, but the tool has other forms, and sees to its absence itself.
// A loose string may also come as a number. A name that starts with a dash, such as -A, is compared exactly.
package params

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Schema is the part of JSON Schema that every provider takes.
type Schema struct {
	Type        string     `json:"type"`
	Description string     `json:"description,omitempty"`
	Enum        []string   `json:"enum,omitempty"`
	Items       *Schema    `json:"items,omitempty"`
	Properties  properties `json:"properties,omitzero"`
	Required    []string   `json:"required,omitempty"`
}

// properties keep their order, since a model writes its arguments in it.
type properties []property

type property struct {
	name   string
	schema *Schema
}

func (p properties) MarshalJSON() ([]byte, error) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	b.WriteByte('{')
	for i, property := range p {
		if i > 0 {
			b.WriteByte(',')
		}
		b.WriteString(strconv.Quote(property.name) + ":")
		if err := encoder.Encode(property.schema); err != nil {
			return nil, err
		}
	}
	return append(b.Bytes(), '}'), nil
}

// Ignored is the type of a parameter that may have any value, and has no effect.
type Ignored struct{}

// A Spelling is how a tool writes names of several words.
type Spelling bool

// The spellings.
const (
	SnakeCase Spelling = false
	CamelCase Spelling = true
)

func (s Spelling) of(name string) string {
	if s == SnakeCase || strings.HasPrefix(name, "-") {
		return name
	}
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

type field struct {
	reflect.StructField
	name, doc                       string
	aliases, enum                   []string
	required, expected, bare, loose bool
	min                             *int
}

func fieldsOf(t reflect.Type, spelling Spelling) []field {
	var fields []field
	for _, sf := range reflect.VisibleFields(t) {
		tag := func(key string) []string {
			return strings.FieldsFunc(sf.Tag.Get(key), func(r rune) bool { return r == ',' })
		}
		options := tag("param")
		if len(options) == 0 {
			continue
		}
		f := field{StructField: sf, name: spelling.of(options[0]), doc: sf.Tag.Get("doc"), aliases: tag("alias"), enum: tag("enum")}
		f.required, f.bare = slices.Contains(options[1:], "required"), slices.Contains(options[1:], "bare")
		f.loose = slices.Contains(options[1:], "loose")
		f.expected = f.required || slices.Contains(options[1:], "expected")
		for _, option := range options[1:] {
			if least, err := strconv.Atoi(strings.TrimPrefix(option, "min=")); err == nil {
				f.min = &least
			}
		}
		fields = append(fields, f)
	}
	return fields
}

// SchemaOf returns the schema of the struct T.
func SchemaOf[T any](spelling Spelling) *Schema { return schemaOf(reflect.TypeFor[T](), spelling) }

func schemaOf(t reflect.Type, spelling Spelling) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem(), spelling)
	case reflect.String:
		return &Schema{Type: "string"}
	case reflect.Bool:
		return &Schema{Type: "boolean"}
	case reflect.Int:
		return &Schema{Type: "integer"}
	case reflect.Float64:
		return &Schema{Type: "number"}
	case reflect.Slice:
		return &Schema{Type: "array", Items: schemaOf(t.Elem(), spelling)}
	}
	object := &Schema{Type: "object", Properties: properties{}}
	for _, f := range fieldsOf(t, spelling) {
		if f.doc == "" {
			continue
		}
		s := schemaOf(f.Type, spelling)
		s.Description, s.Enum = strings.TrimPrefix(f.doc, "-"), f.enum
		object.Properties = append(object.Properties, property{f.name, s})
		if f.expected {
			object.Required = append(object.Required, f.name)
		}
	}
	return object
}

// form says in words what a value of the schema looks like.
func (s *Schema) form() string {
	switch s.Type {
	case "integer":
		return "a whole number"
	case "number":
		return "a number"
	case "boolean":
		return "true or false"
	case "array":
		return "an array, each item " + s.Items.form()
	case "object":
		names := make([]string, len(s.Properties))
		for i, p := range s.Properties {
			names[i] = p.name
			if slices.Contains(s.Required, p.name) {
				names[i] += " (required)"
			}
		}
		return "a JSON object with " + strings.Join(names, ", ")
	}
	return "a string"
}

// NameOf returns the name of the parameter of T that stands for a command's flag, or "" if there is none.
func NameOf[T any](flag string, spelling Spelling) string {
	for _, f := range fieldsOf(reflect.TypeFor[T](), spelling) {
		if f.answersTo(flag) || f.Tag.Get("flag") == flag {
			return f.name
		}
	}
	return ""
}
