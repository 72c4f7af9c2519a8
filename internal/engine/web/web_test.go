package web

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"adze/internal/base/fault"
)

func TestGateSeesEachRedirect(t *testing.T) {
	second := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the refused server was reached") }))
	defer second.Close()
	first := httptest.NewServer(http.RedirectHandler(second.URL+"/inner", http.StatusFound))
	defer first.Close()
	onlyFirst := func(_, address string, _ syscall.RawConn) error {
		if address == first.Listener.Addr().String() {
			return nil
		}
		return &addressError{netip.MustParseAddrPort(address).Addr(), "forbidden"}
	}
	_, err := Fetch{URL: first.URL, Timeout: time.Minute}.over(context.Background(), onlyFirst)
	if fault.CodeOf(err) != fault.Denied || !strings.Contains(err.Error(), "redirects to "+second.URL+"/inner") {
		t.Errorf("got %v", err)
	}
}

func TestInterpret(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\n\x00"
	for name, c := range map[string]struct{ contentType, body, want string }{
		"header's charset":      {"text/html; charset=ISO-8859-1", "<meta charset=utf-8>caf\xe9 \x93", "café “"},
		"meta's charset":        {"text/html", "<meta charset=shift_jis>\x93\xfa\x96\x7b", "日本"},
		"unknown charset":       {"text/html; charset=what", "<meta charset=koi8-r>\xc4\xc1", "да"},
		"mark beats header":     {"text/html; charset=latin1", "\xef\xbb\xbfcafé", "café"},
		"UTF-16":                {"text/html", "\xff\xfe<\x00b\x00>\x00\xe9\x00", "**é**"},
		"false UTF-16":          {"text/html", "<meta charset=utf-16>é", "é"},
		"undeclared Latin":      {"text/plain", "caf\xe9", "café"},
		"one stray byte":        {"text/plain", "éé\xff", "éé\uFFFD"},
		"XML's charset":         {"application/rss+xml", "<?xml version='1.0' encoding='koi8-r'?>\xc4", "<?xml version='1.0' encoding='koi8-r'?>д"},
		"mislabelled HTML":      {"text/plain", "\n<!-- c --><!DOCTYPE html><h1>T", "# T"},
		"unlabelled HTML":       {"", "<!-- c --><h1>T", "# T"},
		"Markdown with comment": {"text/plain", "<!-- c -->\n# *T*\r\n", "<!-- c -->\n# *T*\r\n"},
		"JSON":                  {"application/json", `{"a":"<b>"}`, `{"a":"<b>"}`},
		"SVG":                   {"image/svg+xml", "<!DOCTYPE svg><svg/>", "<!DOCTYPE svg><svg/>"},
		"image by content":      {"image/jpeg", png, "image/png"},
		"image by header":       {"image/avif", "\x00\x00\x00 ftypavif", "image/avif"},
		"PDF":                   {"application/octet-stream", "%PDF-1.7\n", "application/pdf"},
		"archive":               {"application/zip", "PK\x03\x04\x00", "binary"},
	} {
		var got string
		switch page, err := interpret(context.Background(), new(url.URL), c.contentType, []byte(c.body), Markdown); {
		case err != nil:
			got = string(fault.CodeOf(err))
		case page.Data != nil:
			got = page.MIME
		default:
			got = page.Text
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	for _, c := range []struct {
		header, value string
		want          time.Duration
		asked         bool
	}{
		{"Retry-After", "2", 2 * time.Second, true},
		{"Retry-After-Ms", "250", 250 * time.Millisecond, true},
		{"Retry-After", "1e100", 1e9 * time.Second, true},
		{"Retry-After", "Mon, 02 Jan 2006 15:04:05 GMT", 0, true},
		{"Retry-After", "NaN", 0, false},
		{"Retry-After", "-1", 0, false},
	} {
		if got, asked := retryAfter(http.Header{c.header: {c.value}}); got != c.want || asked != c.asked {
			t.Errorf("%s: %s: got %v, %v", c.header, c.value, got, asked)
		}
	}
}

func FuzzInterpret(f *testing.F) {
	f.Add("text/html; charset=gbk", []byte("<p>\xc4\xe3"))
	f.Add("", []byte("\xfe\xff\x00<"))
	f.Add("text/plain", []byte("\xef\xbb\xbfa\xff"))
	f.Fuzz(func(t *testing.T, contentType string, body []byte) {
		page, err := interpret(context.Background(), new(url.URL), contentType, body, Text)
		if err == nil && !utf8.ValidString(page.Text) || err != nil && fault.CodeOf(err) != fault.Binary {
			t.Fatalf("got %v, %v", page, err)
		}
	})
}
