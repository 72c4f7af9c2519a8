package textfile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// tableOf returns what a label names, without the wrapping that htmlindex lacks.
func tableOf(label string) encoding.Encoding {
	if wrapped, ok := Charset(label).(withControls); ok {
		return wrapped.Charmap
	}
	return Charset(label)
}

func TestCharsetAgreesWithHTMLIndex(t *testing.T) {
	for _, c := range charsets() {
		name, err := htmlindex.Name(c.encoding)
		if err != nil || tableOf(" "+strings.ToUpper(name)) != c.encoding {
			t.Errorf("%s: its name %q (%v) leads to %v", c.labels, name, err, Charset(name))
		}
	}
	for label := range strings.FieldsSeq("iso-8859-1 us-ascii iso_8859-9:1989 x-sjis gb_2312-80 ks_c_5601-1987 utf-16 tis-620 utf-7 8 latin") {
		if want, _ := htmlindex.Get(label); tableOf(label) != want {
			t.Errorf("%s: got %v, want %v", label, Charset(label), want)
		}
	}
}

func TestUnassignedControlsDecodeAsThemselves(t *testing.T) {
	if got, err := Charset("latin1").NewDecoder().String("\x80\x81\xe9"); err != nil || got != "€\u0081é" {
		t.Errorf("got %q, %v", got, err)
	}
}
