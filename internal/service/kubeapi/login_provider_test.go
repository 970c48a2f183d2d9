package kubeapi_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/httpapi"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform"
)

func parse(t *testing.T, json string) attr.Value {
	t.Helper()
	value, err := attr.Parse([]byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// loginRoot has a kubeconfig for each of two users, and one where kubectl would look, which no provider reads.
func loginRoot(t *testing.T, server string) string {
	t.Helper()
	dir := t.TempDir()
	const kubeconfig = `{"current-context": "a", "clusters": [{"name": "c", "cluster": {"server": %q,
		"insecure-skip-tls-verify": true}}], "contexts": [{"name": "a", "context": {"cluster": "c", "user": "a"}},
		{"name": "b", "context": {"cluster": "c", "user": "b"}}],
		"users": [{"name": "a", "user": {"token": %q}}, {"name": "b", "user": {"token": "context-b"}}]}`
	for name, text := range map[string]string{
		"ann": fmt.Sprintf(kubeconfig, server, "ann"), "bo": fmt.Sprintf(kubeconfig, server, "bo"),
		".kube/config": fmt.Sprintf(kubeconfig, server, "kubectl"),
		"bin/login": "#!/bin/sh\necho run >> runs\n[ -n \"$WHO\" ] || { echo first >&2; echo expired >&2; exit 1; }\n" +
			`echo "{\"status\": {\"token\": \"$WHO\", \"expirationTimestamp\": \"${UNTIL:-2999}-01-01T00:00:00Z\"}}"`,
	} {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestProvidersLogins(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the plugin is a shell script")
	}
	var seen []string
	server := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		seen = append(seen, strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	}))
	defer server.Close()
	const (
		host = `"host": "SERVER", "insecure": true`
		exec = `{"api_version": "client.authentication.k8s.io/v1", "command": "login"}`
		k8s  = kubeapi.Kubernetes
	)
	for name, tt := range map[string]struct {
		provider        kubeapi.Provider
		block, env, who string
		err             error
		runs            int
	}{
		"nothing is set":            {block: `{}`, env: "KUBECONFIG=ann", err: kubeapi.ErrUnconfigured},
		"only a token":              {block: `{"token": "t"}`, err: kubeapi.ErrUnconfigured},
		"helm with nothing":         {provider: kubeapi.Helm3, block: `{}`, err: kubeapi.ErrUnconfigured},
		"a missing kubeconfig":      {block: `{"config_path": "none"}`, err: kubeapi.ErrUnconfigured},
		"a missing context":         {block: `{"config_path": "ann", "config_context": "z"}`, err: kubeapi.ErrUnconfigured},
		"an empty setting":          {block: `{"config_path": ""}`, env: "KUBE_CONFIG_PATH=ann", err: kubeapi.ErrUnconfigured},
		"a path from home":          {block: `{"config_path": "~/ann"}`, env: "KUBE_CONFIG_PATH=bo", who: "ann"},
		"variables":                 {block: `{}`, env: "KUBE_CONFIG_PATH=ann KUBE_CTX=b", who: "context-b"},
		"the first of several":      {block: `{"config_paths": ["bo", "ann"]}`, env: "KUBE_CONFIG_PATHS=ann", who: "bo"},
		"a token over a kubeconfig": {block: `{"config_path": "ann"}`, env: "KUBE_TOKEN=env", who: "env"},
		"a host and a token":        {block: `{` + host + `, "token": "block"}`, env: "KUBE_TOKEN=env", who: "block"},
		"helm 2":                    {provider: kubeapi.Helm2, block: `{"kubernetes": [{"config_path": "ann"}]}`, env: "KUBE_CONFIG_PATHS=bo", who: "ann"},
		"helm 2, an empty setting":  {provider: kubeapi.Helm2, block: `{"kubernetes": [{"config_path": "ann", "config_context": ""}]}`, env: "KUBE_CTX=b", who: "context-b"},
		"helm 3, an empty setting":  {provider: kubeapi.Helm3, block: `{"kubernetes": {"config_path": "ann", "config_context": ""}}`, env: "KUBE_CTX=b", who: "ann"},
		"helm 3":                    {provider: kubeapi.Helm3, block: `{"kubernetes": {"config_path": "ann"}}`, who: "ann"},
		"helm 3 prefers a variable": {provider: kubeapi.Helm3, block: `{"kubernetes": {"config_path": "ann"}}`, env: "KUBE_CONFIG_PATHS=bo", who: "bo"},
		"helm with no scheme":       {provider: kubeapi.Helm3, block: `{"kubernetes": {"host": "ADDRESS", "insecure": true, "token": "t"}}`, who: "t"},
		"a plugin":                  {provider: k8s, block: `{` + host + `, "exec": [` + exec + `]}`, env: "WHO=cy", who: "cy", runs: 1},
		"a plugin of helm 3":        {provider: kubeapi.Helm3, block: `{"kubernetes": {` + host + `, "exec": ` + exec + `}}`, env: "WHO=cy", who: "cy", runs: 1},
		"a plugin's token ends":     {block: `{` + host + `, "exec": [` + exec + `]}`, env: "WHO=cy UNTIL=2001", who: "cy", runs: 2},
		"a token over a plugin":     {block: `{` + host + `, "token": "t", "exec": [` + exec + `]}`, who: "t"},
		"a plugin that fails":       {block: `{` + host + `, "exec": [` + exec + `]}`, err: kubeapi.ErrPlugin, runs: 1},
	} {
		t.Run(name, func(t *testing.T) {
			seen = nil
			dir := loginRoot(t, server.URL)
			env := terraform.Env(append(strings.Fields(tt.env), "HOME="+dir, "PATH="+filepath.Join(dir, "bin")))
			block := strings.NewReplacer("SERVER", server.URL, "ADDRESS", server.Listener.Addr().String()).
				Replace(tt.block)
			cluster, err := kubeapi.ConnectProvider(t.Context(), tt.provider,
				httpapi.Settings{Block: parse(t, block), Dir: dir, Getenv: env.Get, Environ: env})
			if !errors.Is(err, tt.err) || len(seen) > 0 {
				t.Fatalf("it gives %v after %d requests, want %v after none", err, len(seen), tt.err)
			}
			if err == nil {
				if err := cluster.CheckLogin(t.Context()); err != nil || fmt.Sprint(seen) != "["+tt.who+"]" {
					t.Errorf("it logs in as %q, want %q: %v", seen, tt.who, err)
				}
				if secrets := cluster.Secrets(); secrets[0] != tt.who {
					t.Errorf("it would mask %q", secrets)
				}
			} else if errors.Is(err, kubeapi.ErrPlugin) && !strings.HasSuffix(err.Error(), ": expired") {
				t.Errorf("the plugin's last words are missing from %q", err)
			}
			if runs, _ := os.ReadFile(filepath.Join(dir, "runs")); strings.Count(string(runs), "\n") != tt.runs {
				t.Errorf("the plugin's runs are %q, want %d", runs, tt.runs)
			}
		})
	}
}

func TestAnUnknownSettingGivesNoClient(t *testing.T) {
	settings := httpapi.Settings{Getenv: func(string) string { return "" }}
	for provider, block := range map[kubeapi.Provider]attr.Value{
		kubeapi.Kubernetes: parse(t, `{"host": "https://cluster.invalid"}`).With("token", attr.Unknown()),
		kubeapi.Helm3:      parse(t, `{}`).With("kubernetes", attr.Unknown()),
	} {
		settings.Block = block
		_, err := kubeapi.ConnectProvider(t.Context(), provider, settings)
		if !errors.Is(err, kubeapi.ErrUnknownSetting) {
			t.Errorf("%s gives %v", block, err)
		}
	}
}
