package backends_test

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// startHCP serves as much of HCP Terraform as the engine reads of a workspace with no state. Any write fails the test.
func startHCP(t *testing.T, attributes string) *httptest.Server {
	t.Helper()
	answers := map[string]string{
		"/.well-known/terraform.json": `{"tfe.v2":"/api/v2/","tfe.v2.1":"/api/v2/"}`,
		"/api/v2/ping":                ``,
		"/api/v2/organizations/org/entitlement-set": `{"data":{"type":"entitlement-sets","id":"org",` +
			`"attributes":{"operations":true}}}`,
		"/api/v2/organizations/org/workspaces/app": `{"data":{"type":"workspaces","id":"ws-1","attributes":{` +
			`"name":"app","terraform-version":"latest","permissions":{"can-queue-run":true},` + attributes + `}}}`,
	}
	answers["/api/v2/organizations/org/workspaces"] = strings.NewReplacer(`{"data":`, `{"data":[`, `}}}`, `}}],`+
		`"meta":{"pagination":{"current-page":1,"total-pages":1}}}`).Replace(answers["/api/v2/organizations/org/workspaces/app"])
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, known := answers[r.URL.Path]
		if r.Method != http.MethodGet {
			t.Errorf("the service got %s %s", r.Method, r.URL.Path)
		}
		if !known || r.Method != http.MethodGet {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("TFP-API-Version", "2.6")
		fmt.Fprint(w, answer)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestAWorkspaceWithRemoteRunsGetsNoUploadAndNoRun(t *testing.T) {
	t.Parallel()
	const remote = `"execution-mode":"remote","operations":true`
	for name, attributes := range map[string]string{
		"remote": remote, "VCS": remote + `,"vcs-repo":{"identifier":"org/repo"}`, "local": `"execution-mode":"local"`,
	} {
		for _, engine := range lab.Sample(lab.Current, lab.OpenTofu, lab.Old) {
			t.Run(name+"/"+engine.String(), func(t *testing.T) {
				t.Parallel()
				server := startHCP(t, attributes)
				s := lab.NewStack(t, engine, lab.Main(objects))
				s.Write("ca.pem", string(pem.EncodeToMemory(&pem.Block{
					Type: "CERTIFICATE", Bytes: server.Certificate().Raw,
				})))
				s.Setenv("SSL_CERT_FILE", filepath.Join(s.Dir, "ca.pem"))
				s.Write("cloud.tf", fmt.Sprintf(`terraform {
  cloud {
    hostname     = %q
    organization = "org"
    token        = "test"
    workspaces { name = "app" }
  }
}`, server.Listener.Addr()))
				s.Terraform("init").WantExit(0)
				if name == "local" {
					wantOneCreate(t, s.Check().Want(0))
				} else {
					s.Run("check").WantExit(1).WantOutput("runs its plans remotely")
				}
			})
		}
	}
}
