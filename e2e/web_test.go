package e2e

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

// newWebSite returns a site with a config file. Every URL that it is given is a test server's.
func newWebSite(t *testing.T, config string, env ...string) *site {
	s := newSite(t)
	s.env = env
	s.configure(config)
	return s
}

const onePixelGIF = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"

func loopbackServer(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func unvisitedServer(t *testing.T) string {
	return loopbackServer(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was requested", r.URL) })
}

const allowPrivate = "[web]\nallow_private = true\n"

func TestFetchFormats(t *testing.T) {
	t.Parallel()
	const page = `<html><title>T</title><script>x()</script><h1>Caf&eacute;</h1><p><a href="next">more</a>`
	site := loopbackServer(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/old":
			http.Redirect(w, r, "/docs/page", http.StatusMovedPermanently)
		case "/dot":
			io.WriteString(w, onePixelGIF)
		case "/app":
			io.WriteString(w, "<html><script>render()</script>")
		case "/query":
			io.WriteString(w, r.FormValue("q"))
		default:
			io.WriteString(w, page)
		}
	})
	s := newWebSite(t, allowPrivate)
	markdown := "# Café\n\n[more](" + site + "/docs/next)\n"
	s.prints(markdown, "fetch", site+"/old", "--read-only")
	s.prints("Café\n\nmore\n", "fetch", site, "--format", "text")
	s.prints(page+"\n", "fetch", site, "--format", "html", "--style", "gemini")
	s.prints("a b\n", "fetch", site+"/query?q=a b")
	s.prints(markdown, "call", "webfetch", `{"url":"`+site+`/old","timeout":9000000000000}`)
	s.prints("f(x)\n", "call", "web_fetch", `{"prompt":"Sum up the page (`+site+`/query?q=f(x))."}`)
	s.prints(markdown, "call", "web_fetch", `{"url":"`+site+`/old","prompt":"Sum it up."}`)
	s.adze(2, "call", "web_fetch", `{"prompt":"Compare `+site+` and `+site+`/old"}`)
	s.prints("data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAkQBADs=\n", "fetch", site+"/dot")
	stdout, _ := s.adze(0, "call", "web_fetch", `{"url":"`+site+`/dot"}`, "--json")
	s.holds(stdout, `"type":"image"`, `"mimeType":"image/gif"`)
	stdout, _ = s.adze(0, "fetch", site+"/old", "--json")
	s.holds(stdout, `"url":"`+site+`/docs/page"`, `"title":"T"`)
	_, stderr := s.adze(0, "fetch", site+"/app")
	s.holds(stderr, "has no text")
	s.fails("use markdown, text or html", "fetch", site, "--format", "pdf")
}

func TestFetchNeedsAllowPrivateForOurOwnServer(t *testing.T) {
	t.Parallel()
	site := unvisitedServer(t)
	s := newWebSite(t, "")
	s.fails("allow_private = true", "fetch", site)
	s.fails(`"code":"denied"`, "fetch", site, "--json")
	s.configure("[web]\nallow_private = false\n")
	s.put("later.toml", allowPrivate)
	s.fails("loopback", "call", "webfetch", `{"url":"`+site+`"}`, "--config", "later.toml")
}

func TestFetchFailures(t *testing.T) {
	t.Parallel()
	site := loopbackServer(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/local":
			http.Redirect(w, r, "file:///notes.txt", http.StatusFound)
		case "/busy":
			w.Header().Set("Retry-After", "120")
			w.WriteHeader(http.StatusTooManyRequests)
		case "/cut":
			w.Header().Set("Content-Length", "100")
			io.WriteString(w, "half")
		case "/stall":
			io.WriteString(w, "start")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "/endless":
			for block := bytes.Repeat([]byte("a"), 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(block)
			}
		default:
			http.NotFound(w, r)
		}
	})
	s := newWebSite(t, allowPrivate)
	s.fails("URL must start with http:// or https://", "fetch", "notes.txt")
	s.fails("stopped after 10 redirects", "fetch", site+"/loop")
	s.fails("only http:// and https://", "fetch", site+"/local")
	s.fails("Try again in 2m0s", "fetch", site+"/busy")
	s.fails("cut off", "fetch", site+"/cut")
	s.fails("Response too large (exceeds 5MB limit)", "fetch", site+"/endless")
	s.fails("Request timed out after 100ms", "call", "web_fetch", `{"url":"`+site+`/stall","timeout":100}`)
	s.fails("Request timed out after 1000ms", "call", "webfetch", `{"url":"`+site+`/stall","timeout":1}`)
	s.fails("Request failed with status code: 404", "fetch", strings.Replace(site, "//", "//me:"+secretKey+"@", 1))
}

