package awsapi

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
)

func noVariables(string) string { return "" }

func TestNewBackend(t *testing.T) {
	for _, tt := range []struct{ settings, workspace, lockID string }{
		{`{"bucket":"b","key":"k"}`, "default", "b/k"},
		{`{"bucket":"b","key":"k"}`, "prod", "b/env:/prod/k"},
		{`{"bucket":"b","key":"k","workspace_key_prefix":"w"}`, "prod", "b/w/prod/k"},
		{`{"bucket":"b","key":"k","workspace_key_prefix":""}`, "prod", "b/prod/k"},
	} {
		settings, _ := attr.Parse([]byte(tt.settings))
		backend := NewBackend(settings, tt.workspace, Engine{}, noVariables)
		if got := backend.LockID(); got != tt.lockID {
			t.Errorf("%s in %s: the lock's ID is %s, want %s", tt.settings, tt.workspace, got, tt.lockID)
		}
		backend.provider.getenv = nil // so that building a client would panic
		if record, err := backend.Lock(t.Context()); record != nil || err != nil {
			t.Errorf("a backend that does not lock gave %q, %v", record, err)
		}
	}
}

func TestBackendReadsOlderSettings(t *testing.T) {
	settings, _ := attr.Parse([]byte(
		`{"profile":"p","dynamodb_endpoint":"http://d","endpoints":null,"role_arn":"r","external_id":"e"}`))
	backend := NewBackend(settings, "default", Engine{}, noVariables)
	got, want := backend.CLIFlags("dynamodb"), []string{"--profile", "p", "--endpoint-url", "http://d"}
	if !slices.Equal(got, want) {
		t.Errorf("the flags are %q, want %q", got, want)
	}
	role, wantRole := backend.provider.settings.Get("assume_role").String(), `{"external_id":"e","role_arn":"r"}`
	if role != wantRole {
		t.Errorf("the role is %s, want %s", role, wantRole)
	}
}

// backend returns a Backend with a lock file, whose every endpoint is the service.
func (s *service) backend(t *testing.T, engine Engine, more string) Backend {
	t.Helper()
	settings, err := attr.Parse([]byte(strings.ReplaceAll(`{"bucket":"b","key":"k","region":"eu-west-1",
		"use_lockfile":true,"use_path_style":true,"endpoints":{"s3":"URL","sts":"URL","dynamodb":"URL"}`+more+`}`,
		"URL", s.URL)))
	if err != nil {
		t.Fatal(err)
	}
	return NewBackend(settings, "default", engine, os.Getenv)
}

func TestBackendLogsInAsItsEngineDoes(t *testing.T) {
	v15, v16, tofu := Engine{OldSDK: true, LegacyByDefault: true}, Engine{LegacyByDefault: true}, Engine{OpenTofu: true}
	const profile, web = `,"profile":"file"`, `,"assume_role_with_web_identity":{"role_arn":"web"}`
	const other, own = `,"shared_credentials_file":"~/.aws/other"`, `,"access_key":"own","secret_key":"s"`
	configFiles := variables{"AWS_SHARED_CONFIG_FILE": "~/.aws/other", "AWS_CONFIG_FILE": "~/.aws/config"}
	tokens := variables{"AWS_WEB_IDENTITY_TOKEN": "backends", "TF_AWS_WEB_IDENTITY_TOKEN": "providers"}
	for name, tt := range map[string]struct {
		engine   Engine
		settings string
		env      variables
		want     string
	}{
		"1.5 prefers exported keys":         {v15, profile, envKeys, "env"},
		"1.5 needs no profile beside them":  {v15, `,"profile":"absent"`, envKeys, "env"},
		"nor beside its own keys":           {v15, `,"profile":"absent"` + own, nil, "own"},
		"nor the one in AWS_PROFILE":        {v15, own, variables{"AWS_PROFILE": "absent"}, "own"},
		"1.5 follows a profile's role":      {v15, `,"profile":"chained"`, nil, "fromprofile"},
		"1.6 prefers exported keys":         {v16, profile, envKeys, "env"},
		"1.6 with none uses the profile":    {v16, profile, nil, "file"},
		"1.6 without the legacy workflow":   {v16, profile + `,"use_legacy_workflow":false`, envKeys, "file"},
		"1.7 prefers the profile":           {Engine{}, profile, envKeys, "file"},
		"1.7 with the legacy workflow":      {Engine{}, profile + `,"use_legacy_workflow":true`, envKeys, "env"},
		"the backend's own config variable": {Engine{}, "", configFiles, "other"},
		"OpenTofu's token variable":         {tofu, web, tokens, "web"},
		"1.5 prefers stored keys to a web identity": {
			v15, other, variables{"AWS_WEB_IDENTITY_TOKEN_FILE": "absent", "AWS_ROLE_ARN": "web"}, "other",
		},
		"a variable outranks the single file": {
			Engine{}, other + profile, variables{"AWS_SHARED_CREDENTIALS_FILE": "~/.aws/credentials"}, "file",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t, nil)
			s.setUp(t, tt.env)
			if _, err := s.backend(t, tt.engine, tt.settings).Lock(t.Context()); err != nil {
				t.Fatal(err)
			}
			if got := s.calls[len(s.calls)-1]; got != tt.want+"/eu-west-1 " {
				t.Errorf("the lock was read as %s, want %s", got, tt.want)
			}
			if token := s.forms[0].Get("WebIdentityToken"); token != "" && token != "backends" {
				t.Errorf("the token was %q", token)
			}
		})
	}
}

func TestCommandsNameNoProfileThatTheEngineIgnores(t *testing.T) {
	s := newService(t, nil)
	s.setUp(t, envKeys)
	flags := s.backend(t, Engine{LegacyByDefault: true}, `,"profile":"file"`).CLIFlags("s3")
	if slices.Contains(flags, "--profile") {
		t.Errorf("the flags are %q", flags)
	}
}

func TestADeniedLockFile(t *testing.T) {
	const denied = "User: arn:aws:iam::1:user/u is not authorized to perform: "
	for _, tt := range []struct {
		message, settings string
		want              error
	}{
		{"Access Denied", "", ErrLockFileHidden},
		{denied + "s3:ListBucket on resource: b", "", ErrLockFileHidden},
		{denied + "s3:GetObject on resource: b/k.tflock", "", ErrDenied},
		{denied + "kms:Decrypt on resource: key", "", ErrDenied},
		{"Access Denied", `,"dynamodb_table":"t"`, ErrDenied},
	} {
		s := newService(t, func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusForbidden)
			format := "<Error><Code>AccessDenied</Code><Message>%s</Message></Error>"
			if r.Method == http.MethodPost {
				format = `{"__type":"AccessDeniedException","message":%q}`
			}
			_, _ = fmt.Fprintf(w, format, tt.message)
		})
		s.setUp(t, envKeys)
		_, err := s.backend(t, Engine{}, tt.settings).Lock(t.Context())
		if !errors.Is(err, tt.want) || errors.Is(err, ErrDenied) == errors.Is(err, ErrLockFileHidden) {
			t.Errorf("%q%s gives %v, want %v", tt.message, tt.settings, err, tt.want)
		}
	}
}
