package compat_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tfrepair/internal/lab"
)

// servers are shared by the scenes, which use different names to stay separate.
type servers struct {
	vault    *lab.Vault
	postgres *lab.Postgres
}

// A world is the environment in which one scene runs on one backend.
type world struct {
	*lab.Stack
	t     *testing.T
	vault *lab.Vault
	kvs   *lab.KVS
	locks *lockServer // set on the http backend

	mount     string // a path in Vault that only this world uses
	accessor  string // of the mount that a journal names, which differs on every server
	backend   string
	backendID string
	workspace string
}

// newWorld makes a stack with a backend and no resources, and does not initialise it.
func newWorld(t *testing.T, shared servers, name, backend string) *world {
	t.Helper()
	w := &world{t: t, vault: shared.vault, kvs: lab.StartKVS(t), mount: name + "-" + backend}
	w.backend, w.backendID, w.workspace = backend, backend, "default"
	w.Stack = lab.NewStack(t, lab.NoInit, w.vault, w.kvs)
	switch backend {
	case "pg":
		// Each world has a separate database, because every lock of the pg backend briefly takes a database-wide lock.
		database := strings.ReplaceAll(name, "-", "_") + "_db"
		shared.postgres.Query("CREATE DATABASE " + database)
		server := fmt.Sprintf("127.0.0.1:%d/%s?sslmode=disable", shared.postgres.Port, database)
		w.configureBackend(fmt.Sprintf("conn_str = %q\nschema_name = \"states\"", "postgres://postgres@"+server))
		w.backendID = `pg schema_name="states" ` + server
	case "http":
		w.locks = startLockServer(t)
		w.configureBackend(w.locks.settings())
		w.backendID = fmt.Sprintf("http address=%q", w.locks.url)
	}
	return w
}

func (w *world) configureBackend(settings string) {
	w.Write(backendFile, backendBlock(w.backend, settings))
}

// backendFile names a server of this run, so it is in no recording.
const backendFile = "backend.tf"

func backendBlock(kind, settings string) string {
	return fmt.Sprintf("terraform {\nbackend %q {\n%s\n}\n}\n", kind, settings)
}

// apply gives the root this configuration and applies it.
func (w *world) apply(hcl string) {
	w.Write("main.tf", hcl)
	if !w.Exists(".terraform") {
		w.Init()
	}
	w.Apply()
}

func (w *world) enterWorkspace(name string) {
	w.Terraform("workspace", "new", name).WantExit(0)
	w.workspace = name
}

func (w *world) journalDir() string { return releasedJournalDir(w.Stack, w.backendID, w.workspace) }

// releasedJournalDir is where the release keeps a root's journal. The formula is repeated here, so that the tests fail
// if the product's formula changes.
func releasedJournalDir(s *lab.Stack, backendID, workspace string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", s.Dir, backendID, workspace))
	return filepath.Join(s.Getenv("XDG_STATE_HOME"), "tfrepair", fmt.Sprintf("%s-%x", filepath.Base(s.Dir), sum[:8]))
}

// A lockServer is an http backend. Its lock stays after its holder dies, unlike the locks of the local and pg backends.
type lockServer struct {
	url string

	mu          sync.Mutex
	lock, state []byte
}

func startLockServer(t *testing.T) *lockServer {
	l := &lockServer{}
	server := httptest.NewServer(l)
	t.Cleanup(server.Close)
	l.url = server.URL
	return l
}

func (l *lockServer) settings() string {
	return fmt.Sprintf("address = %q\nlock_address = %[1]q\nunlock_address = %[1]q", l.url)
}

func (l *lockServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case r.Method == "LOCK" && l.lock != nil:
		w.WriteHeader(http.StatusLocked)
		_, _ = w.Write(l.lock)
	case r.Method == "LOCK":
		l.lock, _ = io.ReadAll(r.Body)
	case r.Method == "UNLOCK":
		l.lock = nil
	case r.Method == http.MethodPost:
		l.state, _ = io.ReadAll(r.Body)
	case l.state != nil:
		_, _ = w.Write(l.state)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

// abandon leaves the lock as a run that died would, and returns the path of a log
// in which the stack's plan is refused.
func (l *lockServer) abandon(s *lab.Stack) string {
	l.mu.Lock()
	l.lock = []byte(`{"ID": "11111111-2222-3333-4444-555555555555", "Operation": "OperationTypeApply",
		"Who": "ci@runner", "Version": "1.15.5", "Created": "2020-01-01T00:00:00Z"}`)
	l.mu.Unlock()
	log := filepath.Join(s.Home, "run.log")
	s.Write(log, s.Terraform("plan", "-no-color").WantExit(1).Output())
	return log
}

func (l *lockServer) held() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lock != nil
}
