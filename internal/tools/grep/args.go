package grep

import (
	"cmp"

	"adze/internal/tools/grep/printer"
)

// Args is a request as hooks and the audit log see it: with a key for each flag, where the request has one field for several.
type Args struct {
	Request
	Context int `json:"context,omitempty"`

	JSON         bool `json:"json,omitempty"`
	Count        bool `json:"count,omitempty"`
	CountMatches bool `json:"count-matches,omitempty"`
	WithMatches  bool `json:"files-with-matches,omitempty"`
	WithoutMatch bool `json:"files-without-match,omitempty"`
	Files        bool `json:"files,omitempty"`
}

type modeFlag struct {
	mode printer.Mode
	set  *bool
}

func (a *Args) modeFlags() [6]modeFlag {
	return [...]modeFlag{
		{printer.ModeJSON, &a.JSON}, {printer.ModeCount, &a.Count}, {printer.ModeCountMatches, &a.CountMatches},
		{printer.ModeWithMatches, &a.WithMatches}, {printer.ModeWithoutMatch, &a.WithoutMatch}, {printer.ModeFiles, &a.Files},
	}
}

// NewArgs returns the arguments of a call of Tool.
func NewArgs(req Request) Args {
	a := Args{Request: req}
	for _, flag := range a.modeFlags() {
		*flag.set = flag.mode == req.Mode
	}
	if req.Before == req.After {
		a.Context, a.Before, a.After = req.Before, 0, 0
	}
	return a
}

// request takes a mode that a hook has added as the last flag, which wins.
func (a *Args) request() Request {
	req := a.Request
	req.Mode, req.Before, req.After = printer.ModeLines, cmp.Or(a.Before, a.Context), cmp.Or(a.After, a.Context)
	for _, flag := range a.modeFlags() {
		if *flag.set && (req.Mode == printer.ModeLines || flag.mode != a.Mode) {
			req.Mode = flag.mode
		}
	}
	return req
}
