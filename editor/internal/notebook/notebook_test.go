package notebook

import (
	"bytes"
	"strings"
	"testing"
)

const sample = `{"cells": [
 {"cell_type": "code", "outputs": [{"source": "a"}], "source": [
   "caf\u00e9\n",
   "a"
 ]},
 {"source": "a", "cell_type": "markdown"}
], "nbformat": 4}`

func TestOnlyTheSourcesChange(t *testing.T) {
	n, err := Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	got, err := n.WithSources(bytes.ReplaceAll(n.Sources(), []byte("a\n"), []byte("<\"b\">\nc\n")))
	want := strings.NewReplacer("   \"a\"\n", `   "<\"b\">\n",`+"\n   \"c\"\n", `"a", "cell`, `"<\"b\">\nc", "cell`).Replace(sample)
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func FuzzAnEditLeavesANotebook(f *testing.F) {
	f.Add([]byte(sample), "x\n\"")
	f.Fuzz(func(t *testing.T, body []byte, added string) {
		n, err := Parse(body)
		if err != nil {
			return
		}
		edited, err := n.Map(func(source []byte) ([]byte, error) { return append(source, added...), nil })
		if _, parseErr := Parse(edited); err == nil && parseErr != nil {
			t.Fatalf("%s: %v", edited, parseErr)
		}
	})
}
