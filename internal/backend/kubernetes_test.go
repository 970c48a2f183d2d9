package backend_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"

	"tfrepair/internal/backend"
)

func onKube(t *testing.T, settings string, serve http.HandlerFunc, env ...string) backend.Config {
	t.Helper()
	server := httptest.NewTLSServer(serve)
	t.Cleanup(server.Close)
	config := scripted(t, "kubernetes", `{"secret_suffix":"s","insecure":true,"config_path":"~/kube"`+settings+`}`,
		nil, env...)
	config.Workspace = "prod"
	writeFile(t, config.Dir, "plugin", "#!/bin/sh\n"+`echo "{\"apiVersion\":\"client.authentication.k8s.io/v1\",
		\"kind\":\"ExecCredential\",\"status\":{\"token\":\"$WHO\"}}"`)
	writeFile(t, config.Dir, "kube", `{"current-context":"a","clusters":[{"name":"c","cluster":{"server":"`+server.URL+`"}}],
		"contexts":[{"name":"a","context":{"cluster":"c","user":"a"}},{"name":"b","context":{"cluster":"c","user":"b"}}],
		"users":[{"name":"a","user":{"token":"ann"}},{"name":"b","user":{"token":"bo"}},{"name":"none","user":{}},
			{"name":"old","user":{"auth-provider":{"name":"oidc"}}}]}`)
	return config
}

func TestKubernetesLogsInAsTheBackendDoes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugin is a shell script")
	}
	const plugin = `,"exec":{"api_version":"client.authentication.k8s.io/v1","command":"./plugin"}`
	for _, tt := range []struct{ settings, env, want string }{
		{``, "KUBECONFIG=ignored", "Bearer ann"},
		{``, "KUBE_CTX=b", "Bearer bo"},
		{`,"token":"block"`, "KUBE_TOKEN=env", "Bearer block"},
		{plugin + `,"config_context_auth_info":"none"`, "WHO=root", "Bearer root"},
		{``, "KUBE_CTX_AUTH_INFO=old", ""},
	} {
		var got string
		_, err := backend.New(onKube(t, tt.settings, func(w http.ResponseWriter, r *http.Request) {
			got = r.Header.Get("Authorization")
			http.NotFound(w, r)
		}, tt.env)).Lock(t.Context())
		if got != tt.want || errors.Is(err, backend.ErrLogin) != (tt.want == "") {
			t.Errorf("%s with %s logs in as %q, want %q: %v", tt.settings, tt.env, got, tt.want, err)
		}
	}
}

func TestKubernetesLockAndExistence(t *testing.T) {
	spec := `{"holderIdentity":"42"}`
	config := onKube(t, `,"labels":{"team":"x"}`, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/apis/coordination.k8s.io/v1/namespaces/n/leases/lock-tfstate-prod-s":
			fmt.Fprintf(w, `{"spec":%s,"metadata":{"annotations":{"app.terraform.io/lock-info":"{\"Who\":\"ci\"}"}}}`,
				spec)
		case "/api/v1/namespaces/n/secrets":
			wantSame(t, "the selector", r.URL.Query().Get("labelSelector"),
				"app.kubernetes.io/managed-by=terraform,team=x,tfstate=true,tfstateSecretSuffix=s,tfstateWorkspace=prod")
			fmt.Fprint(w, `{"items":[]}`)
		case "/api/v1/namespaces/n/secrets/tfstate-prod-s":
			fmt.Fprint(w, `{"data":{"tfstate":"eA=="}}`)
		}
	}, "KUBE_NAMESPACE=n")
	b := backend.New(config)
	if lock, err := b.Lock(t.Context()); err != nil || *lock != (backend.Lock{ID: "42", Who: "ci"}) {
		t.Errorf("the lock is %+v, %v", lock, err)
	}
	spec = `{}`
	if lock, err := b.Lock(t.Context()); lock != nil || err != nil {
		t.Errorf("a free Lease gives %+v, %v", lock, err)
	}
	// The Secret lacks a label, which hides it from Terraform and not from OpenTofu.
	for _, config.Engine.OpenTofu = range []bool{false, true} {
		if exists, err := backend.New(config).Exists(t.Context()); exists != config.Engine.OpenTofu || err != nil {
			t.Errorf("%+v finds %v, %v", config.Engine, exists, err)
		}
	}
	if _, err := b.Versions(t.Context(), 0); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("the versions give %v", err)
	}
}
