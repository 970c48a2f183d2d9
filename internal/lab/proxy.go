package lab

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"

	"tfrepair/internal/lab/observer"
	"tfrepair/internal/wildcard"
)

// Proxy is a reverse proxy that logs requests and injects faults.
//
// Its methods select requests by a pattern over "METHOD /path", in which "*" matches any text: "PUT /v1/auth/*/config",
// "* /v1/sys/*", or just "*". Vault's list requests have the method LIST.
type Proxy struct {
	URL string

	next http.Handler
	wire func(*Stack)

	mu       sync.Mutex
	requests []Request
	rules    []*rule
}

// Request is one request that reached a proxy.
type Request struct {
	Method, Path string
	Header       http.Header
	Body         string
}

func (r Request) String() string { return r.Method + " " + r.Path }

// Fault is what a proxy does instead of forwarding a request.
type Fault struct {
	Status int
	Body   string // with Status; by default an error in Vault's form
	Drop   bool   // close the connection without an answer
	Hang   bool   // never answer

	Times int                // how many requests it applies to; 0 means all, until Heal
	If    func(Request) bool // narrows the pattern, if set
}

type rule struct {
	pattern string
	hook    func(Request)
	fault   Fault
	spent   bool
}

// StartProxy starts a proxy to a server that this test started. As an [Option] this proxy does nothing: use
// [Vault.Proxy] or [Moto.Proxy] to connect a stack through a proxy.
func StartProxy(t T, target string) *Proxy {
	t.Helper()
	return startProxy(t, target, &http.Transport{})
}

func startProxy(t T, target string, transport http.RoundTripper) *Proxy {
	t.Helper()
	address, err := url.Parse(target)
	check(t, err)
	forward := httputil.NewSingleHostReverseProxy(address)
	forward.Transport = transport
	forward.ErrorLog = log.New(io.Discard, "", 0) // interrupted clients are expected
	return listen(t, forward)
}

// deadEnd refuses everything, with a status that clients do not retry.
func deadEnd(t T) *Proxy {
	return listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "the lab has no server for "+r.Host+r.URL.Path, http.StatusBadRequest)
	}))
}

func listen(t T, next http.Handler) *Proxy {
	p := &Proxy{next: next, wire: func(*Stack) {}}
	server := httptest.NewServer(http.HandlerFunc(p.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	p.URL = server.URL
	return p
}

func (p *Proxy) apply(s *Stack) { p.wire(s) }

// Fail answers matching requests with the fault. If several faults match, the first applies.
func (p *Proxy) Fail(pattern string, fault Fault) { p.add(&rule{pattern: pattern, fault: fault}) }

// On runs hook when a matching request arrives, and delays the request until hook returns. The hook does not run on the
// test's goroutine.
func (p *Proxy) On(pattern string, hook func(Request)) { p.add(&rule{pattern: pattern, hook: hook}) }

// Once is like On, for the first matching request only.
func (p *Proxy) Once(pattern string, hook func(Request)) {
	p.add(&rule{pattern: pattern, hook: hook, fault: Fault{Times: 1}})
}

func (p *Proxy) add(r *rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, r)
}

// Heal removes every fault and hook.
func (p *Proxy) Heal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = nil
}

// Requests lists the matching requests since Clear.
func (p *Proxy) Requests(pattern string) []Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.requests), func(r Request) bool {
		return !wildcard.Match(pattern, r.String())
	})
}

// Writes lists the requests since Clear whose method is not read-only. The Vault provider makes one such request in
// every plan, to create its child token.
func (p *Proxy) Writes() []Request {
	return slices.DeleteFunc(p.Requests("*"), func(r Request) bool {
		return r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == "LIST"
	})
}

// Clear empties the log.
func (p *Proxy) Clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = nil
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	if observer.Sent(r) {
		p.next.ServeHTTP(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body) // the server rejects a truncated body
	r.Body = io.NopCloser(bytes.NewReader(body))
	request := Request{r.Method, r.URL.Path, r.Header.Clone(), string(body)}
	if r.URL.Query().Get("list") == "true" {
		request.Method = "LIST"
	}
	hooks, fault := p.admit(request)
	for _, hook := range hooks {
		hook(request)
	}
	switch {
	case fault == nil:
		p.next.ServeHTTP(w, r)
	case fault.Hang:
		<-r.Context().Done()
	case fault.Drop:
		panic(http.ErrAbortHandler)
	case fault.Body != "":
		w.WriteHeader(fault.Status)
		_, _ = io.WriteString(w, fault.Body)
	default:
		w.WriteHeader(fault.Status)
		fmt.Fprintf(w, `{"errors":[%q]}`, vaultWording(fault.Status))
	}
}

// admit logs the request and returns the hooks and the fault that apply to it.
func (p *Proxy) admit(request Request) (hooks []func(Request), fault *Fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests = append(p.requests, request)
	for _, r := range p.rules {
		switch {
		case r.spent, !wildcard.Match(r.pattern, request.String()), r.fault.If != nil && !r.fault.If(request):
			continue
		case r.hook != nil:
			hooks = append(hooks, r.hook)
		case fault == nil:
			fault = &r.fault
		default:
			continue
		}
		r.fault.Times--
		r.spent = r.fault.Times == 0
	}
	return hooks, fault
}

func vaultWording(status int) string {
	if status == http.StatusForbidden {
		return "permission denied"
	}
	return strings.ToLower(http.StatusText(status))
}
