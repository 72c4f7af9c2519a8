//go:build linux || darwin

package wire

import (
	"encoding/binary"
	"errors"
	"reflect"
)

// A value is encoded by its kind, without names:
//
//	a number or a bool   a varint
//	a string             its length, then its bytes
//	a pointer            0, or 1 and then what it points to
//	a slice or a map     its length, then each element, or each key and value
//	a struct             its fields in order
//
// encoding/json would replace bytes that are not UTF-8, and its first look at
// these types costs a short-lived caller more than the rest of a call does.

func appendValue(b []byte, v reflect.Value) []byte {
	switch v.Kind() {
	case reflect.Bool:
		return appendBool(b, v.Bool())
	case reflect.Int, reflect.Int64:
		return binary.AppendVarint(b, v.Int())
	case reflect.Uint64:
		return binary.AppendVarint(b, int64(v.Uint()))
	case reflect.String:
		return append(binary.AppendVarint(b, int64(v.Len())), v.String()...)
	case reflect.Pointer:
		b = appendBool(b, !v.IsNil())
		if !v.IsNil() {
			b = appendValue(b, v.Elem())
		}
	case reflect.Slice:
		b = binary.AppendVarint(b, int64(v.Len()))
		for i := range v.Len() {
			b = appendValue(b, v.Index(i))
		}
	case reflect.Map:
		b = binary.AppendVarint(b, int64(v.Len()))
		for entry := v.MapRange(); entry.Next(); {
			b = appendValue(appendValue(b, entry.Key()), entry.Value())
		}
	default:
		for i := range v.NumField() {
			b = appendValue(b, v.Field(i))
		}
	}
	return b
}

func appendBool(b []byte, yes bool) []byte {
	if yes {
		return binary.AppendVarint(b, 1)
	}
	return binary.AppendVarint(b, 0)
}

var errMalformed = errors.New("a malformed message, or one of another version")

// A decoder gives zero values once it has failed.
type decoder struct {
	rest   []byte
	failed bool
}

func (d *decoder) number() int64 {
	n, size := binary.Varint(d.rest)
	if size <= 0 {
		d.rest, d.failed = nil, true
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.number()
	if n < 0 || n > int64(len(d.rest)) {
		d.rest, d.failed = nil, true
		return 0
	}
	return int(n)
}

// value fills in v, which is zero.
func (d *decoder) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(d.number() != 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(d.number())
	case reflect.Uint64:
		v.SetUint(uint64(d.number()))
	case reflect.String:
		n := d.length()
		v.SetString(string(d.rest[:n]))
		d.rest = d.rest[n:]
	case reflect.Pointer:
		if d.number() != 0 {
			v.Set(d.newValue(v.Type().Elem()).Addr())
		}
	case reflect.Slice:
		for n := d.length(); n > 0 && !d.failed; n-- {
			v.Set(reflect.Append(v, d.newValue(v.Type().Elem())))
		}
	case reflect.Map:
		for n := d.length(); n > 0 && !d.failed; n-- {
			if v.IsNil() {
				v.Set(reflect.MakeMap(v.Type()))
			}
			v.SetMapIndex(d.newValue(v.Type().Key()), d.newValue(v.Type().Elem()))
		}
	default:
		for i := range v.NumField() {
			d.value(v.Field(i))
		}
	}
}

func (d *decoder) newValue(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	d.value(v)
	return v
}

func encode[M Request | Reply](message *M) []byte {
	return appendValue([]byte{Version}, reflect.ValueOf(message).Elem())
}

func decode[M Request | Reply](body []byte) (message M, err error) {
	if len(body) == 0 || body[0] != Version {
		return message, errMalformed
	}
	d := decoder{rest: body[1:]}
	d.value(reflect.ValueOf(&message).Elem())
	if d.failed || len(d.rest) > 0 {
		return message, errMalformed
	}
	return message, nil
}
