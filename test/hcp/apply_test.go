package hcp_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakehcp"
)

const stuck = `
resource "terraform_data" "zones" { input = ["a", "b"] }
resource "terraform_data" "subnet" { for_each = toset(terraform_data.zones.output) }
`

func TestAFailedPlanThatNeedsAnApplyGivesTheRunToStart(t *testing.T) {
	inEachKind(t, 3, func(t *testing.T, settings fakehcp.Settings) {
		s := newScene(t, settings, lab.Files{"stuck.tf": stuck})
		s.hcp.Run(s.Stack, fakehcp.RunOptions{}) // this run fails, but the workspace keeps its configuration
		report := s.fix(1).WantExit(2)
		if settings.NoAdmin { // a failed plan has no redacted form, so tfrepair cannot know what to apply first
			report.WantOutput("plan-failed", "for_each")
			return
		}
		findings := report.Rule("value-unknown")
		if len(findings) != 1 || len(findings[0].Fixes) != 1 {
			t.Fatalf("the findings are %+v", findings)
		}
		s.start(findings[0])
		if got := s.State().Addresses(); !slices.Equal(got, []string{"terraform_data.zones"}) {
			t.Errorf("the run has made %q", got)
		}
	})
}

const policyAndCertificate = `
variable "region" {}
variable "password" { sensitive = true }

resource "terraform_data" "db" { triggers_replace = var.region }

resource "vault_policy" "read" {
  name   = "read"
  policy = "# nothing"
}

resource "tls_private_key" "web" { algorithm = "ED25519" }

resource "tls_self_signed_cert" "web" {
  private_key_pem       = tls_private_key.web.private_key_pem
  validity_period_hours = 8760
  allowed_uses          = ["server_auth"]
}`

// This plan passes, so a user who is not an admin gets the same fixes from the redacted plan.
func TestAFixThatNeedsAnApplyGivesTheRunToStart(t *testing.T) {
	inEachKind(t, noSample, func(t *testing.T, settings fakehcp.Settings) {
		const (
			policy, cert      = "vault_policy.read", "tls_self_signed_cert.web"
			drifted, expiring = "drift:" + policy, "token-expiring:" + cert
			path              = "sys/policies/acl/read"
		)
		s, vault := vaultScene(t, settings, true)
		s.Write("main.tf", policyAndCertificate)
		s.hcp.Apply(s.Stack)
		before := s.State()
		// The state now says that the certificate expires tomorrow.
		s.Write("aged.tfstate", strings.NewReplacer(
			before.Attr(cert, "validity_start_time"), time.Now().AddDate(-1, 0, 1).Format(time.RFC3339),
			before.Attr(cert, "validity_end_time"), time.Now().AddDate(0, 0, 1).Format(time.RFC3339),
		).Replace(before.Text))
		s.Terraform("state", "push", "-force", "aged.tfstate").WantExit(0)
		s.Remove("aged.tfstate")
		stored := s.hcp.State(app)
		vault.Write(path, lab.Data{"policy": "# changed by hand"})
		// The plan now also replaces terraform_data.db, which neither of the two runs may do.
		s.set(func(w *fakehcp.Settings) { w.Variables[0].Value = "south" })

		report := s.fix(1).Want(0, drifted, expiring)
		report.WantOffer(drifted, "apply", "review").WantOffer(expiring, "rotate", "review")
		if !bytes.Equal(stored, s.hcp.State(app)) || vault.Read(path)["policy"] != "# changed by hand" {
			t.Fatal("tfrepair wrote to the state or to Vault")
		}
		s.wantUnlocked()

		for id, want := range map[string]struct{ targets, replace []string }{
			drifted:  {[]string{policy}, nil},
			expiring: {[]string{cert}, []string{cert}},
		} {
			run := s.start(report.Finding(id))
			if !slices.Equal(run.Targets, want.targets) || !slices.Equal(run.Replace, want.replace) {
				t.Errorf("the run for %s targets %q and replaces %q, want %q", id, run.Targets, run.Replace, want)
			}
		}
		after := s.State()
		if vault.Read(path)["policy"] != "# nothing" || after.Attr(cert, "id") == before.Attr(cert, "id") {
			t.Error("the runs did not undo the drift and replace the certificate")
		}
		if after.Attr("terraform_data.db", "id") != before.Attr("terraform_data.db", "id") {
			t.Error("a run replaced a resource that is not one of its targets")
		}
	})
}

// start runs the command that an open finding recommends, as the user would, and returns the applied run.
func (s scene) start(f lab.Finding) fakehcp.Run {
	s.t.Helper()
	if f.Status != "open" || len(f.Fixes) == 0 || len(f.Fixes[0].Steps) != 1 {
		s.t.Fatalf("want an open finding whose fix has one step, got %+v", f)
	}
	earlier := len(s.hcp.Runs())
	if step := f.Fixes[0].Steps[0]; s.VCS {
		s.post(step)
	} else {
		s.Apply(strings.Fields(step)[2:]...)
	}
	started := s.hcp.Runs()[earlier:]
	if len(started) != 1 || started[0].Status != "applied" {
		s.t.Fatalf("the step of %s started the runs %+v", f.ID, started)
	}
	return started[0]
}

// post sends the request of a curl command, and confirms the run that it starts.
func (s scene) post(command string) {
	s.t.Helper()
	parts := regexp.MustCompile(`--data '(.*)' (\S+)$`).FindStringSubmatch(command)
	if parts == nil || !strings.HasPrefix(parts[2], s.hcp.API.URL+"/") {
		s.t.Fatalf("the step is %q", command)
	}
	send := func(url, body string) (id string) {
		request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, url, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+fakehcp.Token)
		response, err := s.hcp.API.Client().Do(request)
		if err != nil {
			s.t.Fatal(err)
		}
		defer response.Body.Close()
		var answer struct{ Data struct{ ID string } }
		_ = json.NewDecoder(response.Body).Decode(&answer)
		return answer.Data.ID
	}
	run := s.hcp.Await(send(parts[2], parts[1]))
	if run.Status != "planned" {
		s.t.Fatalf("the run is %s, and does not wait for confirmation", run.Status)
	}
	send(parts[2]+"/"+run.ID+"/actions/apply", "")
	s.hcp.Await(run.ID)
}
