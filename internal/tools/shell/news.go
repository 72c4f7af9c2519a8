package shell

import (
	"context"
	"fmt"
	"strings"

	"adze/internal/engine/capture"
	"adze/internal/tool"
	"adze/shellexec"
)

// The news of jobs that have ended takes little of a result.
const (
	newsJobs  = 8    // that are told of one by one
	newsLines = 10   // of each
	newsBytes = 1600 // of output, for them all

	// MaxNewsBytes is more than any news takes.
	MaxNewsBytes = 6000
)

// addNews adds the jobs that have ended, with the last lines of each.
func (r *Result) addNews(ctx context.Context, env *tool.Env, ended []shellexec.Job) {
	for i := range ended {
		job := jobOf(&ended[i])
		if i < newsJobs {
			room := min(newsBytes, env.Limits().Bytes/8) / min(len(ended), newsJobs)
			job.LastLines = lastLines(ctx, env, job, ended[i].LastBytes, room)
		}
		r.News = append(r.News, *job)
	}
}

// lastLines returns the end of a job's output, as the hooks on output leave it.
func lastLines(ctx context.Context, env *tool.Env, job *Job, output string, room int) string {
	whole := capture.LastLines([]byte(output), capture.Size{Lines: capture.Unlimited, Bytes: 2 * len(output), Chars: capture.Unlimited})
	shown := &Result{Output: []Output{{Stdout: whole, Outcome: Outcome{Exited, job.ExitCode}, Job: job}}}
	hooks := tool.Def[JobRequest, *Result]{Info: tool.Info{Name: "job"}, Action: "wait", ResultTwin: "sh"}
	shown, err := hooks.Review(ctx, env, JobRequest{ID: job.ID}, shown)
	if err != nil || len(shown.Output) == 0 {
		return ""
	}
	return capture.LastLines([]byte(shown.Output[0].Stdout), capture.Size{Lines: newsLines, Bytes: room, Chars: capture.Unlimited})
}

// SessionNews returns the lines that tell of the session's jobs that have ended since its last result.
func SessionNews(ctx context.Context, env *tool.Env) string {
	session, err := sessionShell(env)
	if err != nil || session == nil {
		return ""
	}
	var r Result
	r.addNews(ctx, env, session.News(ctx, placeOf(env)))
	return r.NewsText()
}

// NewsText returns the lines that tell of the jobs that have ended.
func (r *Result) NewsText() string {
	var text strings.Builder
	for i, job := range r.News {
		if i == newsJobs {
			fmt.Fprintf(&text, "(%s ended too; the list of jobs has them.)\n", tool.Count(len(r.News)-i, "more job"))
			break
		}
		fmt.Fprintf(&text, "(Job %d, `%s`, %s.%s)\n", job.ID, job.shortCommand(), job.ending(), job.fileNote())
		if job.LastLines != "" {
			fmt.Fprintf(&text, "Its last lines:\n%s", tool.EndLine(job.LastLines))
		}
	}
	return text.String()
}
