//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/rogpeppe/go-internal/txtar"

	"adze/internal/base/config"
	"adze/internal/tools"
	"adze/render"
)

func docPages(t *testing.T) map[string]string {
	paths, _ := fs.Glob(os.DirFS(repoPath(".")), "docs/*.md")
	pages := make(map[string]string)
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(repoPath(path))
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

var fenced = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// TestDocsExamples runs each page's fenced blocks, in order, in a copy of testdata/demo.txtar:
//
//	console   each "$ command" must print what follows it, where ... is any text
//	sh        adze must carry out each call, unless the reader's own files are what it lacks
//	toml      must load as a config file
//	json      must parse
func TestDocsExamples(t *testing.T) {
	for path, page := range docPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := newDemo(t)
			for _, block := range fenced.FindAllStringSubmatch(page, -1) {
				switch language, text := block[1], block[2]; language {
				case "console":
					s.checkTranscript(text)
				case "sh":
					s.checkScript(text)
				case "toml":
					s.checkConfig(text)
				case "json":
					checkJSON(t, text)
				}
			}
		})
	}
}

// A demo is a site whose PATH holds only adze and harmless programs, so that an example builds and installs nothing.
type demo struct{ *site }

func newDemo(t *testing.T) demo {
	s := newSite(t)
	project, err := txtar.ParseFile(repoPath("testdata/demo.txtar"))
	s.must(err)
	s.must(txtar.Write(project, s.dir))
	s.must(os.Mkdir(s.path(".git"), 0o755))
	bin := t.TempDir()
	for _, name := range []string{binary, "bash", "cat", "head", "mkdir", "mktemp", "sleep", "sort", "tail", "wc"} {
		program, err := exec.LookPath(name)
		s.must(err)
		s.must(os.Symlink(program, filepath.Join(bin, filepath.Base(name))))
	}
	s.env = []string{"PATH=" + bin, "LANG=C.UTF-8"}
	t.Cleanup(func() {
		var listed struct{ Sessions []struct{ Name string } }
		out, _ := s.run("sh", "--list", "--json")
		s.must(json.Unmarshal([]byte(out), &listed))
		for _, session := range listed.Sessions {
			s.run("sh", "--session", session.Name, "--stop")
		}
		s.run("index", "--stop")
	})
	return demo{s}
}

func (d demo) bash(script string) string {
	cmd := d.commandOf("bash", "-c", script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		d.t.Fatal(err)
	}
	return string(out)
}

func (d demo) checkTranscript(text string) {
	for _, step := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n$ ")[1:] {
		command, want, _ := strings.Cut(step, "\n")
		pattern := regexp.MustCompile(`(?s)\A` + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, `.*`) + `\n?\z`)
		if got := d.bash(command); !pattern.MatchString(got) {
			d.t.Errorf("$ %s\nprints:\n%s\nbut the page shows:\n%s", command, got, want)
		}
	}
}

// scriptPrelude notes each failure of adze. A command that needs the network, a client or a job only has its flags checked.
const scriptPrelude = `
: >"$HOME/failures"
command_not_found_handle() { :; }
adze() {
	local said status=0
	case " $* " in *" fetch "* | *" websearch "* | *" agent "* | *" instruct "* | *" mcp "* | *" job "* | *" --background "*) set -- "$@" --help ;; esac
	said=$(command adze "$@" 2>&1) || status=$?
	case $status in 2 | 125) printf 'adze %s\n%s\0' "$*" "$said" >>"$HOME/failures" ;; esac
}
`

// readersOwn matches the failures that come of an example's naming files and texts that only its reader has.
var readersOwn = regexp.MustCompile(`(?i)no such (file|folder)|not found|does not exist|is empty|nothing to (un|re)do|does not have the lines|past its end|is not a folder|no file was searched|landlock`)

func (d demo) checkScript(text string) {
	if out := d.bash(scriptPrelude + text); strings.Contains(out, "syntax error") {
		d.t.Errorf("%s\n%s", text, out)
	}
	failures, err := os.ReadFile(filepath.Join(d.home, "failures"))
	d.must(err)
	for failure := range strings.SplitSeq(string(failures), "\x00") {
		if failure != "" && !readersOwn.MatchString(failure) {
			d.t.Error(failure)
		}
	}
}

func (d demo) checkConfig(text string) {
	if strings.Contains(text, "[mcp_servers") { // an agent's file, not adze's
		d.must(toml.Unmarshal([]byte(text), new(struct{})))
		return
	}
	path := filepath.Join(d.home, "example.toml")
	d.must(os.WriteFile(path, []byte(text), 0o600))
	if _, err := config.Load(config.Flags{Files: []string{path}}, config.Names{Styles: render.Names(), Tools: tools.Names()}); err != nil {
		d.t.Errorf("%v\n%s", err, text)
	}
}

func checkJSON(t *testing.T, text string) {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(json.RawMessage)); err == io.EOF {
			return
		} else if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func TestDocsLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	pages := docPages(t)
	for path, page := range pages {
		if !strings.Contains(pages["README.md"], "("+path+")") && path != "README.md" {
			t.Errorf("the README does not link to %s", path)
		}
		for _, m := range link.FindAllStringSubmatch(prose(page), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(repoPath(target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", path, target)
			} else if m[2] != "" && !anchors(pages[target])[m[2]] {
				t.Errorf("%s links to #%s, which is no heading of %s", path, m[2], target)
			}
		}
	}
}

// prose returns a page without its code.
func prose(page string) string {
	return regexp.MustCompile("`[^`\n]*`").ReplaceAllString(fenced.ReplaceAllString(page, ""), "")
}

func anchors(page string) map[string]bool {
	punctuation := regexp.MustCompile(`[^\w -]`)
	found := make(map[string]bool)
	for line := range strings.Lines(fenced.ReplaceAllString(page, "")) {
		if strings.HasPrefix(line, "#") {
			heading := strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), ""))
			found[strings.ReplaceAll(heading, " ", "-")] = true
		}
	}
	return found
}
