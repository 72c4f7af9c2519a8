package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"

	"adze/internal/base/fault"
)

const (
	attempts      = 4
	firstWait     = 500 * time.Millisecond // doubled for each further attempt
	maxWait       = time.Minute            // a server that asks for more is not waited for
	maxReplyBytes = 32 << 20
)

// A Service is a JSON API that the user has configured, and which may therefore be on a private address.
type Service struct {
	Name    string // starts each error, as in "Search request failed"
	URL     *url.URL
	Setting string      // the config key that gave the URL
	Header  http.Header // carries the key
	Key     Key
	Timeout time.Duration // for each attempt

	Retrying func(reason error, wait time.Duration) // optional
}

// A Transient error may pass if the request is made again.
type Transient struct {
	Err error

	wait  time.Duration
	asked bool // the server asked for wait
}

func (t *Transient) Error() string { return t.Err.Error() }
func (t *Transient) Unwrap() error { return t.Err }

// Post sends request, and hands the body of the reply to read. It tries again after
// a rate limit, a server error, a broken connection, or a Transient error from read.
func (s *Service) Post(ctx context.Context, request any, read func([]byte) error) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		err := s.try(ctx, body, read)
		transient, ok := errors.AsType[*Transient](err)
		if !ok {
			return err
		}
		wait := transient.wait
		if !transient.asked {
			wait = firstWait << (attempt - 1)
			wait -= rand.N(wait / 4) // so that clients that failed together do not return together
		}
		switch {
		case wait > maxWait:
			return fmt.Errorf("%w\n(The server asks for a wait of %s; try again then.)", err, wait.Round(time.Second))
		case attempt == attempts:
			return fmt.Errorf("%w\n(Gave up after %d attempts; try again later.)", err, attempts)
		case s.Retrying != nil:
			s.Retrying(err, wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Service) try(ctx context.Context, body []byte, read func([]byte) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL.String(), bytes.NewReader(body))
	if err != nil {
		return cause(err)
	}
	req.Header = s.Header.Clone()
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	req.Header.Set("User-Agent", "adze")
	resp, err := (&http.Client{CheckRedirect: sameOrigin}).Do(req)
	if err != nil {
		return s.broken(ctx, cause(err))
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case resp.StatusCode/100 != 2:
		return s.refused(resp, reply)
	case err != nil:
		return s.broken(ctx, err)
	case len(reply) > maxReplyBytes:
		return fault.New(fault.TooLarge, "%s request failed: the reply is over %d MiB; check %s", s.Name, maxReplyBytes>>20, s.Setting)
	}
	return read(reply)
}

// sameOrigin follows a redirect only if the same request goes to the same server, since it carries the key.
func sameOrigin(next *http.Request, via []*http.Request) error {
	first := via[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// bare returns a URL without the parts where a secret may be.
func bare(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// broken words the failure of an exchange.
func (s *Service) broken(ctx context.Context, err error) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "%s request timed out after %dms\n(%s did not answer; try again, or allow it longer.)", s.Name, s.Timeout.Milliseconds(), bare(s.URL))
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	failure := fmt.Errorf("%s request to %s failed: %s", s.Name, bare(s.URL), s.Quote(err.Error()))
	dns, _ := errors.AsType[*net.DNSError](err)
	if dns != nil && dns.IsNotFound || errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, http.ErrSchemeMismatch) ||
		errors.As(err, new(*tls.CertificateVerificationError)) {
		return fmt.Errorf("%w\n(Check %s, and that the server is running.)", failure, s.Setting)
	}
	return &Transient{Err: failure}
}

// refused words a reply whose status is not a success.
func (s *Service) refused(resp *http.Response, body []byte) error {
	status, problem := resp.StatusCode, ProblemIn(body)
	message := fmt.Sprintf("%s request failed with status code: %d", s.Name, status)
	for _, note := range []string{s.Quote(problem.Message), s.advice(resp)} {
		if note != "" {
			message += "\n(" + note + ")"
		}
	}
	err := fault.New(statusCode(status), "%s", message)
	// OpenAI reports an empty account as a rate limit.
	if status >= 500 || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests && problem.Type != "insufficient_quota" {
		wait, asked := retryAfter(resp.Header)
		if !asked {
			wait, asked = problem.retryDelay()
		}
		return &Transient{err, wait, asked}
	}
	return err
}

