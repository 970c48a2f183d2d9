package awsapi

import (
	"slices"
	"testing"

	"tfrepair/internal/attr"
)

func TestNewBackend(t *testing.T) {
	for _, tt := range []struct{ settings, workspace, lockID string }{
		{`{"bucket":"b","key":"k"}`, "default", "b/k"},
		{`{"bucket":"b","key":"k"}`, "prod", "b/env:/prod/k"},
		{`{"bucket":"b","key":"k","workspace_key_prefix":"w"}`, "prod", "b/w/prod/k"},
		{`{"bucket":"b","key":"k","workspace_key_prefix":""}`, "prod", "b/prod/k"},
	} {
		settings, _ := attr.Parse([]byte(tt.settings))
		backend := NewBackend(settings, tt.workspace, nil)
		if got := backend.LockID(); got != tt.lockID {
			t.Errorf("%s in %s: the lock's ID is %s, want %s", tt.settings, tt.workspace, got, tt.lockID)
		}
		// With no environment to read, building a client would panic.
		if record, err := backend.Lock(t.Context()); record != nil || err != nil {
			t.Errorf("a backend that does not lock gave %q, %v", record, err)
		}
	}
}

func TestBackendReadsOlderSettings(t *testing.T) {
	settings, _ := attr.Parse([]byte(`{"profile":"p","dynamodb_endpoint":"http://d","endpoints":null,"role_arn":"r","external_id":"e"}`))
	backend := NewBackend(settings, "default", nil)
	got, want := backend.CLIFlags("dynamodb"), []string{"--profile", "p", "--endpoint-url", "http://d"}
	if !slices.Equal(got, want) {
		t.Errorf("the flags are %q, want %q", got, want)
	}
	role, wantRole := backend.provider.settings.Get("assume_role").String(), `{"external_id":"e","role_arn":"r"}`
	if role != wantRole {
		t.Errorf("the role is %s, want %s", role, wantRole)
	}
}
