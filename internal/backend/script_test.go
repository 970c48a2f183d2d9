package backend_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/backend"
	"tfrepair/internal/terraform"
)

// A script plays every server in this process, so that no address is ever dialled.
type script http.HandlerFunc

func (s script) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	s(recorder, r)
	response := recorder.Result()
	response.Request = r
	return response, nil
}

// scripted returns a backend with a separate home directory. Its environment never allows Google's metadata server.
func scripted(t *testing.T, kind, settings string, serve script, env ...string) backend.Config {
	t.Helper()
	config := configOf(t, kind, settings)
	config.Dir = t.TempDir()
	all := terraform.Env{"HOME=" + config.Dir, "GCE_METADATA_HOST=not-the-process's"}.With(env...)
	for _, name := range []string{"KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT"} {
		t.Setenv(name, "")
	}
	config.Getenv, config.Environ, config.Transport = all.Get, all, serve
	return config
}

func forbid(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// outline gives each version as its ID, with a star if it is current and its writer in brackets.
func outline(t *testing.T, b backend.Backend, limit int) string {
	t.Helper()
	versions, err := b.Versions(t.Context(), limit)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, v := range versions {
		word := v.ID
		if v.Deletion {
			word = "deleted"
		}
		if v.Current {
			word += "*"
		}
		if v.Writer != nil {
			word += fmt.Sprintf("(%s)", v.Writer.Who)
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func wantSame[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const (
	gcsBlock    = `{"bucket":"b","prefix":"/p/","access_token":"t"}`
	azureBlock  = `{"storage_account_name":"a","container_name":"c","key":"dir/k","access_key":"a2V5"}`
	gitlabBlock = `{"address":"https://git.test/api/v4/projects/g%2Fp/terraform/state/s","username":"u","password":"t"}`
)

func TestADenialNamesThePermissionAndIsNoAbsence(t *testing.T) {
	for _, tt := range []struct{ kind, settings, permission string }{
		{"gcs", gcsBlock, "storage.objects.list"},
		{"azurerm", azureBlock, "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read"},
		{"http", gitlabBlock, "read_terraform_state"},
	} {
		b := backend.New(scripted(t, tt.kind, tt.settings, forbid))
		_, err := b.Versions(t.Context(), 0)
		if denied, ok := errors.AsType[*backend.DeniedError](err); !ok || denied.Permission != tt.permission {
			t.Errorf("%s lists with %v", tt.kind, err)
		}
		_, existsErr := b.Exists(t.Context())
		_, lockErr := b.Lock(t.Context())
		if existsErr == nil || lockErr == nil {
			t.Errorf("%s takes a denial for an answer: %v, %v", tt.kind, existsErr, lockErr)
		}
	}
}

func TestALoginThatCannotBeReproducedMakesNoCall(t *testing.T) {
	const account = `"storage_account_name":"a","container_name":"c","key":"k"`
	for _, tt := range []struct{ kind, settings string }{
		{"gcs", `{"bucket":"b","credentials":"missing.json"}`},
		{"gcs", `{"bucket":"b","access_token":"t","universe_domain":"other.test"}`},
		{"gcs", `{"bucket":"b"}`},
		{"azurerm", `{` + account + `}`},
		{"azurerm", `{` + account + `,"access_key":"a2V5","metadata_host":"stack.test"}`},
		{"azurerm", `{` + account + `,"use_azuread_auth":true,"use_cli":false}`},
		{"azurerm", `{` + account + `,"use_azuread_auth":true,"client_secret_file_path":"missing"}`},
		{"kubernetes", `{"secret_suffix":"s"}`},
		{"http", `{"address":"https://git.test/api/v4/projects/1/terraform/state/s","client_certificate_pem":"x"}`},
	} {
		config := scripted(t, tt.kind, tt.settings, func(_ http.ResponseWriter, r *http.Request) {
			t.Errorf("%s called %s", tt.settings, r.URL)
		})
		if _, err := backend.New(config).Exists(t.Context()); !errors.Is(err, backend.ErrLogin) {
			t.Errorf("%s gives %v", tt.settings, err)
		}
	}
}

func TestWhichReadsCreateAState(t *testing.T) {
	for kind, want := range map[string][2]bool{
		"gcs": {true, true}, "azurerm": {true, true}, "kubernetes": {true, true},
		"s3": {false, true}, "pg": {false, true}, "consul": {false, true}, "http": {}, "local": {},
	} {
		config := configOf(t, kind, `{}`)
		byDefault := backend.New(config).Traits().ReadCreatesState
		config.Workspace = "prod"
		wantSame(t, kind, [2]bool{byDefault, backend.New(config).Traits().ReadCreatesState}, want)
	}
}
