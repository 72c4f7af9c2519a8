//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

// ciExample returns the one block of docs/ci.md in a language.
func ciExample(t *testing.T, language string) string {
	for _, block := range fenced.FindAllStringSubmatch(docPages(t)["docs/ci.md"], -1) {
		if block[1] == language {
			return block[2]
		}
	}
	t.Fatalf("docs/ci.md has no %s block", language)
	return ""
}

// newCheckout returns a site that is a git repository, with adze on PATH, and a way to run a script there.
func newCheckout(t *testing.T) (*site, func(script string) (string, bool)) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Lacks(t, "%v", err)
	}
	s := newSite(t)
	s.env = []string{"PATH=" + filepath.Dir(binary) + string(os.PathListSeparator) + os.Getenv("PATH")}
	run := func(script string) (string, bool) {
		out, err := s.commandOf("bash", "-ec", script).CombinedOutput()
		return string(out), err == nil
	}
	if out, ok := run("git init -q; git config user.name test; git config user.email test@example.com"); !ok {
		t.Fatal(out)
	}
	return s, run
}

func TestDocsPreCommitHookChecksWhatIsStaged(t *testing.T) {
	s, run := newCheckout(t)
	s.put(".git/hooks/pre-commit", ciExample(t, "bash"))
	s.must(os.Chmod(s.path(".git/hooks/pre-commit"), 0o755))
	const marker = "echo '<<<<<<< ours' >'.odd name'"
	for _, step := range []struct {
		script string
		passes bool
	}{
		{marker + "; git add .; echo clean >'.odd name'; git commit -m staged", false},
		{"git add .; " + marker + "; git commit -m unstaged", true},
		{"git rm -f '.odd name'; git commit -m removed", true},
	} {
		if out, ok := run(step.script); ok != step.passes || !ok && !strings.Contains(out, ".odd name:1:") {
			t.Errorf("%s\npassed: %v\n%s", step.script, ok, out)
		}
	}
}

func TestDocsWorkflowSteps(t *testing.T) {
	s, run := newCheckout(t)
	var steps []string
	for _, m := range regexp.MustCompile(`(?m)^ +run: (.*)$`).FindAllStringSubmatch(ciExample(t, "yaml"), -1) {
		steps = append(steps, m[1])
	}
	if len(steps) != 3 {
		t.Fatalf("the steps are %q", steps)
	}
	for content, findings := range map[string]int{"color\n": 0, "console.log(colour)\nconsole.log(2)\n": 4} {
		s.put("src/a.js", content)
		s.put("src/b.js", content)
		var said string
		for _, step := range steps {
			out, ok := run(step)
			if said += out; ok != (findings == 0) {
				t.Errorf("%s on %q passed: %v\n%s", step, content, ok, out)
			}
		}
		var log struct {
			Version string
			Runs    []struct{ Results []struct{ Level string } }
		}
		s.must(json.Unmarshal([]byte(s.get("adze.sarif")), &log))
		if log.Version != "2.1.0" || len(log.Runs[0].Results) != findings || strings.Count(said, "::error file=src/") != findings {
			t.Errorf("want %d findings, and got %+v and:\n%s", findings, log, said)
		}
	}
}
