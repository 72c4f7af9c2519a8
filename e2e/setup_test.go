//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// configuredFlags returns the flags of adze mcp in the entry that setup wrote for an agent.
func (s *site) configuredFlags(agent string) []string {
	var file struct {
		MCP        struct{ Adze struct{ Command []string } }
		MCPServers struct{ Adze struct{ Args []string } } `toml:"mcp_servers"`
	}
	switch agent {
	case "codex":
		s.must(toml.Unmarshal([]byte(s.get(".codex/config.toml")), &file))
	case "opencode":
		s.must(json.Unmarshal([]byte(s.get("opencode.json")), &file))
		return file.MCP.Adze.Command[2:]
	default:
		s.must(json.Unmarshal([]byte(s.get(".mcp.json")+s.get(".gemini/settings.json")), &file))
	}
	return file.MCPServers.Adze.Args[1:]
}

func (c *mcpClient) toolNames() string {
	list, err := c.ListTools(c.site.t.Context(), nil)
	c.site.must(err)
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func (c *mcpClient) refuses(tool, args string) {
	c.site.t.Helper()
	if text, ok := c.try(tool, args); ok {
		c.site.t.Errorf("%s %s gave %q", tool, args, text)
	}
}

func TestSetupGivesEachAgentAServerThatOnlyReads(t *testing.T) {
	for agent, read := range map[string]string{"claude": "read", "codex": "read", "gemini": "read_file", "opencode": "read"} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.put(".env", "TOKEN=1\n")
			s.put(".env.example", "TOKEN=\n")
			s.adze(0, "setup", agent)
			c := s.connect(s.configuredFlags(agent)...)
			list, err := c.ListTools(t.Context(), nil)
			s.must(err)
			for _, tool := range list.Tools {
				if !tool.Annotations.ReadOnlyHint || *tool.Annotations.OpenWorldHint {
					t.Errorf("%s is offered", tool.Name)
				}
			}
			c.expect(read, `{"file_path":".env.example"}`, "TOKEN=")
			c.refuses(read, `{"file_path":".env"}`)
			c.refuses(read, `{"file_path":"/etc/passwd"}`)
		})
	}
}

func TestSetupKeepsWhatTheAgentForbids(t *testing.T) {
	for agent, files := range map[string]map[string]string{
		"claude":   {".claude/settings.local.json": `{"permissions":{"deny":["Read(./secrets/**)","Bash(touch:*)","Edit"]}}`},
		"gemini":   {".geminiignore": "secrets/\n", ".gemini/settings.json": `{"tools":{"exclude":["run_shell_command(touch)","write_file"]}}`},
		"opencode": {"opencode.json": `{"permission":{"read":{"secrets/*":"deny"},"bash":{"touch *":"deny"},"edit":"deny"}}`},
	} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.put("secrets/deep/key", "x\n")
			for name, text := range files {
				s.put(name, text)
			}
			s.adze(0, "setup", agent, "--all")
			c := s.connect(s.configuredFlags(agent)...)
			read, shell := "read", "bash"
			if agent == "gemini" {
				read, shell = "read_file", "run_shell_command"
			}
			c.expect(shell, `{"command":"echo fine"}`, "fine")
			c.refuses(shell, `{"command":"touch x"}`)
			c.refuses(read, `{"file_path":"secrets/deep/key"}`)
			if names := c.toolNames(); strings.Contains(names, "write") {
				t.Errorf("the tools are %s", names)
			}
		})
	}
}

func TestSetupReadsNothingForAnAgentThatMayNotRead(t *testing.T) {
	s := newSite(t)
	s.put(".claude/settings.local.json", `{"permissions":{"deny":["Read"]}}`)
	s.adze(0, "setup", "claude")
	if names := s.connect(s.configuredFlags("claude")...).toolNames(); names != "" {
		t.Errorf("the tools are %s", names)
	}
}
