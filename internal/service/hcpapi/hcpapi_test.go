package hcpapi_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/lab/fakehcp"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/service/httpapi"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func settingsFor(transport http.RoundTripper, token string, env ...string) httpapi.Settings {
	block := attr.Object(map[string]attr.Value{"token": attr.String(token)})
	return httpapi.Settings{Block: block, Getenv: func(string) string { return "" }, Environ: env, Transport: transport}
}

// start returns a stand-in that makes no runs, and a way to read its workspace.
func start(t *testing.T) (*fakehcp.Server, func() *hcpapi.Workspace) {
	server := fakehcp.Start(nil)
	t.Cleanup(server.Close)
	server.Set("app", func(*fakehcp.Settings) {})
	return server, func() *hcpapi.Workspace {
		t.Helper()
		settings := settingsFor(server.API.Client().Transport, fakehcp.Token)
		client, err := hcpapi.Connect(t.Context(), settings, server.Host(), nil)
		must(t, err)
		w, err := client.Workspace(t.Context(), fakehcp.Organization, "app")
		must(t, err)
		return w
	}
}

func TestVersionsAreListedAcrossPagesAndLimits(t *testing.T) {
	server, open := start(t)
	var want []string
	for serial := range 250 {
		want = slices.Insert(want, 0, server.Store("app", serial, fmt.Append(nil, serial)))
	}
	server.Store("app", 250, nil) // its upload never came
	w := open()
	server.Throttle(3)
	for limit, count := range map[int]int{0: 250, 5: 99} {
		versions, err := w.StateVersions(t.Context(), limit)
		must(t, err)
		if len(versions) != count || versions[0].ID != want[0] || versions[count-1].ID != want[count-1] {
			t.Errorf("the limit %d gives %d versions, from %s", limit, len(versions), versions[0].ID)
		}
	}
	if content, err := w.StateVersion(t.Context(), want[1]); string(content) != "248" || server.StrayTokens() > 0 {
		t.Errorf("got %q and %v, and the token went astray %d times", content, err, server.StrayTokens())
	}
}

func TestADeniedStateIsNotAMissingOne(t *testing.T) {
	server, open := start(t)
	if _, err := open().State(t.Context()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing state gives %v", err)
	}
	id := server.Store("app", 1, []byte("{}"))
	server.Set("app", func(s *fakehcp.Settings) { s.NoState = true })
	w := open()
	_, exists := w.HasState(t.Context())
	_, list := w.StateVersions(t.Context(), 0)
	_, read := w.StateVersion(t.Context(), id)
	for _, err := range []error{exists, list, read} {
		if !errors.Is(err, hcpapi.ErrStateDenied) || errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a denied state gives %v", err)
		}
	}
}

func TestOnlyOurOwnLockIsReleased(t *testing.T) {
	server, open := start(t)
	theirs := fakehcp.Holder{Type: "users", Name: "kim", Reason: "freeze"}
	server.Set("app", func(s *fakehcp.Settings) { s.Holder = theirs })
	w := open()
	if holder, err := w.Holder(t.Context()); err != nil || *holder != (hcpapi.Holder{User: "kim", Reason: "freeze"}) {
		t.Errorf("got %+v and %v", holder, err)
	}
	if w.Unlock(t.Context()) == nil || server.Holder("app") != theirs {
		t.Error("another user's lock was released")
	}
}

// A service answers every host with its discovery document, and notes the tokens.
type service struct {
	api    string
	tokens []string
}

func (s *service) RoundTrip(r *http.Request) (*http.Response, error) {
	if token := r.Header.Get("Authorization"); token != "" {
		s.tokens = append(s.tokens, r.URL.Host+" "+strings.TrimPrefix(token, "Bearer "))
	}
	w := httptest.NewRecorder()
	fmt.Fprintf(w, `{"tfe.v2": %q}`, s.api)
	return w.Result(), nil
}

