package cmd

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// A pager holds text back until it is taller than the screen, and then hands all of it to the user's pager.
type pager struct {
	*app
	program       *exec.Cmd
	width, height int

	held    []byte
	counted int // of held: whole lines
	rows    int // that those take
	to      io.Writer
	pipe    io.Closer // to the program, once it runs
}

// usePager sends stdout through $PAGER, if a person is reading. The result is called once all is printed.
func (a *app) usePager() (finish func() error) {
	width, height, err := term.GetSize(int(a.stdout.Fd()))
	program := pagerProgram()
	if err != nil || width == 0 || height == 0 || program == nil || os.Getenv("TERM") == "dumb" {
		return a.out.Flush
	}
	p := &pager{app: a, program: program, width: width, height: height}
	a.out.Reset(p)
	return p.finish
}

// pagerProgram returns $PAGER, which is a shell's command line, or else less. It is nil for none.
func pagerProgram() *exec.Cmd {
	line, isSet := os.LookupEnv("PAGER")
	words := strings.Fields(line)
	var program *exec.Cmd
	switch {
	case !isSet:
		program = exec.Command("less")
	case len(words) == 0:
		return nil
	case runtime.GOOS == "windows" || len(words) == 1 && !strings.ContainsAny(line, "|&;<>$`'\"~="):
		program = exec.Command(words[0], words[1:]...)
	default:
		program = exec.Command("/bin/sh", "-c", line)
	}
	if program.Err != nil && !isSet {
		return nil
	}
	program.Env = append(os.Environ(), "LESS=-R "+os.Getenv("LESS")) // so that it shows colours
	return program
}

func (p *pager) Write(text []byte) (int, error) {
	if p.to != nil {
		return p.to.Write(text)
	}
	p.held = append(p.held, text...)
	for line := range bytes.Lines(p.held[p.counted:]) {
		if line[len(line)-1] == '\n' {
			p.counted += len(line)
			p.rows += max(ansi.StringWidth(strings.ReplaceAll(string(line), "\t", "        "))-1, 0)/p.width + 1
		}
	}
	const widestCell = 32 // bytes, with colours
	if p.rows < p.height && len(p.held) < p.width*p.height*widestCell {
		return len(text), nil
	}
	p.start()
	_, err := p.to.Write(p.held)
	return len(text), err
}

// start runs the program. If that fails, the text goes to the terminal all the same.
func (p *pager) start() {
	p.endProgress()
	p.to, p.program.Stdout, p.program.Stderr = p.unbuffered, p.stdout, p.stderr
	pipe, err := p.program.StdinPipe()
	if err == nil {
		err = p.program.Start()
	}
	if err != nil {
		p.warn(fmt.Errorf("PAGER: %w", err))
		return
	}
	signal.Ignore(os.Interrupt) // it is for the pager, which would be left without a shell to return to
	p.to, p.pipe = pipe, pipe
}

func (p *pager) finish() error {
	err := p.out.Flush()
	p.out.Reset(p.unbuffered)
	switch {
	case p.to == nil:
		_, err = p.unbuffered.Write(p.held)
	case p.pipe != nil:
		p.pipe.Close()
		if failure := p.program.Wait(); failure != nil && p.program.ProcessState.Exited() {
			return fmt.Errorf("PAGER: %w; set it to a pager, or pass --no-pager", failure)
		}
	}
	return err
}
