package shellexec

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// environment returns the variables of a new shell.
func (c *Call) environment() []string {
	env := c.Env
	if env == nil {
		env = os.Environ()
	}
	if c.Sandbox != nil && c.Sandbox.Hides { // so that a hidden file does not keep git from adding the others
		env = withGitSetting(env, "add.ignoreErrors", "true")
	}
	return unattended(env)
}

// withGitSetting adds one setting to those that git takes from env.
func withGitSetting(env []string, key, value string) []string {
	n := 0
	for _, entry := range env {
		if count, found := strings.CutPrefix(entry, "GIT_CONFIG_COUNT="); found {
			n, _ = strconv.Atoi(count)
		}
	}
	return append(slices.Clip(env), fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", n, key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", n, value), fmt.Sprintf("GIT_CONFIG_COUNT=%d", n+1))
}

// unattended returns env with every pager, editor and prompt that it knows switched off. Later entries win.
func unattended(env []string) []string {
	return append(slices.Clip(env),
		"PAGER=cat", "GIT_PAGER=cat", "MANPAGER=cat", "GH_PAGER=cat", "SYSTEMD_PAGER=cat", "PSQL_PAGER=cat", "BAT_PAGER=cat", "AWS_PAGER=",
		"EDITOR=true", "VISUAL=true", "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true", "GH_EDITOR=true", "HGEDITOR=true", "SVN_EDITOR=true",
		"GIT_TERMINAL_PROMPT=0")
}