func TestTheTokenIsTheOneThatTheCLIWouldSend(t *testing.T) {
	const host, variable = "tfe.my-corp.test", "TF_TOKEN_tfe_my__corp_test"
	configured := func() (map[string]string, []string, error) {
		return map[string]string{"TFE.my-corp.test": "file", "other.test": "other", "other.test:8443": "port"}, nil, nil
	}
	for _, c := range []struct {
		host, api, block string
		env              []string
		want             string // "" if none may be sent
	}{
		{host, "/api/v2/", "block", []string{variable + "=env"}, "block"},
		{host, "/api/v2/", "", []string{variable + "=outranked", variable + "=env"}, "env"},
		{host, "https://" + host + "/api/", "", []string{"TF_TOKEN_other_test=other", "TFE_TOKEN=other"}, "file"},
		{"other.test:8443", "/api/v2/", "", []string{"TF_TOKEN_other_test=other"}, "port"},
		{"third.test", "/api/v2/", "", []string{variable + "=env"}, ""},
		{host, "https://other.test/api/v2/", "block", nil, ""},
		{host, "http://" + host + "/api/v2/", "block", nil, ""},
	} {
		s := &service{api: c.api}
		_, err := hcpapi.Connect(t.Context(), settingsFor(s, c.block, c.env...), c.host, configured)
		if c.want == "" && (err == nil || len(s.tokens) > 0) ||
			c.want != "" && !slices.Equal(s.tokens, []string{c.host + " " + c.want}) {
			t.Errorf("%+v sent %q, with the error %v", c, s.tokens, err)
		}
	}
}

func unpack(t *testing.T, archive []byte) map[string]string {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	must(t, err)
	files, entries := map[string]string{}, tar.NewReader(unzipped)
	for header, err := entries.Next(); err == nil; header, err = entries.Next() {
		if content, _ := io.ReadAll(entries); header.Typeflag != tar.TypeDir {
			files[header.Name] = string(content) + header.Linkname
		}
	}
	return files
}

func TestAChangeShowsUnderEachNameThatIsUploaded(t *testing.T) {
	top := t.TempDir()
	at := func(name string) string { return filepath.Join(top, name) }
	for name, text := range map[string]string{
		"root/main.tf": "old", "root/gone.tf": "old", "root/key.pem": "old", "root/.terraformignore": "*.pem",
		"root/.terraform/terraform.tfstate": "token", "shared/main.tf": "old", "apart/main.tf": "old",
	} {
		must(t, os.MkdirAll(filepath.Dir(at(name)), 0o700))
		must(t, os.WriteFile(at(name), []byte(text), 0o600))
	}
	must(t, os.Symlink("main.tf", at("root/alias.tf")))
	must(t, os.Symlink(at("shared"), at("root/module")))
	archive, err := hcpapi.Pack(at("root"), map[string][]byte{
		at("root/alias.tf"): []byte("new"), at("root/gone.tf"): nil, at("root/moved.tf"): []byte("added"),
		at("shared/main.tf"): []byte("newer"), at("shared/override.tf"): []byte("added too"),
	})
	must(t, err)
	if diff := cmp.Diff(map[string]string{
		".terraformignore": "*.pem", "main.tf": "new", "alias.tf": "main.tf", "moved.tf": "added",
		"module/main.tf": "newer", "module/override.tf": "added too",
	}, unpack(t, archive)); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"root/key.pem", "apart/main.tf", "apart/new.tf"} {
		if _, err := hcpapi.Pack(at("root"), map[string][]byte{at(name): []byte("new")}); !errors.Is(err, hcpapi.ErrNotUploaded) {
			t.Errorf("a change to %s gives %v", name, err)
		}
	}
}

func TestARunThatWasStoppedHasFailed(t *testing.T) {
	for statuses, want := range map[string]bool{
		"errored pending": true, "policy_override pending": true, "policy_soft_failed unreachable": true,
		"post_plan_awaiting_decision pending": true, "canceled canceled": true, "force_canceled running": true,
		"canceled unreachable": false, "discarded unreachable": false, "planned pending": false, "applied finished": false,
	} {
		status, apply, _ := strings.Cut(statuses, " ")
		if run := (hcpapi.Run{Status: status, Apply: hcpapi.Phase{Status: apply}}); run.Failed() != want {
			t.Errorf("a run and an apply that are %s give %t", statuses, !want)
		}
	}
}

func TestARunIsStaleOnceTheStateIsWritten(t *testing.T) {
	server, open := start(t)
	old := &hcpapi.Run{}
	for _, want := range []bool{false, true} {
		if stale, err := open().WrittenSince(t.Context(), old); stale != want || err != nil {
			t.Errorf("got %t and %v, want %t", stale, err, want)
		}
		server.Store("app", 1, []byte("{}"))
	}
}
