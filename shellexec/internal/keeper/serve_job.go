//go:build linux || darwin

package keeper

import (
	"context"
	"os"

	"adze/internal/base/fault"
	"adze/shellexec/internal/jobs"
	"adze/shellexec/internal/wire"
)

func (x *exchange) serveJob(req *wire.JobRequest, files []*os.File) error {
	switch req.Action {
	case wire.Adopt:
		return x.adopt(req, files)
	case wire.List:
		return x.reply(wire.Reply{Jobs: x.jobs.List()})
	case wire.News:
		return x.reply(wire.Reply{Jobs: x.jobs.News()})
	default:
	}
	job := x.jobs.Find(req.ID)
	switch {
	case job == nil:
		return x.reply(wire.Reply{})
	case req.Action == wire.Kill:
		return x.reply(wire.Reply{Jobs: []wire.Job{job.Kill()}})
	case req.Input != "":
		if err := x.admitTyping(req.ID, job.Handoff()); err != nil {
			return err
		}
		if err := job.Type(req.Input, x.guards.DenyCommands); err != nil {
			return err
		}
	}
	return x.wait(job, req)
}

func (x *exchange) adopt(req *wire.JobRequest, files []*os.File) error {
	x.mu.Lock() // so that a keeper that is stopping takes no job
	job, err := x.jobs.Adopt(req.Handoff, req.LogPath, files)
	x.begun = x.begun || err == nil
	x.mu.Unlock()
	if err != nil {
		return err
	}
	return x.reply(wire.Reply{Jobs: []wire.Job{job.Describe()}})
}

func (x *exchange) wait(job *jobs.Job, req *wire.JobRequest) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	answers := make(chan wire.Op)
	go func() {
		defer cancel()
		for answer := range x.requests {
			select {
			case answers <- answer.Op:
			case <-ctx.Done():
			}
		}
	}()
	terminal := job.Describe().Terminal
	show := func(fd int, span wire.Span) (enough bool, err error) {
		if err := x.reply(wire.Reply{Span: &span, Terminal: terminal}, fd); err != nil {
			return false, err
		}
		select {
		case answer := <-answers:
			return answer == wire.Leave, nil
		case <-ctx.Done():
			return false, fault.New(fault.IO, "the caller has gone")
		}
	}
	state, prompting, err := job.Wait(ctx, jobs.Wait{Timeout: req.Timeout, Watching: req.Watching, Show: show})
	if err != nil {
		return err
	}
	return x.reply(wire.Reply{Jobs: []wire.Job{state}, Prompting: prompting})
}
