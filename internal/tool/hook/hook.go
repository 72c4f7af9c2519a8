// Package hook shows a call to one of the user's programs, and takes its answer.
package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"

	"adze/internal/base/config"
	"adze/internal/base/fault"
)

// Encode returns value as one line of JSON, with <, > and & left readable for a hook that is only a grep.
func Encode[T any](value T) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

type message struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Result json.RawMessage `json:"result,omitempty"`
}

// Before shows h a request, and returns it with the changes that h made.
//
// JSON cannot carry all that a request may hold, such as text that is not
// UTF-8, so a field that h left alone keeps its value.
func Before[Req any](ctx context.Context, h config.Hook, tool string, req Req) (Req, error) {
	args, err := Encode(req)
	if err != nil {
		return req, err
	}
	reply, err := ask(ctx, h, message{Tool: tool, Args: args})
	if err != nil || len(reply) == 0 {
		return req, err
	}
	var shown, wanted Req
	if err := errors.Join(json.Unmarshal(args, &shown), decode(reply, &wanted)); err != nil {
		return req, badReply(h, "args", err)
	}
	patch(reflect.ValueOf(&req).Elem(), reflect.ValueOf(shown), reflect.ValueOf(wanted))
	return req, nil
}

// After shows h a result, and returns it with the changes that h made. As in Before, what JSON does not carry stays.
func After[Req, Res any](ctx context.Context, h config.Hook, tool string, req Req, result Res) (Res, error) {
	args, argsErr := Encode(req)
	text, err := Encode(result)
	if err := errors.Join(argsErr, err); err != nil {
		return result, err
	}
	reply, err := ask(ctx, h, message{tool, args, text})
	if err != nil || len(reply) == 0 {
		return result, err
	}
	var shown, wanted Res
	if err := errors.Join(json.Unmarshal(text, &shown), decode(reply, &wanted)); err != nil {
		return result, badReply(h, "result", err)
	}
	if reflect.DeepEqual(shown, wanted) {
		return result, nil
	}
	if own, ok := any(result).(json.Unmarshaler); ok {
		return result, own.UnmarshalJSON(reply)
	}
	patch(reflect.ValueOf(&result).Elem(), reflect.ValueOf(shown), reflect.ValueOf(wanted))
	return result, nil
}

// decode refuses what would otherwise be dropped in silence: an unknown key, null, or a second value.
func decode[T any](reply []byte, into *T) error {
	if string(reply) == "null" {
		return errors.New("it is null")
	}
	decoder := json.NewDecoder(bytes.NewReader(reply))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return errors.New(strings.TrimSpace(wrong.Field+" cannot be a JSON ") + " " + wrong.Value)
		}
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the first JSON value")
	}
	return nil
}

func badReply(h config.Hook, what string, err error) error {
	return fault.New(fault.Invalid, "hook %s printed a reply that is not valid (%w); on stdout it must print nothing, or the new %s as JSON", name(h), err, what)
}

// patch gives value those parts of wanted that differ from shown.
func patch(value, shown, wanted reflect.Value) {
	switch {
	case reflect.DeepEqual(shown.Interface(), wanted.Interface()):
	case value.Kind() == reflect.Pointer && !value.IsNil() && !shown.IsNil() && !wanted.IsNil():
		own := reflect.New(value.Type().Elem()) // the caller's stays as it is
		own.Elem().Set(value.Elem())
		patch(own.Elem(), shown.Elem(), wanted.Elem())
		value.Set(own)
	case value.Kind() == reflect.Struct && !value.Addr().Type().Implements(reflect.TypeFor[json.Unmarshaler]()):
		for _, field := range reflect.VisibleFields(value.Type()) {
			if field.IsExported() && (!field.Anonymous || field.Type.Kind() != reflect.Struct) {
				patch(value.FieldByIndex(field.Index), shown.FieldByIndex(field.Index), wanted.FieldByIndex(field.Index))
			}
		}
	default:
		value.Set(wanted)
	}
}
