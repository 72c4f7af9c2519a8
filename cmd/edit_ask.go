package cmd

import (
	"bufio"
	"fmt"
	"strings"

	"adze/internal/base/fault"
	"adze/internal/tool"
	"adze/internal/tools/edit"
	"adze/render/plain"
)

const answersHelp = `y  make this change
n  leave it
a  make this change and all that follow
d  leave it and the rest of this file
q  leave it and all that follow, and make those accepted so far
Nothing is written before the last answer. Ctrl-C changes nothing.
`

// asker returns a function that shows a proposal on stderr, and reads the answer from stdin.
func (a *app) asker(env *tool.Env) func(edit.Proposal) (edit.Answer, error) {
	answers := map[string]edit.Answer{"y": edit.Yes, "yes": edit.Yes, "n": edit.No, "no": edit.No, "a": edit.YesToAll, "d": edit.NoToFile, "q": edit.NoToAll}
	in, w := bufio.NewReader(a.stdin), env.NewWriter(a.stderr, displayOf(a.stderr))
	return func(proposal edit.Proposal) (edit.Answer, error) {
		a.endProgress()
		plain.WriteProposal(w, proposal)
		for {
			fmt.Fprint(w, "Make this change [y,n,a,d,q,?]? ")
			line, err := in.ReadString('\n')
			fmt.Fprintln(w)
			if err != nil && line == "" {
				return edit.No, fault.New(fault.Invalid, "stdin ended before the last answer, so nothing was changed; answer q to make the changes accepted so far")
			}
			if answer, ok := answers[strings.ToLower(strings.TrimSpace(line))]; ok {
				return answer, nil
			}
			fmt.Fprint(w, answersHelp)
		}
	}
}
