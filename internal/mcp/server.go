// Package mcp serves a toolset over the Model Context Protocol. It alone imports the SDK.
package mcp

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"adze/internal/toolset"
)

// Serve answers a client on in and out until it leaves or ctx is done. Calls
// run in parallel; those still running at the end are cancelled and waited for.
func Serve(ctx context.Context, set *toolset.Set, in io.Reader, out io.Writer, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "adze", Version: version}, &sdk.ServerOptions{
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	handle := func(callCtx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		callCtx, cancel := context.WithCancel(callCtx)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		result := set.Call(callCtx, req.Params.Name, req.Params.Arguments)
		return &sdk.CallToolResult{Content: content(result), IsError: result.IsError}, nil
	}
	for _, t := range set.MCPTools() {
		server.AddTool(declaration(t), handle)
	}
	server.AddReceivingMiddleware(resolveNames(set))

	err := server.Run(ctx, newTransport(in, out, toolset.MaxCallBytes))
	if ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

func declaration(t toolset.MCPTool) *sdk.Tool {
	a := t.Annotations
	return &sdk.Tool{Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: a.ReadOnly, IdempotentHint: a.Idempotent, DestructiveHint: &a.Destructive, OpenWorldHint: &a.OpenWorld,
	}}
}

func content(result toolset.Result) []sdk.Content {
	var blocks []sdk.Content
	for _, b := range result.Blocks() {
		switch {
		case b.Resource != nil:
			blocks = append(blocks, &sdk.EmbeddedResource{Resource: &sdk.ResourceContents{URI: b.Resource.URI, MIMEType: b.Resource.MIME, Blob: b.Resource.Blob}})
		case b.Data != nil:
			blocks = append(blocks, &sdk.ImageContent{MIMEType: b.MIME, Data: b.Data})
		default:
			blocks = append(blocks, &sdk.TextContent{Text: b.Text})
		}
	}
	return blocks
}

// resolveNames lets a call use a tool's alias.
func resolveNames(set *toolset.Set) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if call, ok := req.(*sdk.CallToolRequest); ok && call.Params != nil {
				name, err := set.Resolve(call.Params.Name, call.Params.Arguments)
				if err != nil {
					return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
				}
				call.Params.Name = name
			}
			return next(ctx, method, req)
		}
	}
}
