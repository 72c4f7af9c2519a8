package edit

import (
	"context"
	"errors"
	"strings"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/base/textfile"
	"adze/internal/base/workspace"
	"adze/internal/engine/agent"
	"adze/internal/tool"
)

// maxInstructBytes is about as much as the largest contexts hold.
const maxInstructBytes = 1 << 20

// InstructRequest says in words how a file is to change.
type InstructRequest struct {
	Flags
	Path        string `json:"path"`
	Instruction string `json:"instruction"`
}

// Instruct has the model propose replacements, and makes them as one change. The editor is
// not held while the model works, so they apply to the file as it is by then.
var Instruct = tool.Def[InstructRequest, *Result]{Info: editInfo, Action: ActionInstruct, Run: instruct}

func instruct(ctx context.Context, env *tool.Env, req InstructRequest) (result *Result, err error) {
	if strings.TrimSpace(req.Instruction) == "" {
		return nil, fault.New(fault.Invalid, "the instruction is empty; say how the file is to change")
	}
	text, err := textForModel(env, req)
	if err != nil {
		return nil, err
	}
	model, err := env.Model("", nil)
	if err != nil {
		return nil, err
	}
	err = model.Propose(ctx, req.Path, text, req.Instruction, func(proposal []agent.Replacement) (err error) {
		result, err = change(ctx, env, ActionInstruct, req.Flags, func(c *editor.Change) error { return applyProposal(c, req.Path, proposal) })
		return err
	})
	return result, err
}

// textForModel returns the file's text, unless a guard would refuse its change: then it must not be sent anywhere.
func textForModel(env *tool.Env, req InstructRequest) (string, error) {
	p, err := env.Workspace.Resolve(req.Path)
	if err != nil {
		return "", err
	}
	f, _, err := env.Workspace.OpenRegular(p)
	if fault.CodeOf(err) == fault.NotFound {
		return "", env.Missing(p)
	} else if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := workspace.ReadAll(req.Path, f, maxInstructBytes)
	if fault.CodeOf(err) == fault.TooLarge {
		return "", fault.New(fault.TooLarge, "%w for a file that goes to a model; give the old and new text instead", err)
	} else if err == nil && !req.DryRun {
		err = env.CheckRead(p, data)
	}
	if err != nil {
		return "", err
	}
	named, err := textfile.ParseEncoding(req.Encoding)
	if err != nil {
		return "", err
	}
	text, ok := editor.Version{Data: data, Encoding: named}.Text()
	if !ok {
		return "", fault.New(fault.Binary, "%s is a binary file; only text can be edited", req.Path)
	}
	// The editor keeps the mark and the line endings, so the model need not know of them.
	plain := strings.ReplaceAll(string(textfile.TrimBOM(text)), "\r\n", "\n")
	return env.ModelKey().Hide(env.SearchKey().Hide(plain)), nil
}

func applyProposal(c *editor.Change, path string, proposal []agent.Replacement) error {
	for i, r := range proposal {
		var err error
		if r.Old == "" { // an empty file has nothing to quote
			err = c.Rewrite(path, func(text []byte) ([]byte, error) {
				if len(text) > 0 || len(proposal) > 1 {
					return nil, fault.New(fault.NoMatch, "the old text is empty, as only the one edit of an empty file may be; to insert, quote the text beside the place")
				}
				return []byte(r.New), nil
			})
		} else {
			err = c.Replace(path, editor.Replacement{Old: r.Old, New: r.New, All: r.All})
		}
		if code := fault.CodeOf(err); code == fault.NoMatch || code == fault.Ambiguous || errors.Is(err, editor.ErrSameText) {
			return agent.Misfit{Err: &IndexError{i + 1, err}}
		} else if err != nil {
			return err
		}
	}
	return nil
}
