package credential

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
)

// A scene is a plan in testdata, which test/token records, with a test's changes to it.
type scene struct {
	recording string
	edits     []string      // pairs of old and new text, for every file
	project   string        // .tfrepair.hcl
	later     time.Duration // since the plan was made
	window    time.Duration
	saved     bool
	stale     bool
	log       string
	// stored are pairs of old and new text, for the state alone.
	stored []string
	env    []string
	vault  *fakeVault
}

func (sc scene) pass(t *testing.T) *detect.Pass {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	must(os.CopyFS(dir, os.DirFS(filepath.Join("testdata", sc.recording))))
	files := map[string][]byte{}
	for _, name := range []string{"main.tf", "plan.json", "plan.jsonl", "state.json"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		must(err)
		files[name] = []byte(strings.NewReplacer(sc.edits...).Replace(string(text)))
	}
	files["state.json"] = []byte(strings.NewReplacer(sc.stored...).Replace(string(files["state.json"])))
	must(os.WriteFile(filepath.Join(dir, "main.tf"), files["main.tf"], 0o600))

	if sc.vault == nil {
		sc.vault = &fakeVault{}
	}
	server := httptest.NewServer(sc.vault)
	t.Cleanup(server.Close)
	env := append([]string{"HOME=" + dir, "VAULT_ADDR=" + server.URL, "VAULT_MAX_RETRIES=0", "TF_VAR_admin_token=root"},
		sc.env...)
	recording := runner.Recording{Stream: files["plan.jsonl"], Plan: files["plan.json"], State: files["state.json"]}
	snapshot := detecttest.Snapshot(t, dir, recording, env...)
	snapshot.Plan.Saved, snapshot.Plan.Stale = sc.saved, sc.stale
	project, err := config.Parse(config.Name, []byte(sc.project), nil)
	must(err)

	pass := detecttest.Pass(snapshot, detect.Options{Project: project, ExpiryWindow: sc.window})
	if sc.log != "" {
		pass.Log, err = runlog.Read(strings.NewReader(sc.log))
		must(err)
	}
	plan, err := attr.Parse(files["plan.json"])
	must(err)
	made, err := time.Parse(time.RFC3339, plan.Get("timestamp").Text())
	must(err)
	pass.Now = made.Add(sc.later)
	return pass
}

func diagnose(tb testing.TB, pass *detect.Pass) []detect.Finding {
	tb.Helper()
	return detecttest.RunAll(tb, pass, append(Rules(), detect.ApplyFailed(Causes()...))...)
}

// An expectation lists the findings that the rules must give for a scene.
type expectation struct {
	scene
	// want has a line for each finding: severity, rule, subject, and any fix's kind and risk.
	want []string
	says []string
	// unexplained counts the errors, of the plan and of the log, that must be left to other rules.
	unexplained int
}

func check(t *testing.T, tests map[string]expectation) {
	t.Helper()
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pass := tt.pass(t)
			errs := append(pass.Plan.Diagnostics.Errors(), pass.LoggedErrors()...)
			var got, said []string
			for _, f := range diagnose(t, pass) {
				line := []string{f.Severity.String(), f.Rule, f.Subject}
				said = slices.Concat(said,
					[]string{f.Title, f.Summary, f.Advice, strings.Join(f.Chain, " > ")}, f.Evidence)
				for _, repair := range f.Fixes {
					line = append(line, string(repair.Kind), repair.Risk.String())
					said = slices.Concat(said, []string{repair.Afterwards}, repair.Commands(pass.Engine))
				}
				got = append(got, strings.Join(line, " "))
				if f.Explains != nil {
					errs = slices.DeleteFunc(errs, f.Explains)
				}
			}
			text := strings.Join(said, "\n")
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s\n%s", diff, text)
			}
			if len(errs) != tt.unexplained {
				t.Errorf("%d errors are unexplained, want %d: %s", len(errs), tt.unexplained, errs)
			}
			for _, phrase := range tt.says {
				if !strings.Contains(text, phrase) {
					t.Errorf("nothing says %q in\n%s", phrase, text)
				}
			}
			for _, secret := range pass.State.Objects {
				for _, value := range secret.Attributes().Secrets() {
					if value != "" && strings.Contains(text, value) {
						t.Errorf("a secret of %s is in\n%s", secret.Address, text)
					}
				}
			}
		})
	}
}

// An answer is one of Vault's responses. The zero answer is the endpoint's usual one.
type answer struct {
	status int
	body   string
}

var (
	denied       = answer{http.StatusForbidden, `{"errors":["1 error occurred:\n\t* permission denied\n\n"]}`}
	invalidToken = answer{
		http.StatusForbidden, `{"errors":["2 errors occurred:\n\t* permission denied\n\t* invalid token\n\n"]}`,
	}
	sealed = answer{http.StatusServiceUnavailable, `{"errors":["Vault is sealed"]}`}
)

func data(json string) answer { return answer{http.StatusOK, `{"data":` + json + `}`} }

// A fakeVault accepts every login, and has none of the state's tokens.
type fakeVault struct {
	self, accessor, capabilities answer
	calls                        atomic.Int64
}

func (v *fakeVault) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v.calls.Add(1)
	reply, usual := answer{}, answer{http.StatusNotFound, `{"errors":["no such route"]}`}
	switch r.URL.Path {
	case "/v1/auth/token/lookup-self":
		reply, usual = v.self, data(`{"ttl":0,"policies":["root"],"type":"service"}`)
	case "/v1/auth/token/lookup-accessor":
		reply = v.accessor
		usual = answer{http.StatusForbidden, `{"errors":["1 error occurred:\n\t* invalid accessor\n\n"]}`}
	case "/v1/sys/capabilities-self":
		reply, usual = v.capabilities, data(`{"capabilities":["root"]}`)
	}
	if reply.status == 0 {
		reply = usual
	}
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, reply.body)
}