func TestFetchLimitCountsUnpackedBytes(t *testing.T) {
	t.Parallel()
	site := loopbackServer(t, func(w http.ResponseWriter, r *http.Request) {
		var packer io.WriteCloser
		w.Header().Set("Content-Encoding", "deflate")
		switch r.URL.Path {
		case "/gzip":
			w.Header().Set("Content-Encoding", "gzip")
			packer = gzip.NewWriter(w)
		case "/zlib":
			packer = zlib.NewWriter(w)
		default:
			packer, _ = flate.NewWriter(w, flate.BestSpeed)
		}
		size, _ := strconv.Atoi(r.URL.RawQuery)
		packer.Write(bytes.Repeat([]byte("a"), size))
		packer.Close()
	})
	s := newWebSite(t, allowPrivate)
	for _, path := range []string{"/gzip", "/zlib", "/raw"} {
		s.prints("aaa\n", "fetch", site+path+"?3")
	}
	if stdout, _ := s.adze(0, "fetch", site+"/gzip?5242880"); len(stdout) != 5<<20+1 {
		t.Errorf("a page at the limit gave %d bytes", len(stdout))
	}
	s.fails(`"code":"too_large"`, "fetch", site+"/gzip?5242881", "--json")
}

func TestFetchCapsAndSpillsWhatHooksLeave(t *testing.T) {
	t.Parallel()
	site := loopbackServer(t, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, map[string]string{"/lines": "1\n2\n3 secret\n", "/long": strings.Repeat("é", 2000)}[r.URL.Path])
	})
	s := newWebSite(t, allowPrivate+`[limits]
lines = 2
bytes = 900
[[hook]]
when = "after"
tools = ["fetch"]
run = ["sed", "s/.*\"result\"://; s/}$//; s/secret/hidden/"]`)
	s.prints("1\n2\n3 hidden\n", "fetch", site+"/lines")
	stdout, _ := s.adze(0, "fetch", site+"/lines", "--style", "opencode")
	found := regexp.MustCompile(`^1\n2\n\n\(Output truncated. Full output saved to (.*)\)\n\(2 of its 3 lines`).FindStringSubmatch(stdout)
	if found == nil || s.get(found[1]) != "1\n2\n3 hidden\n" {
		t.Errorf("got %q", stdout)
	}
	stdout, _ = s.adze(0, "call", "webfetch", `{"url":"`+site+`/long"}`, "--json")
	s.holds(stdout, `éééé\n\n(Output truncated`, `"truncated":true`)
}

func exaUser(t *testing.T, handler http.HandlerFunc) *site {
	return newWebSite(t, fmt.Sprintf("[web]\nsearch_url = %q\n", loopbackServer(t, handler)+"/search"), "EXA_API_KEY="+secretKey+"\n")
}

// The request and the reply are as in Exa's OpenAPI description.
func TestWebSearch(t *testing.T) {
	t.Parallel()
	var request atomic.Value
	s := exaUser(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request.Store(fmt.Sprintln(r.Method, r.URL, r.Header.Get("Content-Type"), r.Header.Get("x-api-key"), string(body)))
		if bytes.Contains(body, []byte("nothing")) {
			io.WriteString(w, `{"requestId":"r","results":[]}`)
			return
		}
		io.WriteString(w, `{"requestId":"r","results":[
			{"id":"1","title":"One","url":"https://example.com/1","publishedDate":null,"text":"a\n\n\u001bb","snippet":"no"},
			{"title":null,"url":"https://example.com/2","snippet":"s"}],"costDollars":{"total":0.005}}`)
	})
	const first = "One\n  https://example.com/1\n  a b\n"
	s.prints(first+"\n\n  https://example.com/2\n  s\n", "websearch", `say "hi"`, "é")
	s.holds(request.Load().(string), "POST /search application/json "+secretKey+` {"query":"say \"hi\" é","numResults":5,"contents":{"text":{"maxCharacters":500}}}`)
	s.prints(first, "call", "web_search", `{"query":"q","numResults":1}`)
	s.holds(request.Load().(string), `"numResults":1,`)
	s.prints("No results found.\n", "websearch", "nothing")
	s.prints(`{"results":[]}`+"\n", "websearch", "nothing", "--json")
	s.put("small.toml", "[limits]\nbytes = 50")
	stdout, _ := s.adze(0, "websearch", "q", "--style", "opencode", "--config", "small.toml")
	s.holds(stdout, first+"\n(Showing 1 of 2 results.")
	s.fails("1 to 100", "websearch", "q", "--limit", "101")
	s.fails("query is empty", "websearch", " ")
}

