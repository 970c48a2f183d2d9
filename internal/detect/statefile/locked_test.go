package statefile

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

// onS3 returns a Pass whose backend names a profile that does not exist, with keys in the environment.
func onS3(t *testing.T, engine terraform.Engine, s3 http.HandlerFunc) *detect.Pass {
	t.Helper()
	server := httptest.NewServer(s3)
	t.Cleanup(server.Close)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "made-up")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "made-up")
	t.Setenv("HOME", t.TempDir())
	snapshot := detecttest.Snapshot(t, t.TempDir(), runner.Recording{}, os.Environ()...)
	snapshot.Engine, snapshot.Backend.Type = engine, "s3"
	snapshot.Backend.Settings = detecttest.Value(t, `{"bucket":"b","key":"k","region":"us-east-1","profile":"absent",
		"use_lockfile":true,"use_path_style":true,"skip_metadata_api_check":true,"endpoint":"`+server.URL+`"}`)
	return detecttest.Pass(snapshot, detect.Options{})
}

func TestOlderEnginesReadTheLockWithExportedKeys(t *testing.T) {
	held := func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"ID":"1"}`) }
	for engine, want := range map[terraform.Engine]string{
		{Name: terraform.Terraform, Version: "1.5.7"}: lockedRule.ID,
		{Name: terraform.Terraform, Version: "1.6.6"}: lockedRule.ID,
		{Name: terraform.OpenTofu, Version: "1.6.2"}:  lockedRule.ID,
		{Name: terraform.Terraform, Version: "1.7.0"}: detect.Unchecked,
		{Name: terraform.OpenTofu, Version: "1.7.0"}:  detect.Unchecked,
	} {
		if got := detecttest.RunAll(t, onS3(t, engine, held), lockedRule); len(got) != 1 || got[0].Rule != want {
			t.Errorf("%s gives %+v, want %s", engine, got, want)
		}
	}
}

func TestALockFileThatS3HidesIsOnlyANote(t *testing.T) {
	for action, want := range map[string]detect.Severity{"s3:ListBucket": detect.Info, "s3:GetObject": detect.Warning} {
		engine := terraform.Engine{Name: terraform.Terraform, Version: "1.6.6"}
		pass := onS3(t, engine, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			_, _ = fmt.Fprintf(w,
				"<Error><Code>AccessDenied</Code><Message>not authorized to perform: %s</Message></Error>", action)
		})
		got := detecttest.Run(t, lockedRule, pass)["state-lock"]
		if got.Rule != detect.Unchecked || got.Severity != want {
			t.Errorf("without %s the finding is %+v", action, got)
		}
	}
}

func TestAStateThatCouldNotBeLookedForIsOneNote(t *testing.T) {
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{})
	pass.LookErr = backend.ErrLogin
	got := detecttest.RunAll(t, pass, lockedRule)
	if len(got) != 1 || got[0].Rule != detect.Unchecked || got[0].Severity != detect.Info {
		t.Errorf("the findings are %+v", got)
	}
}
