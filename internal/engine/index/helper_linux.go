package index

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"adze/internal/base/fault"
	"adze/internal/base/workspace"
)

// The roles of a helper. A watcher builds in another process, so that its own memory stays small.
const (
	roleWatch      = "watch"
	roleBuild      = "build"
	roleBackground = "background" // a build that a search started
)

func helperArgs(role string, p Place, g Guards) []string {
	return slices.Concat([]string{HelperName, role, p.Tree, p.dir, g.Dir, strconv.Itoa(len(g.Roots))}, g.Roots, g.Deny)
}

// RunHelper is the main function of a process whose argument 0 is HelperName.
func RunHelper(args []string) error {
	const fixed = 6
	roots := -1
	if len(args) >= fixed {
		roots, _ = strconv.Atoi(args[fixed-1])
	}
	if roots < 0 || roots > len(args)-fixed {
		return fault.New(fault.Invalid, "%s is started by adze itself", HelperName)
	}
	p, g := Place{args[2], args[3]}, Guards{args[4], args[fixed:][:roots], args[fixed+roots:]}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	if args[1] == roleWatch {
		return serve(ctx, p, g)
	}
	if len(g.Deny) > 0 && len(g.Roots) == 0 { // only then does the folder count
		if err := os.Chdir(g.Dir); err != nil {
			return err
		}
	}
	ws, err := workspace.New(g.Roots, g.Deny)
	if err != nil {
		return err
	}
	if args[1] == roleBackground {
		return p.runBackground(ctx, ws)
	}
	_, err = p.Build(ctx, ws, nil)
	return err
}

// buildApart builds in a process of low priority, which ends with ctx or with this one.
func buildApart(ctx context.Context, p Place, g Guards) error {
	cmd := helperCommand(ctx, roleBuild, p, g)
	var stderr strings.Builder
	cmd.Stderr, cmd.SysProcAttr.Pdeathsig = &stderr, syscall.SIGTERM
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := startAtLowPriority(cmd); err != nil {
		return err
	}
	err := cmd.Wait()
	if said, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "adze: "), "\n"); err != nil && said != "" {
		return errors.New(said)
	}
	return err
}
