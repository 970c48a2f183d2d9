// Package fakekvs is a stand-in for both CloudFront KeyValueStore APIs and for the two STS calls that precede them. The
// real AWS provider and SDK accept it.
//
// The SDK puts the account ID in front of the data plane's host name, even for a custom endpoint. The server therefore
// also acts as an HTTP proxy: those requests arrive without a DNS look-up, and nothing is ever forwarded. Signatures
// are not checked.
package fakekvs

import (
	"crypto/rand"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"tfrepair/internal/lab/observer"
)

// Account owns every store.
const Account = "123456789012"

// The IAM prefixes of the two planes. An action is a prefix and an operation, as in
// Data+"PutKey".
const (
	Control = "cloudfront:"
	Data    = "cloudfront-keyvaluestore:"
)

// Server is a running stand-in. Its methods are safe for concurrent use.
type Server struct {
	URL string

	http *httptest.Server

	mu       sync.Mutex
	stores   map[string]*Store // by name
	deleted  map[string]bool   // by ARN
	sessions map[string]string // the assumed role's ARN, by access key
	faults   []*Fault
	calls    []Call
	hooks    []func(Call)
}

// Start serves on a free loopback port until Close.
func Start() *Server {
	s := &Server{stores: map[string]*Store{}, deleted: map[string]bool{}, sessions: map[string]string{}}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	s.URL = s.http.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// Call is one request.
type Call struct {
	Action    string // as IAM names it, or "unknown"
	Store     string // a name on the control plane, an ARN on the data plane
	Key       string
	IfMatch   string
	AccessKey string // the one that signed the request
	Write     bool
	Status    int
}

type request struct {
	Call
	query url.Values
	body  []byte
}

// answer is a reply: JSON on the data plane, and otherwise XML.
type answer struct {
	status int
	etag   string
	body   any
}

type route struct {
	method, action string
	path           *regexp.Regexp
	handle         func(*Server, request) answer
}

func at(method, path, action string, handle func(*Server, request) answer) route {
	return route{method, action, regexp.MustCompile("^" + path + "$"), handle}
}

const (
	storesPath = "/2020-05-31/key-value-store"
	storePath  = storesPath + "/([^/]+)"
	dataPath   = "/key-value-stores/([^/]+)"
	keyPath    = dataPath + "/keys/(.+)"
)

var routes = []route{
	at("POST", storesPath, Control+"CreateKeyValueStore", (*Server).createStore),
	at("GET", storesPath, Control+"ListKeyValueStores", (*Server).listStores),
	at("GET", storePath, Control+"DescribeKeyValueStore", byName(describeStore)),
	at("PUT", storePath, Control+"UpdateKeyValueStore", byName(updateStore)),
	at("DELETE", storePath, Control+"DeleteKeyValueStore", (*Server).deleteStore),
	at("GET", "/2020-05-31/tagging", Control+"ListTagsForResource", listTags),
	at("GET", dataPath, Data+"DescribeKeyValueStore", byARN(describeData)),
	at("GET", dataPath+"/keys", Data+"ListKeys", byARN(listKeys)),
	at("POST", dataPath+"/keys", Data+"UpdateKeys", byARN(updateKeys)),
	at("GET", keyPath, Data+"GetKey", byARN(getKey)),
	at("PUT", keyPath, Data+"PutKey", byARN(putKey)),
	at("DELETE", keyPath, Data+"DeleteKey", byARN(deleteKey)),
	at("POST", "/", "sts:", (*Server).sts),
}

var credential = regexp.MustCompile(`Credential=([^/]+)/`)

func parse(r *http.Request) (request, func(*Server, request) answer) {
	req := request{Call: Call{Action: "unknown", IfMatch: r.Header.Get("If-Match")}, query: r.URL.Query()}
	req.body, _ = io.ReadAll(r.Body) // a short body is refused when it is decoded
	if m := credential.FindStringSubmatch(r.Header.Get("Authorization")); m != nil {
		req.AccessKey = m[1]
	}
	for _, route := range routes {
		m := route.path.FindStringSubmatch(r.URL.EscapedPath())
		if m == nil || route.method != r.Method {
			continue
		}
		m = append(m, "", "")
		req.Store, _ = url.PathUnescape(m[1])
		req.Key, _ = url.PathUnescape(m[2])
		req.Action, req.Write = route.action, r.Method != http.MethodGet
		if route.action == "sts:" {
			req.query, _ = url.ParseQuery(string(req.body))
			req.Action, req.Write = route.action+req.query.Get("Action"), false
		}
		return req, route.handle
	}
	return req, unsupported
}

func unsupported(*Server, request) answer {
	return refuse(http.StatusBadRequest, "UnsupportedOperation", "The stand-in does not serve this request.")
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	req, handle := parse(r)
	if observer.Sent(r) {
		s.mu.Lock()
		reply := handle(s, req)
		s.mu.Unlock()
		reply.write(w, strings.HasPrefix(req.Action, Data))
		return
	}
	s.mu.Lock()
	hooks := s.hooks
	s.mu.Unlock()
	for _, hook := range hooks {
		hook(req.Call)
	}

	s.mu.Lock()
	var reply answer
	fault := s.fault(req.Call)
	if fault == nil {
		reply = handle(s, req)
	} else if !fault.Drop && !fault.Hang {
		reply = s.refusal(fault, req.Call)
	}
	req.Status = reply.status
	s.calls = append(s.calls, req.Call)
	s.mu.Unlock()

	if fault != nil && fault.Hang {
		<-r.Context().Done()
	}
	if reply.status == 0 {
		panic(http.ErrAbortHandler)
	}
	reply.write(w, strings.HasPrefix(req.Action, Data))
}

func (a answer) write(w http.ResponseWriter, dataPlane bool) {
	contentType, marshal := "text/xml", xml.Marshal
	if dataPlane {
		contentType, marshal = "application/json", json.Marshal
	}
	body, err := marshal(a.body)
	if err != nil {
		panic(err)
	}
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Amzn-Requestid", uuid())
	if a.etag != "" {
		w.Header().Set("ETag", a.etag)
	}
	w.WriteHeader(a.status)
	_, _ = w.Write(body)
}

type apiError struct {
	XMLName xml.Name `json:"-"       xml:"ErrorResponse"`
	Type    string   `json:"-"       xml:"Error>Type"`
	Code    string   `json:"__type"  xml:"Error>Code"`
	Message string   `json:"Message" xml:"Error>Message"`
}

func refuse(status int, code, message string) answer {
	return answer{status: status, body: apiError{Type: "Sender", Code: code, Message: message}}
}

func malformed(err error) answer { return refuse(http.StatusBadRequest, "BadRequest", err.Error()) }

func uuid() string {
	var b [16]byte
	rand.Read(b[:])
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
