package host

import (
	"strings"
	"testing"
)

func addEntry(d *document) {
	d.setText(keys{"mcp", "adze", "type"}, "local")
	d.include(keys{"allow"}, "adze_a", "adze_b")
}

func removeEntry(d *document) {
	d.remove(keys{"allow"}, startsWith("adze_"))
	d.remove(keys{"mcp"}, is("adze"))
}

func applied(t *testing.T, change func(*document), text string) string {
	t.Helper()
	out, err := editJSON("", change).Apply([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return string(out)
}

var usersJSON = []string{
	"",
	"{}",
	"{\n}\n",
	`{"mcp":{}}`,
	`{ "theme": "dark", "allow": ["x"] }`,
	"{\n  \"mcp\": {\n  },\n  \"allow\": []\n}\n",
	"{\n  // mine\n  \"theme\": \"dark\" // at night\n}\n",
	"{\n\t\"mcp\": {\n\t\t\"other\": {},\n\t},\n\t\"allow\": [\"x\"],\n}",
	"// top\n{\n    \"allow\": [\n        \"x\" /* why */\n    ]\n    // last\n}\n",
}

func TestJSONComesBackAsItWas(t *testing.T) {
	for _, text := range usersJSON {
		added := applied(t, addEntry, text)
		if again := applied(t, addEntry, added); again != added {
			t.Errorf("a second time, %q became %q", added, again)
		}
		if back := applied(t, removeEntry, added); back != text {
			t.Errorf("%q became %q, and then %q", text, added, back)
		}
	}
}

func TestJSONIsAddedInTheFilesOwnLayout(t *testing.T) {
	want := "{\n\t\"allow\": [\"x\", \"adze_a\", \"adze_b\"], // why\n\t\"mcp\": {\n\t\t\"adze\": {\n\t\t\t\"type\": \"local\"\n\t\t}\n\t}\n}"
	if got := applied(t, addEntry, "{\n\t\"allow\": [\"x\"] // why\n}"); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// FuzzJSON wants any file to be refused, or to stay valid with the entry added and with it removed.
func FuzzJSON(f *testing.F) {
	for _, text := range usersJSON {
		f.Add(text)
	}
	f.Add("{\"allow\":[// c\n\"adze_a\",1 // d\n,\"adze_b\"]} // end")
	f.Fuzz(func(t *testing.T, text string) {
		added, err := editJSON("", addEntry).Apply([]byte(text))
		if err != nil {
			return
		}
		for want, text := range map[string]string{"local": string(added), "": applied(t, removeEntry, string(added))} {
			d, err := parseJSON([]byte(text))
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			if got := d.text(keys{"mcp", "adze", "type"}); got != want && strings.Count(text, "mcp") < 2 {
				t.Fatalf("%q has the type %q", text, got)
			}
		}
	})
}

const usersTOML = "# mine\nnote = \"\"\"\n[a.adze]\n\"\"\"\n\n[a.other]\nlist = [\n  [1],\n]\n"

func TestTOMLKeepsAllElse(t *testing.T) {
	settings := []setting{{"command", `"adze"`}, {"args", "[]"}}
	added, err := setTable([]byte(usersTOML), "a.adze", settings)
	if want := usersTOML + "\n[a.adze]\ncommand = \"adze\"\nargs = []\n"; string(added) != want || err != nil {
		t.Errorf("got %q, %v", added, err)
	}
	if back, err := removeTable(added, "a.adze"); string(back) != usersTOML || err != nil {
		t.Errorf("got %q, %v", back, err)
	}
	merged, err := setTable([]byte("[a.\"adze\"]\nargs = [\n 1,\n]\nown = 1\n\n# next\n[b]"), "a.adze", settings)
	if want := "[a.\"adze\"]\nargs = []\nown = 1\ncommand = \"adze\"\n\n# next\n[b]"; string(merged) != want || err != nil {
		t.Errorf("got %q, %v", merged, err)
	}
	if _, err := setTable([]byte("a = { x = 1 }"), "a.adze", settings); err == nil {
		t.Error("a table was added to an inline one")
	}
}

// FuzzTOML wants the statements of any valid file to add up to it.
func FuzzTOML(f *testing.F) {
	f.Add(usersTOML)
	f.Fuzz(func(t *testing.T, text string) {
		if statements, err := splitTOML([]byte(text)); err == nil && joinTOML(statements) != text {
			t.Errorf("%q became %q", text, joinTOML(statements))
		}
	})
}