func TestWebSearchRetriesAndKeepsItsKey(t *testing.T) {
	t.Parallel()
	elsewhere := unvisitedServer(t)
	var calls atomic.Int32
	s := exaUser(t, func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Query string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		w.Header().Set("Retry-After", "0")
		switch n := calls.Add(1); {
		case body.Query == "busy" && n < 3:
			w.WriteHeader(http.StatusTooManyRequests)
		case body.Query == "down":
			w.WriteHeader(http.StatusBadGateway)
		case body.Query == "later":
			w.Header().Set("Retry-After", "3600")
			w.WriteHeader(http.StatusTooManyRequests)
		case body.Query == "away":
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		case body.Query == "moved" && r.URL.Path == "/search":
			http.Redirect(w, r, "/v2", http.StatusPermanentRedirect)
		case body.Query == "portal":
			io.WriteString(w, "<html>Log in")
		case body.Query == "denied":
			http.Error(w, `{"requestId":"r","error":"Invalid API key `+r.Header.Get("x-api-key")+`","tag":"INVALID_API_KEY"}`, http.StatusUnauthorized)
		default:
			io.WriteString(w, `{"results":[]}`)
		}
	})
	for _, c := range []struct {
		query, want string
		status      int
		calls       int32
	}{
		{"busy", "No results", 0, 3},
		{"moved", "No results", 0, 2},
		{"down", "Search request failed with status code: 502\n(Gave up after 4 attempts", 2, 4},
		{"later", "a wait of 1h", 2, 1},
		{"away", "was not followed", 2, 1},
		{"portal", "check web.search_url", 2, 1},
		{"denied", "(Invalid API key [key])\n(Check the key in EXA_API_KEY.)", 2, 1},
	} {
		calls.Store(0)
		stdout, stderr := s.adze(c.status, "websearch", c.query)
		s.holds(stdout+stderr, c.want)
		if calls.Load() != c.calls {
			t.Errorf("%s: %d requests, want %d", c.query, calls.Load(), c.calls)
		}
	}
}

func TestWebToolsSayWhatToSet(t *testing.T) {
	t.Parallel()
	server := unvisitedServer(t)
	config := fmt.Sprintf("[web]\nsearch_url = %q\nsearch_key_env = 'MY_KEY'\n", server)
	s := newWebSite(t, config)
	s.fails("set the environment variable MY_KEY", "websearch", "q")
	s.fails("set the environment variable MY_KEY", "call", "web_search", `{"query":"q"}`)
	s.fails("under [model] in "+s.home, "agent", "task")
	s.fails("set base_url", "call", "agent", `{"prompt":"task"}`)
	offered := func(set string) string {
		stdout, _ := s.adze(0, "tools", "--toolset", set)
		return fmt.Sprint(strings.Contains(stdout, `"web_search"`), strings.Contains(stdout, `"agent"`))
	}
	s.holds(offered("opencode"), "false false")
	s.env = append(s.env, "MY_KEY="+secretKey)
	s.configure(config + fmt.Sprintf("[model]\nbase_url = %q\nname = 'm'", server))
	s.holds(offered("opencode")+offered("gemini")+offered("claude")+offered("codex"), strings.Repeat("true true", 4))
	s.holds(offered("anthropic"), "false false")
	s.configure(fmt.Sprintf("[model]\nbase_url = %q\napi_key_env = %q", server, secretKey))
	s.fails("must be the name of an environment variable", "agent", "task")
}
