// Package mcp serves a toolset over the Model Context Protocol. It alone imports the SDK.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"adze/internal/toolset"
)

// instructions tell the model when these tools are worth more than its host's own.
const instructions = "adze's tools are fast and exact. Prefer them to shell commands for searching, listing and reading files. " +
	"A result that was cut says so, and says how to get the rest. Notes in round brackets are adze's, and not part of a file."

// progressInterval is well within the minute after which OpenCode gives up on a silent call.
const progressInterval = 5 * time.Second

// Serve answers a client on in and out until it leaves or ctx is done. Calls
// run in parallel; those still running at the end are cancelled and waited for.
func Serve(ctx context.Context, set *toolset.Set, in io.Reader, out io.Writer, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "adze", Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	handle := func(callCtx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		callCtx, cancel := context.WithCancel(callCtx)
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		defer reportProgress(callCtx, req)()
		result := set.Call(callCtx, calledName(callCtx), req.Params.Arguments)
		return &sdk.CallToolResult{Content: content(result), IsError: result.IsError}, nil
	}
	tools := set.MCPTools()
	for _, t := range tools {
		server.AddTool(declaration(t), handle)
	}
	server.AddReceivingMiddleware(acceptOtherNames(set, tools))

	err := server.Run(ctx, newTransport(in, out, toolset.MaxCallBytes))
	if ctx.Err() != nil || errors.Is(err, io.EOF) || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}

// reportProgress tells a client that asked for it that the call is still running, until stop returns.
func reportProgress(ctx context.Context, req *sdk.CallToolRequest) (stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var reporter sync.WaitGroup
	reporter.Go(func() {
		started, ticker := time.Now(), time.NewTicker(progressInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				elapsed := time.Since(started)
				// A client that cannot be written to is the transport's to notice.
				_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
					ProgressToken: token, Progress: elapsed.Seconds(), Message: fmt.Sprintf("running for %v", elapsed.Round(time.Second)),
				})
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait() // no progress may follow the answer
	}
}

func declaration(t toolset.MCPTool) *sdk.Tool {
	a := t.Annotations
	return &sdk.Tool{Meta: sdk.Meta{"anthropic/alwaysLoad": t.Meta.AlwaysLoad}, Name: t.Name, Description: t.Description, InputSchema: t.InputSchema, Annotations: &sdk.ToolAnnotations{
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

type calledNameKey struct{}

func calledName(ctx context.Context) string {
	name, _ := ctx.Value(calledNameKey{}).(string)
	return name
}

// acceptOtherNames lets a call use any name that the set takes. The SDK knows only the declared ones, and all of those have one handler.
func acceptOtherNames(set *toolset.Set, declared []toolset.MCPTool) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
			if call, ok := req.(*sdk.CallToolRequest); ok && call.Params != nil {
				if err := set.Check(call.Params.Name, call.Params.Arguments); err != nil {
					return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
				}
				ctx = context.WithValue(ctx, calledNameKey{}, call.Params.Name)
				call.Params.Name = declared[0].Name
			}
			return next(ctx, method, req)
		}
	}
}
