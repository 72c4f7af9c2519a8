package host

import (
	"os"
	"strings"
	"syscall"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
)

// Rules are what a host forbids its own tools. It does not apply them to a server's, so adze must.
type Rules struct {
	config.Host

	NoReading, NoEditing, NoShell bool
	NoGrep, NoGlob, NoList        bool
}

// Rules reads the host's settings for a project. They can only take rights away, so it is safe to read them from a cloned repository.
func (h Host) Rules(project string) (Rules, error) {
	// Tools that read run without a prompt, so the files that usually hold secrets stay closed under every host.
	r := Rules{Host: config.Host{Name: h.Name, DenyPaths: []string{".env", ".env.*", "!.env.example", "!.env.sample", "!.env.template"}}}
	if h.rules == nil {
		return r, nil
	}
	return r, h.rules(Place{Project: project}, &r)
}

// denyCommand takes the words that a pattern such as "git push *" or "rm:*" starts with. One that starts with none forbids every command.
func (r *Rules) denyCommand(pattern string) {
	words, _, _ := strings.Cut(strings.TrimLeft(pattern, "* "), "*")
	words = strings.TrimRight(words, ": ")
	if words == "" {
		r.NoShell = true
	} else {
		r.DenyCommands = append(r.DenyCommands, words)
	}
}

const maxSettingsBytes = 64 << 20

// readSettings returns a host's file as UTF-8, or nothing if there is none.
func readSettings(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO must not hold up the start
	if fault.CodeOf(err) == fault.NotFound {
		return nil, nil
	} else if err != nil {
		return nil, fault.Path(path, err)
	}
	defer f.Close()
	data, err := workspace.ReadAll(path, f, maxSettingsBytes)
	text, _ := textfile.Decode(data)
	return textfile.TrimBOM(text), err
}

// readJSON returns a host's settings, which are empty if the file does not exist.
func readJSON(path string) (*document, error) {
	text, err := readSettings(path)
	if err != nil {
		return nil, err
	}
	doc, err := parseJSON(text)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s: %w", path, err)
	}
	return doc, nil
}
