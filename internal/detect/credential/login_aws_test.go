package credential

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

// inAccount returns a Pass on a plan that creates one thing, with the keys of account 1.
func inAccount(t *testing.T, settings string) *detect.Pass {
	t.Helper()
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "<GetCallerIdentityResponse><GetCallerIdentityResult><Arn>arn:aws:iam::1:user/u</Arn>"+
			"<Account>1</Account></GetCallerIdentityResult></GetCallerIdentityResponse>")
	}))
	t.Cleanup(sts.Close)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", fmt.Sprintf(`
resource "aws_sqs_queue" "a" {}
provider "aws" {
  region     = "us-east-1"
  access_key = "made-up"
  secret_key = "made-up"
  endpoints { sts = %q }
  %s
}`, sts.URL, settings))
	plan := `{"format_version":"1.2","planned_values":{},"resource_changes":[{"address":"aws_sqs_queue.a","mode":"managed",
		"type":"aws_sqs_queue","name":"a","provider_name":"registry.terraform.io/hashicorp/aws",
		"change":{"actions":["create"],"after":{}}}]}`
	snapshot := detecttest.Snapshot(t, dir, runner.Recording{Plan: []byte(plan)}, "HOME="+dir)
	return detecttest.Pass(snapshot, detect.Options{})
}

func wantWrongAccount(t *testing.T, findings []detect.Finding, subject string, errs ...tfdiags.Diagnostic) {
	t.Helper()
	if len(findings) != 1 {
		t.Fatalf("the findings are %+v", findings)
	}
	f := findings[0]
	if f.Subject != subject || f.Title != wrongAccount || f.Severity != detect.Error ||
		len(slices.DeleteFunc(errs, f.Explains)) > 0 {
		t.Errorf("the finding is %+v", f)
	}
}

func TestASavedPlanInAForbiddenAccount(t *testing.T) {
	for settings, refused := range map[string]bool{
		`allowed_account_ids = ["1"]`: false, `allowed_account_ids = ["2"]`: true,
		`forbidden_account_ids = ["2"]`: false, `forbidden_account_ids = ["1"]`: true,
	} {
		pass := inAccount(t, settings)
		pass.Plan.Saved = true
		if findings := diagnose(t, pass); refused {
			wantWrongAccount(t, findings, "aws")
		} else if len(findings) > 0 {
			t.Errorf("%s gives %+v", settings, findings)
		}
	}
}

func TestAPlanThatFailsOnItsAccount(t *testing.T) {
	failure := tfdiags.Diagnostic{Summary: "AWS account ID not allowed: 1"}
	provider := inAccount(t, `allowed_account_ids = ["2"]`)
	provider.Plan.Diagnostics = tfdiags.Diagnostics{failure}
	wantWrongAccount(t, diagnose(t, provider), "aws", failure)

	backend := inAccount(t, "")
	backend.Backend.Type, backend.StateErr = "s3", errors.New("refused")
	backend.Plan.Missing, backend.Plan.Diagnostics = true, tfdiags.Diagnostics{failure}
	wantWrongAccount(t, diagnose(t, backend), "backend", failure)
}
