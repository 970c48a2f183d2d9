package vault_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/detect/vault"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

// A world is a recorded plan and state, and a scripted Vault to judge them against.
type world struct {
	t        *testing.T
	snapshot *terraform.Snapshot
	options  detect.Options

	mu      sync.Mutex
	tables  map[string]map[string]map[string]any
	answers map[string]string // data by "GET path" or "LIST path"
	calls   []string
}

// The answers that are not data.
const (
	denied = "denied"
	broken = "broken"
)

func fixtureFile(t *testing.T, fixture, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", fixture, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// newWorld replays a fixture as if the lock file selected that provider version.
func newWorld(t *testing.T, fixture, providerVersion string) *world {
	t.Helper()
	record(t, fixture)
	w := &world{t: t, answers: map[string]string{"GET auth/token/lookup-self": "{}"}}
	w.tables = map[string]map[string]map[string]any{
		"sys/mounts": {"sys/": {"type": "system"}}, "sys/auth": {"token/": {"type": "token"}}, "sys/audit": {},
	}
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)

	dir := t.TempDir()
	lock := fmt.Sprintf("provider \"hashicorp/vault\" {\n  version = %q\n}\n", providerVersion)
	detecttest.Write(t, dir, "main.tf", string(fixtureFile(t, fixture, "main.tf")))
	detecttest.Write(t, dir, ".terraform.lock.hcl", lock)
	recording := detecttest.Recording(t, filepath.Join("testdata", fixture))
	env := []string{"VAULT_ADDR=" + server.URL, "VAULT_TOKEN=test", "VAULT_MAX_RETRIES=0"}
	w.snapshot = detecttest.Snapshot(t, dir, recording, env...)
	return w
}

// mount adds a mount by its full path, and returns its entry in the table.
func (w *world) mount(path, kind string) map[string]any {
	table := "sys/mounts"
	if rest, ok := strings.CutPrefix(path, "auth/"); ok {
		table, path = "sys/auth", rest
	}
	entry := map[string]any{"type": kind, "accessor": kind + "_0001"}
	if kind == "kv-v2" {
		entry["type"], entry["options"] = "kv", map[string]string{"version": "2"}
	}
	w.tables[table][path+"/"] = entry
	return entry
}

func (w *world) entry(address string) *tfstate.Object {
	return w.snapshot.State.Object(detecttest.Address(w.t, address))
}

// accessor returns the one that the state has for a resource.
func (w *world) accessor(address string) string {
	return w.entry(address).Attributes().Get("accessor").Text()
}

// parameters is how every config endpoint describes itself.
const parameters = `{"openapi":{"paths":{"/config":{"post":{"requestBody":{"content":{
	"application/json":{"schema":{"properties":{
	"jwks_url":{},"oidc_client_id":{},"oidc_client_secret":{},"provider_config":{},"address":{},"token":{}}}}}}}}}}}`

func (w *world) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	path := strings.TrimPrefix(r.URL.Path, "/v1/")
	call := r.Method + " " + path
	if r.URL.Query().Has("list") {
		call = "LIST " + path
	}
	w.calls = append(w.calls, call)
	status, body := http.StatusOK, `{"data":`+w.answers[call]+`}`
	switch table, isTable := w.tables[path]; {
	case w.answers[call] == denied:
		status, body = http.StatusForbidden, `{"errors":["permission denied"]}`
	case w.answers[call] == broken:
		status, body = http.StatusInternalServerError, `{"errors":["internal error"]}`
	case r.URL.Query().Has("help"):
		body = parameters
	case isTable:
		encoded, _ := json.Marshal(map[string]any{"data": table})
		body = string(encoded)
	case w.answers[call] == "":
		status, body = http.StatusNotFound, `{"errors":[]}`
	}
	out.WriteHeader(status)
	_, _ = io.WriteString(out, body)
}

// An outcome is what the rules say about one subject.
type outcome struct {
	findings []string // each as a line with its severity and fixes
	commands []string // of each finding's first fix
	text     string
}

// run runs every rule, and leaves out the findings that an earlier one covers.
func (w *world) run(subject string) outcome {
	w.t.Helper()
	pass := detecttest.Pass(w.snapshot, w.options)
	covered := map[addrs.Address]bool{}
	var got outcome
	for _, rule := range vault.Rules() {
		for _, f := range detecttest.RunAll(w.t, pass, rule) {
			if f.Subject == subject && !covered[f.Address] {
				got.findings = append(got.findings, w.render(rule, f))
				got.text += strings.Join(append(f.Evidence, f.Summary, f.Advice), "\n")
				if len(f.Fixes) > 0 {
					got.commands = append(got.commands, f.Fixes[0].Commands(w.snapshot.Engine)...)
				}
			}
			for _, addr := range f.Covers {
				covered[addr] = true
			}
		}
	}
	return got
}

func (w *world) render(rule detect.Rule, f detect.Finding) string {
	fields := []string{f.Rule, f.Severity.String()}
	for _, offered := range f.Fixes {
		fields = append(fields, fmt.Sprintf("%s/%s", offered.Kind, offered.Risk))
		if !strings.Contains(fmt.Sprint(rule.Kinds), string(offered.Kind)) {
			w.t.Errorf("%s offers %s, which its documentation does not list", rule.ID, offered.Kind)
		}
	}
	return strings.Join(fields, " ")
}
