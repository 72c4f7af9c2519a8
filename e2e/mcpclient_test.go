package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An mcpClient is the SDK's client, connected to an 'adze mcp' that lasts until the test ends.
type mcpClient struct {
	*mcp.ClientSession
	site   *site
	server *exec.Cmd
}

func (s *site) connect(flags ...string) *mcpClient {
	s.t.Helper()
	server := s.command(slices.Concat([]string{"mcp"}, flags)...)
	server.Stderr = os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: server}, nil)
	s.must(err)
	s.t.Cleanup(func() { _ = session.Close() })
	return &mcpClient{session, s, server}
}

func (c *mcpClient) send(ctx context.Context, tool, args string) (*mcp.CallToolResult, error) {
	return c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
}

// try returns the text of a call's result or of its protocol error, and whether it succeeded.
func (c *mcpClient) try(tool, args string) (string, bool) {
	result, err := c.send(c.site.t.Context(), tool, args)
	if err != nil {
		return err.Error(), false
	}
	return result.Content[0].(*mcp.TextContent).Text, !result.IsError
}

// expect makes a call that must succeed, with want in its result.
func (c *mcpClient) expect(tool, args, want string) string {
	c.site.t.Helper()
	text, ok := c.try(tool, args)
	if !ok || !strings.Contains(text, want) {
		c.site.t.Fatalf("%s %s gave %q (success: %v), want %q", tool, args, text, ok, want)
	}
	return text
}
