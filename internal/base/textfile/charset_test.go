package textfile

import "testing"

func TestParseEncoding(t *testing.T) {
	for label, known := range map[string]bool{"": true, "Shift_JIS": true, "latin1": true, "utf-7": false, "iso-2022-kr": false} {
		if _, err := ParseEncoding(label); (err == nil) != known {
			t.Errorf("%q: %v", label, err)
		}
	}
}

func TestUnassignedControlsDecodeAsThemselves(t *testing.T) {
	if got, err := Charset("latin1").NewDecoder().String("\x80\x81\xe9"); err != nil || got != "€\u0081é" {
		t.Errorf("got %q, %v", got, err)
	}
}
