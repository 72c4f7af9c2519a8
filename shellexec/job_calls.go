//go:build linux || darwin

package shellexec

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"adze/internal/base/daemon"
	"adze/internal/base/fault"
	"adze/shellexec/internal/wire"
)

func jobsOf(states []wire.Job) (jobs []Job) {
	for _, s := range states {
		jobs = append(jobs, Job{
			ID: s.ID, PID: s.PID, Command: s.Command, Terminal: s.Terminal, Age: s.Age, Ended: s.Ended, Killed: s.Killed, Status: s.Status,
			Log: s.LogPath, LogError: s.LogError, LastBytes: s.LastBytes,
		})
	}
	return jobs
}

// startJob has the keeper start the call's command, and passes it on to the call's Holder.
func (l *link) startJob(ctx context.Context, call *Call) ([]Outcome, error) {
	l.begin(&call.Guards, wire.Request{Call: call.request()})
	offer, err := l.started(ctx, 0)
	if err != nil {
		return nil, err
	}
	l.tellOfNewShell(call, 0, offer.NewShell)
	job, err := l.handOver(ctx, call, offer)
	if err != nil {
		return nil, fault.New(fault.CodeOf(err), "the job was killed as it started, because nothing could look after it: %w", err)
	}
	return []Outcome{{Ending: Started, PID: job.PID, Job: job, News: jobsOf(offer.Jobs)}}, nil
}

// keepLeftovers makes a job of what a command left running, if it can. If not, that runs on all the same.
func (l *link) keepLeftovers(ctx context.Context, call *Call) *Job {
	if call.CreateLog == nil || call.Holder == nil {
		return nil
	}
	send(l.conn, wire.Keep)
	offer, err := l.receive(ctx)
	if err != nil || offer.Handoff == nil {
		return nil
	}
	job, _ := l.handOver(ctx, call, offer)
	return job
}

func (l *link) handOver(ctx context.Context, call *Call, offer reply) (*Job, error) {
	defer wire.Close(offer.files)
	log, err := call.CreateLog()
	if err != nil {
		return nil, err
	}
	defer log.Close()
	var adopted reply
	err = call.Holder.withKeeper(ctx, call, func(holder *link) (err error) {
		req := &wire.JobRequest{Action: wire.Adopt, Handoff: offer.Handoff, LogPath: log.Name()}
		holder.begin(&call.Guards, wire.Request{Job: req}, append([]*os.File{log}, offer.files...)...)
		adopted, err = holder.receive(context.WithoutCancel(ctx))
		return err
	})
	if err != nil {
		_ = os.Remove(log.Name())
		return nil, err
	}
	send(l.conn, wire.Kept)
	return &jobsOf(adopted.Jobs)[0], nil
}

// askJobs makes a request of the session's keeper, and returns its last reply. Any with a span go to show.
// Without a keeper that knows of jobs, the reply is empty.
func (s *Session) askJobs(ctx context.Context, guards *Guards, req wire.JobRequest, show func(reply) (wire.Op, error)) (reply, error) {
	l, err := s.dial()
	if errors.Is(err, daemon.ErrAbsent) {
		return reply{}, nil
	} else if err != nil {
		return reply{}, err
	}
	defer l.close()
	l.begin(guards, wire.Request{Job: &req})
	for {
		r, err := l.receive(ctx)
		switch {
		case errors.Is(err, errNoAnswer) && req.Action != wire.Wait:
			return reply{}, nil
		case errors.Is(err, errNoAnswer):
			return r, fault.New(fault.IO, "job %d is gone, because its session was stopped or the process that held it died", req.ID)
		case err != nil || r.Span == nil:
			return r, err
		}
		answer, err := show(r)
		wire.Close(r.files)
		if err != nil {
			return r, err
		}
		send(l.conn, answer)
	}
}

// Jobs lists the session's jobs, oldest first.
func (s *Session) Jobs(ctx context.Context, guards Guards) ([]Job, error) {
	r, err := s.askJobs(ctx, &guards, wire.JobRequest{Action: wire.List}, nil)
	return jobsOf(r.Jobs), err
}

// News returns the jobs that have ended since a caller was last told.
func (s *Session) News(ctx context.Context, guards Guards) []Job {
	r, _ := s.askJobs(ctx, &guards, wire.JobRequest{Action: wire.News}, nil) // a session that cannot be asked has none for this caller
	return jobsOf(r.Jobs)
}

// Kill ends all that a job started.
func (s *Session) Kill(ctx context.Context, guards Guards, id int) (Job, error) {
	r, err := s.askJobs(ctx, &guards, wire.JobRequest{Action: wire.Kill, ID: id}, nil)
	return theJob(id, r, err)
}

// Wait copies a job's output as it comes. Whatever ends the wait leaves the job running.
func (s *Session) Wait(ctx context.Context, guards Guards, wait Wait) (Job, Wakeup, error) {
	req := wire.JobRequest{Action: wire.Wait, ID: wait.ID, Input: wait.Keys, Timeout: wait.Timeout, Watching: wait.Enough != nil}
	enough := false
	buffer := make([]byte, largeBuffer)
	r, err := s.askJobs(ctx, &guards, req, func(r reply) (wire.Op, error) {
		if len(r.files) == 0 {
			return "", fault.New(fault.IO, "the job's log did not arrive; raise the limit on open files")
		}
		span := io.NewSectionReader(r.files[0], r.Span.Offset, r.Span.Length)
		_, err := io.CopyBuffer(jobWriter{wait.Output, r.Terminal}, span, buffer)
		enough = wait.Enough != nil && wait.Enough()
		if enough {
			return wire.Leave, err
		}
		return wire.Next, err
	})
	job, err := theJob(wait.ID, r, err)
	switch {
	case job.Ended:
		return job, JobEnded, err
	case enough:
		return job, Matched, err
	case r.Prompting:
		return job, Prompting, err
	}
	return job, TimeUp, err
}

// A jobWriter passes a job's output on, without the carriage return that a terminal puts before each newline.
type jobWriter struct {
	out      io.Writer
	terminal bool
}

func (w jobWriter) Write(b []byte) (int, error) {
	if !w.terminal {
		return w.out.Write(b)
	}
	_, err := w.out.Write(bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")))
	return len(b), err
}

func theJob(id int, r reply, err error) (Job, error) {
	if err != nil {
		return Job{}, err
	}
	if len(r.Jobs) == 0 {
		return Job{}, fault.New(fault.NotFound, "there is no job %d; list the jobs, in the session or the folder that started it", id)
	}
	return jobsOf(r.Jobs)[0], nil
}
