package host

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// codexEdits sets no approval mode: Codex then lets the tools that read pass, and asks for the others or, in a read-only run, cancels them.
func codexEdits(p Place, s *Server) ([]Edit, error) {
	const table = "mcp_servers." + serverName
	path := p.pick(userPath("CODEX_HOME", ".codex", "config.toml"), ".codex/config.toml")
	return []Edit{{Path: path, Apply: func(text []byte) ([]byte, error) {
		entry := codexEntryIn(text)
		switch {
		case !isReplaceable(entry.Arguments):
			return nil, errForeignEntry
		case s == nil:
			return removeTable(text, table)
		}
		return setTable(text, table, []setting{
			{"command", quoteTOML(s.Command[0])},
			{"args", arrayTOML(s.Command[1:])},
			{"env_vars", arrayTOML(passedVariables(entry.Variables, len(s.Running) > 0))},
			{"omit_tools_from", arrayTOML([]string{"deferred"})}, // or the model must search for them first
			{"tool_timeout_sec", "86400"},                        // adze has time-outs of its own, which say what happened
		})
	}}}, nil
}

// A codexEntry is adze's entry as it stands.
type codexEntry struct {
	Arguments []string `toml:"args"`
	Variables []string `toml:"env_vars"` // the user may have added to them
}

func codexEntryIn(text []byte) codexEntry {
	var file struct {
		Servers struct {
			Adze codexEntry `toml:"adze"`
		} `toml:"mcp_servers"`
	}
	_ = toml.Unmarshal(text, &file) // the edit reports a file that does not parse
	return file.Servers.Adze
}

// adzeVariables lead adze to the user's guards and to its own folders.
const adzeVariables = "ADZE_CONFIG ADZE_ROOT ADZE_SESSION CI GIT_CONFIG_GLOBAL XDG_CACHE_HOME XDG_CONFIG_HOME XDG_STATE_HOME"

// commandVariables are those that a developer's shell often has by the time the agent starts, though not when it is set up.
const commandVariables = `
	ANDROID_HOME BUNDLE_GEMFILE CARGO_HOME CARGO_TARGET_DIR CC CFLAGS CGO_ENABLED CONDA_DEFAULT_ENV CONDA_PREFIX CXX CXXFLAGS DISPLAY
	DOCKER_HOST DOTNET_ROOT GEM_HOME GEM_PATH GOCACHE GOFLAGS GOMODCACHE GOPATH GOPRIVATE GOPROXY GOROOT GRADLE_USER_HOME
	HTTPS_PROXY HTTP_PROXY JAVA_HOME KUBECONFIG LDFLAGS LD_LIBRARY_PATH NODE_ENV NODE_OPTIONS NODE_PATH NO_PROXY NVM_DIR
	PKG_CONFIG_PATH PYENV_ROOT PYENV_VERSION PYTHONPATH RUSTFLAGS RUSTUP_HOME SSH_AUTH_SOCK SSL_CERT_FILE VIRTUAL_ENV
	XDG_DATA_HOME XDG_RUNTIME_DIR http_proxy https_proxy no_proxy`

// passedVariables returns the names to hand through, since Codex clears a server's environment.
// A server that runs commands also gets those that are set now, but for secrets and for what one shell process sets for itself.
func passedVariables(listed []string, runsCommands bool) []string {
	names := append(strings.Fields(adzeVariables), listed...)
	if runsCommands {
		names = append(names, strings.Fields(commandVariables)...)
		unwanted := regexp.MustCompile(`(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH|\W|^(_|PWD|OLDPWD|SHLVL|ADZE_STYLE|)$`)
		for _, entry := range os.Environ() {
			if name, _, _ := strings.Cut(entry, "="); !unwanted.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
