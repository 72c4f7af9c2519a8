//go:build linux || darwin

package wire

import (
	"math/rand/v2"
	"reflect"
	"testing"
)

// fill gives every part of v a random value, so that a field of a kind that the codec lacks is found.
func fill(t testing.TB, v reflect.Value, random *rand.Rand) {
	part := func(kind reflect.Type) reflect.Value {
		part := reflect.New(kind).Elem()
		fill(t, part, random)
		return part
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case reflect.Uint64:
		v.SetUint(random.Uint64())
	case reflect.String:
		v.SetString("a\x00\xff{é"[random.IntN(7):])
	case reflect.Pointer:
		if random.IntN(4) > 0 {
			v.Set(part(v.Type().Elem()).Addr())
		}
	case reflect.Slice:
		for range random.IntN(3) {
			v.Set(reflect.Append(v, part(v.Type().Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(part(v.Type().Key()), part(v.Type().Elem()))
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i), random)
		}
	default:
		t.Fatalf("%v cannot be sent", v.Type())
	}
}

func roundTrip[M Request | Reply](t testing.TB, random *rand.Rand) []byte {
	var sent M
	fill(t, reflect.ValueOf(&sent).Elem(), random)
	body := encode(&sent)
	if got, err := decode[M](body); err != nil || !reflect.DeepEqual(got, sent) {
		t.Fatalf("%+v came back as %+v, %v", sent, got, err)
	}
	if _, err := decode[M](body[:random.IntN(len(body))]); err == nil {
		t.Fatalf("a part of %+v was taken for a message", sent)
	}
	return body
}

func TestMessagesComeBackAsSent(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 200 {
		roundTrip[Request](t, random)
		roundTrip[Reply](t, random)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(roundTrip[Request](f, rand.New(rand.NewPCG(1, 1))))
	f.Fuzz(func(t *testing.T, body []byte) {
		first, err := decode[Request](body)
		if err != nil {
			return
		}
		if again, err := decode[Request](encode(&first)); err != nil || !reflect.DeepEqual(again, first) {
			t.Errorf("%+v came back as %+v, %v", first, again, err)
		}
	})
}
