// Package web fetches pages, searches with Exa, and posts JSON to services that want a key.
package web

import (
	"bufio"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"adze/internal/base/fault"
)

const (
	maxPageBytes = 5 << 20 // after decompression
	maxRedirects = 10

	// Many sites turn away a client that does not look like a browser.
	userAgent = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"
)

// A Fetch is a request for one page.
type Fetch struct {
	URL          string
	Format       Format
	Timeout      time.Duration // for all of it: redirects, the body and its conversion
	AllowPrivate bool
}

// Do gets the page.
func (f Fetch) Do(ctx context.Context) (*Page, error) {
	if f.AllowPrivate {
		return f.over(ctx, nil)
	}
	return f.over(ctx, refusePrivate)
}

// A gate may refuse an address that is about to be dialled.
type gate = func(network, address string, _ syscall.RawConn) error

func (f Fetch) over(ctx context.Context, admit gate) (*Page, error) {
	target, err := pageURL(f.URL)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, f.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s is not a valid URL: %w", target.Redacted(), cause(err))
	}
	req.Header.Set("User-Agent", userAgent)
	req.Header.Set("Accept", f.Format.accept())
	req.Header.Set("Accept-Encoding", "gzip, deflate")

	page, err := f.get(req, admit)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "Request timed out after %dms\n(Try again, or give a longer timeout.)", f.Timeout.Milliseconds())
	}
	return page, err
}

func pageURL(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if scheme, _, ok := strings.Cut(strings.ToLower(text), "://"); !ok || scheme != "http" && scheme != "https" {
		return nil, fault.New(fault.Invalid, "URL must start with http:// or https://")
	}
	target, err := url.Parse(text)
	switch {
	case err != nil:
		return nil, fault.New(fault.Invalid, "the URL is not valid: %w", cause(err))
	case target.Hostname() == "":
		return nil, fault.New(fault.Invalid, "the URL names no host; write it as https://HOST/PATH")
	}
	target.RawQuery = strings.ReplaceAll(target.RawQuery, " ", "%20") // as a browser would
	return target, nil
}

// cause strips the method and the URL, which may hold a password, from an error of net/http or net/url.
func cause(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

func (f Fetch) get(req *http.Request, admit gate) (*Page, error) {
	transport := &http.Transport{
		DialContext:            (&net.Dialer{Control: admit}).DialContext,
		ForceAttemptHTTP2:      true,
		MaxResponseHeaderBytes: 1 << 20,
	}
	if admit == nil { // a proxy would hide the address that is dialled
		transport.Proxy = http.ProxyFromEnvironment
	}
	defer transport.CloseIdleConnections()
	last := req
	client := &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		last = next
		return checkRedirect(next, via)
	}}
	resp, err := client.Do(req)
	if err != nil {
		return nil, unreached(req, last, err, admit != nil)
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return nil, statusError(resp)
	}
	body, err := readBody(resp)
	if err != nil {
		return nil, err
	}
	return interpret(req.Context(), resp.Request.URL, resp.Header.Get("Content-Type"), body, f.Format)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > maxRedirects {
		return fmt.Errorf("stopped after %d redirects; the page may need cookies or a login", maxRedirects)
	}
	if next.URL.Scheme != "http" && next.URL.Scheme != "https" {
		return fault.New(fault.Denied, "only http:// and https:// are followed")
	}
	next.Header.Del("Referer") // the earlier URL may hold a token
	return nil
}

// unreached words the failure of last, to which first has led.
func unreached(first, last *http.Request, err error, direct bool) error {
	where := first.URL.Redacted()
	if last != first {
		where += ", which redirects to " + last.URL.Redacted()
	}
	if refused, ok := errors.AsType[*addressError](err); ok {
		return fmt.Errorf("refused to fetch %s: %w", where, refused)
	}
	if proxy, _ := http.ProxyFromEnvironment(last); direct && proxy != nil {
		return fmt.Errorf("cannot fetch %s: %w; the proxy is used only with allow_private = true under [web], since it hides the address", where, cause(err))
	}
	return fmt.Errorf("cannot fetch %s: %w", where, cause(err))
}

func statusError(resp *http.Response) error {
	note := cmp.Or(http.StatusText(resp.StatusCode), "Failed") + ": " + resp.Request.URL.Redacted()
	if wait, ok := retryAfter(resp.Header); ok {
		note += ". Try again in " + wait.Round(time.Second).String()
	}
	return fault.New(statusCode(resp.StatusCode), "Request failed with status code: %d\n(%s)", resp.StatusCode, note)
}

func statusCode(status int) fault.Code {
	switch status {
	case http.StatusUnauthorized, http.StatusPaymentRequired, http.StatusForbidden:
		return fault.Denied
	case http.StatusNotFound, http.StatusGone:
		return fault.NotFound
	case http.StatusRequestEntityTooLarge:
		return fault.TooLarge
	}
	return fault.IO
}

// readBody stops at the limit, whatever the server declares and however well the body is compressed.
func readBody(resp *http.Response) ([]byte, error) {
	tooLarge := fault.New(fault.TooLarge, "Response too large (exceeds 5MB limit)\n(Download it with a program such as curl, and read the file.)")
	if resp.ContentLength > maxPageBytes {
		return nil, tooLarge
	}
	var body []byte
	in, err := decompress(bufio.NewReader(resp.Body), resp.Header.Get("Content-Encoding"))
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(in, maxPageBytes+1))
	}
	switch {
	case len(body) > maxPageBytes:
		return nil, tooLarge
	case err != nil:
		return nil, fmt.Errorf("the reply from %s is cut off or cannot be unpacked: %w", resp.Request.URL.Redacted(), err)
	}
	return body, nil
}

func decompress(in *bufio.Reader, coding string) (io.Reader, error) {
	head, err := in.Peek(2)
	if len(head) == 0 && errors.Is(err, io.EOF) {
		return in, nil
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch strings.ToLower(coding) {
	case "gzip", "x-gzip":
		return gzip.NewReader(in)
	case "deflate": // means zlib, but some servers leave out its header
		if len(head) == 2 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0 {
			return zlib.NewReader(in)
		}
		return flate.NewReader(in), nil
	case "br", "zstd", "compress":
		return nil, fmt.Errorf("it came as %s, where gzip or deflate was asked for", coding)
	}
	return in, nil // browsers pass over values such as "none" and "utf-8" too
}
