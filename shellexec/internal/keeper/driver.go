//go:build linux || darwin

package keeper

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"
)

// driver is the program of a lasting shell. Over and over it reports its state,
// reads a set-up and a command, each ended by a NUL, and evaluates them. The
// command is only ever the value of a variable, and while it runs the shell holds
// no descriptor of the keeper's that it could close, or write to by mistake.
//
//   - It is not a function, so that declare makes globals, and it is joined into one
//     line, so that bash numbers a command's lines from 1.
//   - The outer loop catches a stray break.
//   - "builtin eval ... &&" leaves set -e in force within the command, which plain
//     eval would not, but keeps it from firing again on eval's own status.
//   - Each command of the report has its own redirection, which keeps out what a DEBUG trap prints.
//   - When the keeper is gone, the shell takes its process group with it.
const driver = `while builtin :; do while
{ __adze_status=$? __adze_flags=$- __adze_busy=; builtin set +auxv; } 2>/dev/null;
[[ ${__adze_last-} ]] && builtin exit "$__adze_status";
%[3]s;
builtin export -n __adze_status __adze_flags __adze_busy;
builtin kill -0 "$PPID" && [[ -p %[1]s ]] || builtin kill -KILL 0;
builtin export -p 1<>%[1]s;
builtin printf '\0%%s\0%%s\0%%s\0%%s\0%%s\0' "$__adze_status" "$__adze_flags" "${PWD-}" "${OLDPWD-}" "$!" 1<>%[1]s;
{ __adze_setup=; LC_ALL=C TMOUT= IFS= builtin read -rd '' __adze_setup && LC_ALL=C TMOUT= IFS= builtin read -rd '' __adze_command; } <%[2]s
|| builtin kill -KILL 0;
do builtin eval -- "$__adze_setup" && builtin :;
builtin eval -- "$__adze_command" && { builtin :; } 2>/dev/null;
done; done`

func driverFor(reports, orders string) string {
	return fmt.Sprintf(strings.ReplaceAll(driver, "\n", " "), quote(reports), quote(orders), redirect(" </dev/null >/dev/null 2>&1"))
}

// redirect returns a command that applies redirections to the shell itself.
//
// "command exec" passes over a user's function named exec. But after it, bash 3.2
// (which macOS has) loops for ever on leaving an eval by exit, so there the function has to go.
func redirect(redirections string) string {
	return `if [[ ${BASH_VERSION-} == 3.* ]]; then builtin unset -f exec; \exec` + redirections + "; else command exec" + redirections + "; fi"
}

// unwind makes the shell drop the command that it is running, even a loop of
// builtins. At the top, continue goes back to the driver's outermost loop. That
// cannot be seen from a function or a sourced file, so there it returns, and runs
// again as a DEBUG trap; under extdebug, a trap that fails skips the next command.
// A signal that comes before the command is left for its set-up to find.
const unwind = `if [[ ! $__adze_busy ]]; then __adze_early=1; ` +
	`elif [[ ${BASH_SOURCE+in} ]]; then builtin shopt -s extdebug; builtin trap -- "$__adze_unwind" DEBUG; builtin return 0; ` +
	`else builtin trap - DEBUG; ! builtin continue 9999; fi`

// prelude readies a new shell. The signal is one that does nothing unless it is trapped, and that scripts leave alone.
const prelude = `__adze_early= __adze_unwind='` + unwind + `'; builtin trap -- "$__adze_unwind" URG`

// afterUnwind clears up, and has bash report killed jobs while nobody listens.
const afterUnwind = `__adze_early=; builtin trap - DEBUG; builtin shopt -u extdebug; builtin jobs`

// A snapshot is a shell's report of itself between commands.
type snapshot struct {
	status      int
	flags       string // $-
	dir, oldDir string
	lastJob     string // $!
	exports     string // commands that set them all
}

func readSnapshot(r *bufio.Reader) (s snapshot, err error) {
	var status string
	for _, field := range []*string{&s.exports, &status, &s.flags, &s.dir, &s.oldDir, &s.lastJob} {
		if *field, err = r.ReadString(0); err != nil {
			return s, err
		}
		*field = strings.TrimSuffix(*field, "\x00")
	}
	s.status, err = strconv.Atoi(status)
	return s, err
}

// goThere returns a command that takes a shell to the folder of s.
func (s *snapshot) goThere() string {
	return "builtin cd -- " + quote(s.dir) + " && OLDPWD=" + quote(s.oldDir)
}

// order words a command for the driver, so that it runs on the given streams
// with the options and the $? that the last one left. After a last command the shell exits.
func (s *snapshot) order(command string, std streams, last bool) string {
	var redirections string
	if in := std[0]; in != nil { // were a FIFO opened only to read, that would wait for a writer who may have finished
		redirections += fmt.Sprintf(" <>%s <%[1]s", quote(in.path))
	}
	if std[1] != nil {
		redirections += " >|" + quote(std[1].path)
	}
	if std[2] != nil {
		redirections += " 2>|" + quote(std[2].path)
	}
	var setup strings.Builder
	setup.WriteString(redirect(redirections))
	setup.WriteString(" || builtin exit 125; __adze_busy=1")
	if last {
		setup.WriteString(" __adze_last=1")
	}
	setup.WriteString("; if [[ $__adze_early ]]; then __adze_early= __adze_command=; fi")
	for _, flag := range []string{"a", "u"} {
		if strings.Contains(s.flags, flag) {
			setup.WriteString("; builtin set -" + flag)
		}
	}
	if s.status != 0 {
		fmt.Fprintf(&setup, "; __adze_fail() { builtin unset -f __adze_fail; builtin return %d; }; __adze_fail && builtin :", s.status)
	}
	// Tracing comes back on only inside eval, or the driver would show in the trace.
	for _, flag := range []string{"v", "x"} {
		if strings.Contains(s.flags, flag) {
			command = "builtin set -" + flag + "; " + command
		}
	}
	return setup.String() + "\x00" + command + "\x00"
}

func quote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
