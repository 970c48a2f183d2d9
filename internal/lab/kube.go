package lab

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"

	"tfrepair/internal/lab/tools"
)

const kubeconfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "lab",
	"contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
	"users": [{"name": "lab", "user": {"token": %q}}],
	"clusters": [{"name": "lab", "cluster": {"server": %q, "certificate-authority": %q}}]}`

// A Cluster is a real API server with its etcd, and with no controllers and no nodes.
type Cluster struct {
	Config string // the path of a kubeconfig for it
	Token  string // the administrator's, which that file holds

	call  func(method, path string) int
	patch func(path, body string)
}

// Has asks the server whether there is an object at a path, such as /api/v1/namespaces/default.
func (c *Cluster) Has(path string) bool { return c.call(http.MethodGet, path) == http.StatusOK }

// Patch changes the object at a path as kubectl does, with a strategic merge patch.
func (c *Cluster) Patch(path, body string) { c.patch(path, body) }

// WithKubernetes adds that provider to an engine. Without an address it dials localhost:80,
// so a test that may leave it with none must be [InOwnNetwork].
func WithKubernetes(engine Engine) Engine {
	engine.Providers = append(slices.Clip(engine.Providers), tools.Kubernetes)
	return engine
}

// StartKube starts a cluster that keeps states.
func StartKube(t T) *StateServer {
	t.Helper()
	cluster := StartCluster(t)
	settings := backend("kubernetes", `secret_suffix = "app"`, "config_path = "+strconv.Quote(cluster.Config))
	return &StateServer{t, []Option{settings}, func(method, workspace string) int {
		return cluster.call(method, "/api/v1/namespaces/default/secrets/tfstate-"+workspace+"-app")
	}}
}

// StartCluster starts a cluster.
func StartCluster(t T) *Cluster {
	t.Helper()
	const token = "made-up-kube-token"
	program, dir, cert, etcd := Tool(t, tools.KubeAPIServer), tempDir(t), newCertificate(t), startEtcd(t)
	tokens, config := filepath.Join(dir, "tokens"), filepath.Join(dir, "config")
	check(t, os.WriteFile(tokens, []byte(token+",admin,1,system:masters\n"), 0o600))
	url := "https://" + loopback(startServer(t, "Serving securely", os.Kill, func(port int) *exec.Cmd {
		cmd := exec.Command(program, "--etcd-servers="+etcd, "--bind-address=127.0.0.1",
			"--advertise-address=127.0.0.1", "--secure-port="+strconv.Itoa(port), "--endpoint-reconciler-type=none",
			"--tls-cert-file="+cert.file, "--tls-private-key-file="+cert.keyFile, "--token-auth-file="+tokens,
			"--service-account-key-file="+cert.keyFile, "--service-account-signing-key-file="+cert.keyFile,
			"--service-account-issuer=lab", "--service-cluster-ip-range=10.96.0.0/24")
		cmd.Env = []string{}
		return cmd
	}).port)
	check(t, os.WriteFile(config, fmt.Appendf(nil, kubeconfig, token, url, cert.file), 0o600))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: cert.pool}}
	cluster := &Cluster{config, token, func(method, path string) int {
		return statusOf(t, transport, method, url+path, "", http.Header{"Authorization": {"Bearer " + token}})
	}, func(path, body string) {
		header := http.Header{
			"Authorization": {"Bearer " + token}, "Content-Type": {"application/strategic-merge-patch+json"},
		}
		if status := statusOf(t, transport, http.MethodPatch, url+path, body, header); status != http.StatusOK {
			t.Fatalf("patching %s gave status %d", path, status)
		}
	}}
	Eventually(t, "the default namespace", func() bool { return cluster.Has("/api/v1/namespaces/default") })
	return cluster
}

func startEtcd(t T) string {
	t.Helper()
	program := Tool(t, tools.Etcd)
	return "http://" + loopback(startServer(t, "ready to serve client requests", os.Kill, func(port int) *exec.Cmd {
		clients, peers := "http://"+loopback(port), "http://"+loopback(port+1)
		cmd := exec.Command(program, "--data-dir", filepath.Join(tempDir(t), "data"), "--unsafe-no-fsync",
			"--listen-client-urls", clients, "--advertise-client-urls", clients, "--listen-peer-urls", peers,
			"--initial-advertise-peer-urls", peers, "--initial-cluster", "default="+peers)
		cmd.Env = []string{}
		return cmd
	}).port)
}
