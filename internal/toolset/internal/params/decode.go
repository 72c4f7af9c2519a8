package params

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"adze/internal/base/fault"
	"adze/internal/base/textfile"
)

// Decode reads a tool's arguments into the struct T. Its error names each parameter at fault, and the form that it takes.
func Decode[T any](input []byte, spelling Spelling) (T, error) {
	var args T
	d, target := &decoder{spelling: spelling}, reflect.ValueOf(&args).Elem()
	input, _ = textfile.Decode(input)
	if start := bytes.TrimSpace(input); len(start) > 0 && start[0] == '"' && utf8.Valid(start) {
		var inner string
		if json.Unmarshal(start, &inner) == nil { // as OpenAI's API delivers them
			input = []byte(inner)
		}
	}
	start := bytes.TrimSpace(input)
	if len(start) == 0 || string(start) == "null" {
		start = []byte("{}")
	}
	fields := fieldsOf(target.Type(), spelling)
	if i := slices.IndexFunc(fields, func(f field) bool { return f.bare }); i >= 0 && start[0] != '{' {
		target.FieldByIndex(fields[i].Index).SetString(string(input))
		return args, nil
	}
	if !utf8.Valid(start) { // the JSON decoder would change those bytes in silence
		return args, fault.New(fault.Invalid, "The arguments are not valid UTF-8, which JSON must be.")
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(start, &members); err != nil {
		why := "are not a JSON object"
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			why = fmt.Sprintf("are not valid JSON (%v, at byte %d)", syntax, syntax.Offset)
		}
		return args, fault.New(fault.Invalid, "The arguments %s. Send %s.", why, d.form(target.Type()))
	}
	d.object(target, members, "")
	if d.mistakes != nil {
		return args, fault.New(fault.Invalid, "%s", strings.Join(d.mistakes, " "))
	}
	return args, nil
}

type decoder struct {
	spelling Spelling
	mistakes []string // told together, so that one more call can fix them all
}

func (d *decoder) report(format string, args ...any) {
	const most = 8
	if len(d.mistakes) < most {
		d.mistakes = append(d.mistakes, fmt.Sprintf(format, args...))
	}
}

func (d *decoder) form(t reflect.Type) string { return schemaOf(t, d.spelling).form() }

func fold(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func (f *field) answersTo(name string) bool {
	same := func(own string) bool {
		if strings.HasPrefix(own, "-") { // -A is not -a
			return own == name
		}
		return fold(own) == fold(name)
	}
	return same(f.name) || slices.ContainsFunc(f.aliases, same)
}

func blank(raw json.RawMessage) bool { return string(raw) == "null" || string(raw) == `""` }

// object fills the struct target. prefix is its own place among the arguments.
func (d *decoder) object(target reflect.Value, members map[string]json.RawMessage, prefix string) {
	fields := fieldsOf(target.Type(), d.spelling)
	chosen := make([]string, len(fields)) // the member that each field gets
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		i := slices.IndexFunc(fields, func(f field) bool { return f.answersTo(name) })
		switch raw := members[name]; {
		case string(raw) == "null", blank(raw) && (i < 0 || chosen[i] != ""):
		case i < 0 && prefix == "" && fold(name) == "waitforprevious": // Gemini CLI adds it to every tool, and passes it on
		case i < 0:
			unknown = append(unknown, "`"+prefix+clip(name)+"`")
		case chosen[i] == "" || blank(members[chosen[i]]):
			chosen[i] = name
		case !bytes.Equal(raw, members[chosen[i]]):
			d.report("`%s%s` and `%[1]s%[3]s` are the same parameter, with different values. Send one of them.", prefix, chosen[i], name)
		}
	}
	if len(unknown) == 1 {
		d.report("There is no parameter %s. Send %s.", unknown[0], d.form(target.Type()))
	} else if len(unknown) > 1 {
		d.report("There are no parameters %s. Send %s.", strings.Join(unknown, ", "), d.form(target.Type()))
	}
	for i, f := range fields {
		raw := members[chosen[i]]
		if chosen[i] == "" || blank(raw) && f.Type != reflect.TypeFor[*string]() {
			if f.required && unknown == nil { // else the object's form has been given
				d.report("Parameter `%s%s` is required: %s.", prefix, f.name, d.fieldForm(f))
			}
			continue
		}
		if f.loose && raw[0] >= '0' && raw[0] <= '9' {
			raw = strconv.AppendQuote(nil, string(raw))
		}
		value, name := target.FieldByIndex(f.Index), prefix+chosen[i]
		if err := d.value(value, raw, name); err != nil || !f.allows(reflect.Indirect(value)) {
			d.report("Parameter `%s` must be %s, not %s.", name, d.fieldForm(f), clip(string(raw)))
		}
	}
}

func (f *field) allows(value reflect.Value) bool {
	return (len(f.enum) == 0 || slices.Contains(f.enum, value.String())) && (f.min == nil || value.Convert(reflect.TypeFor[float64]()).Float() >= float64(*f.min))
}

func (d *decoder) fieldForm(f field) string {
	switch {
	case len(f.enum) > 0:
		return "one of " + strings.Join(f.enum, ", ")
	case f.min != nil:
		return fmt.Sprintf("%s, %d or more", d.form(f.Type), *f.min)
	}
	return d.form(f.Type)
}

func clip(text string) string {
	const most = 80
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

// errForm is a value of the wrong form. Whoever knows the parameter words it.
var errForm = errors.New("wrong form")

func (d *decoder) value(target reflect.Value, raw json.RawMessage, name string) error {
	if target.Type() == reflect.TypeFor[Ignored]() {
		return nil
	}
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	var text string
	quoted := raw[0] == '"' // any value may come within a string
	if !quoted {
		text = string(raw)
	} else if json.Unmarshal(raw, &text) != nil {
		return errForm
	}
	switch target.Kind() {
	case reflect.String:
		target.SetString(text)
		if !quoted {
			return errForm
		}
	case reflect.Bool:
		b, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(text)))
		target.SetBool(b)
		if err != nil {
			return errForm
		}
	case reflect.Int, reflect.Float64:
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(n) || target.CanInt() && n != math.Trunc(n) {
			return errForm
		}
		n = max(min(n, math.MaxInt32), math.MinInt32) // "as many as there are" stays safe to add to
		target.Set(reflect.ValueOf(n).Convert(target.Type()))
	case reflect.Slice:
		return d.list(target, raw, text, name)
	default:
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &members) != nil {
			return errForm
		}
		d.object(target, members, name+".")
	}
	return nil
}

func (d *decoder) list(target reflect.Value, raw json.RawMessage, text, name string) error {
	var items []json.RawMessage
	// One item stands for the list of it, even a string such as the glob [12].
	if json.Unmarshal([]byte(text), &items) != nil || raw[0] == '"' && target.Type() == reflect.TypeFor[[]string]() && json.Unmarshal([]byte(text), new([]string)) != nil {
		items = []json.RawMessage{raw}
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.value(target.Index(i), item, fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return err
		}
	}
	return nil
}
