package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"adze/internal/base/testenv"
)

// newSandboxSite returns a site with the given guards, or skips the test where the kernel cannot enforce them.
func newSandboxSite(t *testing.T, guards string) *site {
	s := newShellSite(t)
	s.configure("[guard]\n" + guards)
	if out, status := s.sh("true"); status == 125 && strings.Contains(out, "kernel") {
		testenv.Lacks(t, "%s", out)
	}
	return s
}

// bash runs a script outside adze.
func (s *site) bash(script string) string {
	s.t.Helper()
	return string(s.program(nil, "bash", "-ec", script))
}

const gitIdentity = "git config user.name t; git config user.email t@example.invalid; "

func TestSandboxHidesDeniedPaths(t *testing.T) {
	s := newSandboxSite(t, "sandbox = true\ndeny_paths = ['.env*', 'ci/flows/', '~/keys']")
	denied := []string{".env", "app/.env.local", "ci/flows/a.yml", "target"}
	for _, name := range append(denied, s.home+"/keys") {
		s.put(name, "hidden text\n")
	}
	s.must(os.Symlink("target", s.path(".env.link")))
	for _, flags := range [][]string{nil, {"--session", "s"}, {"--session", "s", "--tty"}} {
		for _, command := range []string{
			"cat .env", "cat app/.env.local", "cat .env.link", "cat ci/flows/a.yml", "ls ci/flows", "cat ~/keys", "ln -sf .env alias; cat alias",
			"echo x >.env", "chmod 644 .env", "touch ci/flows/new", "rm -f .env", "rm .env.link", "rm -r ci",
			"mv .env open", "ln .env open", "mv ci open", "echo x >new; mv -f new .env",
		} {
			if out, status := s.sh(append(flags, command)...); status == 0 || status == 125 || strings.Contains(out, "hidden text") {
				t.Errorf("%q with %q gave %d and %q", command, flags, status, out)
			}
		}
		s.wantSh(0, "", append(flags, "test -e .env && test -d ci/flows && echo x >f && ln f app/f && rm f app/f")...)
	}
	for _, name := range denied {
		s.has(name, "hidden text\n")
	}

	// So is what appears, or is replaced, in the course of a session; and a restart changes nothing.
	s.bash("echo hidden text >.env.new; cp .env.new saved; mv saved .env")
	s.wantSh(1, "denied", "--session", "s", "cat .env.new || cat .env")
	s.configure("")
	s.wantSh(1, "denied", "--session", "s", "--restart", "cat .env")
}

func TestGitRecordsNothingFalseOfADeniedFile(t *testing.T) {
	s := newSandboxSite(t, "sandbox = true\ndeny_paths = ['.env', 'flows/']")
	s.bash("git init -q; " + gitIdentity + "mkdir flows; echo 1 | tee .env flows/a code; git add -A; git commit -qm first")
	s.sh("echo 2 >code; git add -A")
	if staged := s.bash("git diff --cached --name-status"); staged != "M\tcode\n" {
		t.Errorf("staged %q", staged)
	}
}

func TestASessionWithoutAGuardRefusesACallWithIt(t *testing.T) {
	s := newSandboxSite(t, "sandbox = true")
	s.wantSh(0, "", "--session", "s", "true")
	s.configure("[guard]\nsandbox = true\ndeny_paths = ['.env']")
	s.wantSh(125, "without guard.deny_paths", "--session", "s", "true")
	s.configure("[guard]\nsandbox = true\nnetwork = false")
	s.wantSh(125, "without guard.network", "--session", "s", "true")
}

func TestSandboxIsRefusedWithoutNamespaces(t *testing.T) {
	s := newSandboxSite(t, "sandbox = true\ndeny_paths = ['.env']")
	if _, err := exec.LookPath("unshare"); err != nil {
		testenv.Lacks(t, "unshare")
	}
	// The limit is that of the test's own namespace.
	out := s.bash(`unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_user_namespaces; adze sh touch ran; echo $?; adze sh --session s touch ran; echo $?' 2>&1`)
	if strings.Count(out, "or remove the setting\n125\n") != 2 || s.exists("ran") {
		t.Errorf("got %q", out)
	}
}

func TestNoNetworkLeavesALoopbackOfItsOwn(t *testing.T) {
	for _, guards := range []string{"network = false", "network = false\nsandbox = true"} {
		t.Run(guards, func(t *testing.T) {
			s := newSandboxSite(t, guards)
			if _, err := exec.LookPath("python3"); err != nil {
				testenv.Lacks(t, "python3")
			}
			outside, err := net.Listen("tcp", "127.0.0.1:0")
			s.must(err)
			defer outside.Close()
			port := outside.Addr().(*net.TCPAddr).Port
			connect := fmt.Sprintf(": </dev/tcp/127.0.0.1/%d", port)
			s.bash(connect)
			s.wantSh(1, "refused", connect)
			s.prints("", "sh", "tail -n +2 /proc/net/route")

			// A session shares its loopback with its jobs.
			serve := fmt.Sprintf("import socket; s = socket.create_server(('127.0.0.1', %d)); print('up', flush=True); s.accept()", port)
			s.wantSh(0, "1", "--session", "s", "--background", "python3", "-c", serve)
			s.prints("up\n", "job", "wait", "--session", "s", "1", "--until", `up\n`)
			s.wantSh(0, "", "--session", "s", connect)
		})
	}
}

func TestSandboxAllowsSharedMemoryAndALinkedWorktree(t *testing.T) {
	s := newSandboxSite(t, "sandbox = true")
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Lacks(t, "python3")
	}
	s.wantSh(0, "[1]", "python3", "-c", "import multiprocessing as m; print(m.Pool(1).map(abs, [-1]))")

	s.bash("git init -q main; cd main; " + gitIdentity + "git commit -qm first --allow-empty; git worktree add -q ../linked; mkdir ../plain")
	s.wantSh(0, "", "--root", "linked", "touch f && git add f && git commit -qm second && git branch spare && git branch -d spare")
	s.wantSh(1, "denied", "--root", "linked", "touch ../main/f")
	// A folder that only claims to be a worktree gains nothing.
	s.bash("cp linked/.git plain")
	s.wantSh(1, "denied", "--root", "plain", "touch ../main/.git/f")
}
