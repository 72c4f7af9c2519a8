package tool

import "fmt"

// Names are those under which a caller knows adze's options and tools, so that advice is something it can follow.
type Names interface {
	// Option returns the name of a long flag, given without its dashes, or "" if the caller has no such option.
	Option(flag string) string
	// Tool returns the name of a command, or "" if the caller has no such tool.
	Tool(command string) string
}

// CommandLine is the names that a caller with a shell knows.
type CommandLine struct{}

// Option implements Names.
func (CommandLine) Option(flag string) string {
	switch flag { // these are better known by their letters
	case "fixed-strings":
		return "-F"
	case "text":
		return "-a"
	}
	return "--" + flag
}

// Tool implements Names.
func (CommandLine) Tool(command string) string { return command }

// Advise returns a space and a sentence of advice, with %s for the option flag. It is empty if the caller has no such option.
func (w *Writer) Advise(sentence, flag string) string {
	name := w.Option(flag)
	if name == "" {
		return ""
	}
	return " " + fmt.Sprintf(sentence, name)
}