func (s *Service) advice(resp *http.Response) string {
	if target, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		return fmt.Sprintf("The redirect to %s was not followed, since the request may carry a key. If you trust it, change %s.", s.Quote(bare(target)), s.Setting)
	}
	switch resp.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		return s.Key.advice()
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return fmt.Sprintf("It went to %s; check %s.", bare(s.URL), s.Setting)
	}
	return ""
}

// Quote makes a server's words fit for a message: one short line, without the key.
func (s *Service) Quote(text string) string { return Line(s.Key.scrub(text), 400) }

// Garbled is the error for a successful reply that is not what the API describes.
func (s *Service) Garbled(body []byte) error {
	if problem := ProblemIn(body); problem.reported {
		return &Transient{Err: fmt.Errorf("%s request failed: %s", s.Name, s.Quote(problem.Message))}
	}
	if trimmed := bytes.TrimSpace(body); len(trimmed) == 0 || trimmed[0] == '{' && !json.Valid(trimmed) {
		return &Transient{Err: fmt.Errorf("%s request failed: the reply is empty or cut off", s.Name)}
	}
	return fmt.Errorf("%s request failed: %s does not answer as this API does; check %s\n(It sent: %s)", s.Name, bare(s.URL), s.Setting, s.Quote(string(body)))
}

// A Problem is a server's account of a failure.
type Problem struct {
	Message string          `json:"message"`
	Type    string          `json:"type"`
	Details json.RawMessage `json:"details"`

	reported bool // in JSON, under "error"
}

// ProblemIn reads OpenAI's {"error":{"message":…}} or Exa's {"error":"…"}; of any other body, all is the message.
// Gemini's compatible endpoint wraps the first in an array.
func ProblemIn(body []byte) Problem {
	var reply struct {
		Error json.RawMessage `json:"error"`
	}
	var wrapped []json.RawMessage
	if json.Unmarshal(body, &wrapped) == nil && len(wrapped) > 0 {
		body = wrapped[0]
	}
	var p Problem
	if json.Unmarshal(body, &reply) == nil && json.Unmarshal(reply.Error, &p) != nil {
		_ = json.Unmarshal(reply.Error, &p.Message)
	}
	p.reported, p.Message = p.Message != "", cmp.Or(p.Message, string(body))
	return p
}

// retryDelay returns the wait in Google's RetryInfo, which comes with no header.
func (p Problem) retryDelay() (time.Duration, bool) {
	var details []struct {
		RetryDelay string `json:"retryDelay"`
	}
	_ = json.Unmarshal(p.Details, &details) // other servers put other things there
	for _, detail := range details {
		if wait, err := time.ParseDuration(detail.RetryDelay); err == nil && wait >= 0 {
			return wait, true
		}
	}
	return 0, false
}

// retryAfter returns the wait that a server asks for.
func retryAfter(h http.Header) (time.Duration, bool) {
	const most = 1e9 // keeps a Duration from overflowing
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil && ms >= 0 {
		return time.Duration(min(ms, most) * float64(time.Millisecond)), true
	}
	if seconds, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, most) * float64(time.Second)), true
	}
	date, err := http.ParseTime(h.Get("Retry-After"))
	return max(0, time.Until(date)), err == nil
}

// Line squeezes a stranger's text into one printable line of at most limit characters.
func Line(text string, limit int) string {
	var line []rune
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		line = append(append(line, ' '), []rune(word)...)
		if len(line) > limit+1 {
			return string(line[1:limit+1]) + "..."
		}
	}
	return strings.TrimPrefix(string(line), " ")
}

// ServiceURL checks the value of a setting that names a service.
func ServiceURL(setting, value string) (*url.URL, error) {
	u, err := pageURL(value)
	if err != nil {
		return nil, fault.New(fault.Invalid, "%s in the config file: %w", setting, err)
	}
	return u, nil
}
