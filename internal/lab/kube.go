package lab

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/lab/tools"
)

const kubeconfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "lab",
	"contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
	"users": [{"name": "lab", "user": {"token": %q}}],
	"clusters": [{"name": "lab", "cluster": {"server": %q, "certificate-authority": %q}}]}`

// A Cluster is a real API server with its etcd, and with no controllers and no nodes. As an option, it gives a stack
// the kubernetes and helm providers, and points both to this server.
type Cluster struct {
	Config string // the path of a kubeconfig for it
	Token  string // the administrator's token, which is also in that file
	URL    string
	CAFile string

	t         T
	transport http.RoundTripper
}

func (c *Cluster) apply(s *Stack) {
	s.Engine = WithKubernetes(s.Engine)
	s.Setenv("KUBE_CONFIG_PATH", c.Config)
}

// For returns a view of the same cluster that reports to a subtest.
func (c *Cluster) For(t T) *Cluster {
	view := *c
	view.t = t
	return &view
}

func (c *Cluster) request(method, path, contentType, body string) (status int, answer []byte) {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, c.URL+path, strings.NewReader(body))
	check(c.t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {contentType}}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return 0, []byte(err.Error())
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	check(c.t, err)
	return response.StatusCode, answer
}

func (c *Cluster) must(method, path, contentType, body string) []byte {
	c.t.Helper()
	status, answer := c.request(method, path, contentType, body)
	if status/100 != 2 {
		c.t.Fatalf("%s %s returned status %d: %s", method, path, status, answer)
	}
	return answer
}

// Has asks the server whether there is an object at a path, such as /api/v1/namespaces/default.
func (c *Cluster) Has(path string) bool {
	status, _ := c.request(http.MethodGet, path, "", "")
	return status == http.StatusOK
}

// A KubeObject is the part of an object that tests compare.
type KubeObject struct {
	Metadata struct {
		Name, Namespace      string
		UID, ResourceVersion string
		Labels               map[string]string
	}
	Data map[string]string
}

// Get returns the object at a path, which must exist.
func (c *Cluster) Get(path string) (object KubeObject) {
	c.t.Helper()
	check(c.t, json.Unmarshal(c.must(http.MethodGet, path, "", ""), &object))
	return object
}

// List returns the objects of the collection at a path.
func (c *Cluster) List(path string) []KubeObject {
	c.t.Helper()
	var list struct{ Items []KubeObject }
	check(c.t, json.Unmarshal(c.must(http.MethodGet, path, "", ""), &list))
	return list.Items
}

// Create adds an object to the collection at a path.
func (c *Cluster) Create(path, body string) {
	c.t.Helper()
	c.must(http.MethodPost, path, "application/json", body)
}

// Patch changes the object at a path as kubectl does, with a strategic merge patch.
func (c *Cluster) Patch(path, body string) {
	c.t.Helper()
	c.must(http.MethodPatch, path, "application/strategic-merge-patch+json", body)
}

// Delete asks for the deletion of the object at a path, and does not wait for it.
func (c *Cluster) Delete(path string) {
	c.t.Helper()
	c.must(http.MethodDelete, path, "", "")
}

// WithKubernetes adds the kubernetes and helm providers to an engine. Without an address they connect to localhost:80,
// so a test in which they may have no address must use [InOwnNetwork].
func WithKubernetes(engine Engine) Engine {
	if !slices.Contains(engine.Providers, tools.Kubernetes) {
		engine.Providers = append(slices.Clip(engine.Providers), tools.Kubernetes, tools.Helm)
	}
	return engine
}

// mirrorWithKubernetes returns a mirror for this stack alone, from which init can install all its providers. The shared
// mirror lacks the kubernetes and helm providers, because they are large and most tests do not need them.
func (s *Stack) mirrorWithKubernetes() tools.Mirror {
	s.t.Helper()
	own, registry := tools.Mirror{Dir: tempDir(s.t)}, s.Engine.registry()
	for _, p := range s.Engine.Providers {
		source := s.mirror.Package(registry, p)
		if p == tools.Kubernetes || p == tools.Helm {
			source = Provider(s.t, p)
		}
		check(s.t, tools.Link(source, own.Package(registry, p)))
	}
	check(s.t, own.WriteConfig())
	return own
}

// StartKube starts a cluster that keeps states.
func StartKube(t T) *StateServer {
	t.Helper()
	cluster := StartCluster(t)
	settings := backend("kubernetes", `secret_suffix = "app"`, "config_path = "+strconv.Quote(cluster.Config))
	return &StateServer{t, []Option{settings}, func(method, workspace string) int {
		status, _ := cluster.request(method, "/api/v1/namespaces/default/secrets/tfstate-"+workspace+"-app", "", "")
		return status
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
	cluster := &Cluster{Config: config, Token: token, URL: url, CAFile: cert.file, t: t, transport: transport}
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
