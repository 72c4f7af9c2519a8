package cmd

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"adze/internal/tools/grep"

	"github.com/spf13/pflag"
)

func parseGrepLine(args ...string) (grep.Request, error) {
	f := new(grepFlags)
	p := &parser{groups: f.options(), common: pflag.NewFlagSet("", pflag.ContinueOnError)}
	operands, err := p.parse(args)
	return f.request(operands), err
}

func TestSpellingsOfFlagsAgree(t *testing.T) {
	for _, pair := range [][2]string{
		{"-inA2 x", "x --ignore-case --line-number --after-context 2"},
		{"-m=3 -e-test.v src", "--max-count=3 -- -test.v src"},
		{"-uu x", "--no-ignore --hidden x"},
		{"-A1 -C4 x", "-B4 -A1 x"},
		{"-i -s -w -x --json --no-json x", "-x x"},
		{"--max-filesize 2K x", "--max-filesize 2048 x"},
		{`--context-separator \x41\t\q x`, "--context-separator A\t\\q x"},
	} {
		a, errA := parseGrepLine(strings.Split(pair[0], " ")...)
		b, errB := parseGrepLine(strings.Split(pair[1], " ")...)
		if errA != nil || errB != nil || !reflect.DeepEqual(a, b) {
			t.Errorf("%q and %q differ: %v, %v\n%+v\n%+v", pair[0], pair[1], errA, errB, a, b)
		}
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for _, flag := range []string{"-A", "-Y", "--hidden=yes", "--nosuch", "--max-count=-1", "--max-filesize=1T", "--sort=size"} {
		name, _, _ := strings.Cut(flag, "=")
		if _, err := parseGrepLine("x", flag); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s gives the error %v", flag, err)
		}
	}
}

func TestEveryFlagHasOneMeaning(t *testing.T) {
	seen := map[string]bool{}
	for _, group := range new(grepFlags).options() {
		for _, o := range group.options {
			for _, name := range []string{o.name, o.short, o.negation} {
				if name != "" && seen[name] {
					t.Errorf("%s is declared twice", name)
				}
				seen[name] = true
			}
			if o.negation != "" && o.undo == nil {
				t.Errorf("--%s cannot undo --%s", o.negation, o.name)
			}
		}
	}
}

// FuzzGrepFlags wants every request to come back from JSON as it went, as a hook needs.
func FuzzGrepFlags(f *testing.F) {
	f.Add("-inA2 -e x --sort=path -g !*.c --timeout 1.5s -uuu -- -a")
	f.Add("--no-encoding --max-filesize=9G -r= --path-separator \\x2f --limit 0 - --")
	f.Fuzz(func(t *testing.T, line string) {
		req, err := parseGrepLine(strings.Split(line, " ")...)
		if err != nil || !utf8.ValidString(line) {
			t.Skip()
		}
		var back grep.Request
		sent, err := json.Marshal(req)
		if err == nil {
			err = json.Unmarshal(sent, &back)
		}
		if again, _ := json.Marshal(back); err != nil || string(again) != string(sent) && !strings.Contains(string(sent), `\ufffd`) {
			t.Errorf("%s came back as %s, %v", sent, again, err)
		}
	})
}
