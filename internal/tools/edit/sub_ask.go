package edit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"slices"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// A Proposal is one replacement, in the lines around it.
type Proposal struct {
	Path          string
	Line          int    // the first of Before
	Before, After string // whole lines that stay
	Old, New      string // the lines of the match, as they are and as they would be
}

// An Answer is what a person says to a proposal.
type Answer int

// The answers.
const (
	No       Answer = iota
	Yes             // to this one
	YesToAll        // and to all that follow
	NoToFile        // and to the rest of its file
	NoToAll         // and to all that follow; what has been accepted is still made
)

// contextLines is how many lines a proposal shows on either side.
const contextLines = 2

// interview collects the answers in a dry run, so that no file is locked while a person thinks.
func (s *sub) interview(ctx context.Context) error {
	if s.env.Withheld {
		return fault.New(fault.Denied, "--interactive would show lines that the after hooks have not seen; use --dry-run")
	}
	s.choices = &choices{ask: s.req.Ask, accepted: map[textID][]int{}, texts: map[string]int{}}
	trial := *s
	trial.notes = nil
	flags := s.req.Flags
	flags.DryRun = true
	opts, err := flags.options(s.env, ActionSub)
	if err != nil {
		return err
	}
	c, err := editor.Begin(ctx, s.env.Workspace, opts)
	if err != nil {
		return err
	}
	defer c.Close()
	return trial.edit(ctx, c)
}

// A textID names a file's text, or one of a notebook's cells, as it was seen.
type textID struct {
	path   string
	nth    int
	digest [sha256.Size]byte
}

// choices are the answers of an interview. They are given in a first pass, and followed in a second.
type choices struct {
	ask      func(Proposal) (Answer, error) // nil in the second pass
	accepted map[textID][]int               // the offsets of matches, until the second pass meets their text
	texts    map[string]int                 // of each file, met in this pass

	standing Answer // YesToAll or NoToAll, once one is given
	skipped  string // the file that got NoToFile
	err      error
}

// confirm is an editor.Substitution's Confirm.
func (c *choices) confirm(p workspace.Path, text []byte) func(start, end int, replacement []byte) bool {
	id := textID{p.Given, c.texts[p.Given], sha256.Sum256(text)}
	c.texts[p.Given]++
	if c.ask == nil {
		offsets := c.accepted[id]
		delete(c.accepted, id)
		return func(start, _ int, _ []byte) bool {
			_, found := slices.BinarySearch(offsets, start)
			return found
		}
	}
	return func(start, end int, replacement []byte) bool {
		if bytes.Equal(text[start:end], replacement) {
			return false
		}
		yes := c.answer(p.Given, func() Proposal { return propose(p.Given, text, start, end, replacement) })
		if yes {
			c.accepted[id] = append(c.accepted[id], start)
		}
		return yes
	}
}

func (c *choices) answer(path string, proposal func() Proposal) bool {
	if c.standing != No || c.err != nil || path == c.skipped {
		return c.standing == YesToAll
	}
	var answer Answer
	answer, c.err = c.ask(proposal())
	switch answer {
	case YesToAll, NoToAll:
		c.standing = answer
	case NoToFile:
		c.skipped = path
	}
	return answer == Yes || answer == YesToAll
}

// finish ends a pass.
func (c *choices) finish() error {
	if c.ask != nil {
		c.ask, c.texts = nil, map[string]int{}
		return c.err
	}
	for id := range c.accepted {
		return fault.New(fault.Conflict, "%s changed while you were answering, so nothing was changed; run the command again", id.path)
	}
	return nil
}

func propose(path string, text []byte, start, end int, replacement []byte) Proposal {
	lineStart := func(at int) int { return bytes.LastIndexByte(text[:at], '\n') + 1 }
	lineEnd := func(at int) int {
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		return min(at+len(line)+1, len(text))
	}
	from, to := lineStart(start), lineEnd(end)
	first, last := from, to
	for range contextLines {
		first, last = lineStart(max(first-1, 0)), lineEnd(last)
	}
	return Proposal{
		Path: path, Line: bytes.Count(text[:first], []byte("\n")) + 1, Before: string(text[first:from]), After: string(text[to:last]),
		Old: string(text[from:to]), New: string(slices.Concat(text[from:start], replacement, text[end:to])),
	}
}

// onceEach drops the later names of a file, so that nobody is asked twice.
func onceEach(paths []workspace.Path) []workspace.Path {
	seen := map[string]bool{}
	return slices.DeleteFunc(paths, func(p workspace.Path) bool {
		again := seen[p.Real]
		seen[p.Real] = true
		return again
	})
}
