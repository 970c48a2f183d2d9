package lab

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"tfrepair/internal/lab/tools"
)

const kubeconfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "lab",
	"contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
	"users": [{"name": "lab", "user": {"token": %q}}],
	"clusters": [{"name": "lab", "cluster": {"server": %q, "certificate-authority": %q}}]}`

// StartKube starts a real API server with its etcd, and with no controllers and no nodes.
func StartKube(t T) *StateServer {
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
	call := func(method, path string) int {
		return statusOf(t, transport, method, url+"/api/v1/namespaces/default"+path, "",
			http.Header{"Authorization": {"Bearer " + token}})
	}
	Eventually(t, "the default namespace", func() bool { return call(http.MethodGet, "") == http.StatusOK })
	settings := backend("kubernetes", `secret_suffix = "app"`, "config_path = "+strconv.Quote(config))
	return &StateServer{t, []Option{settings}, func(method, workspace string) int {
		return call(method, "/secrets/tfstate-"+workspace+"-app")
	}}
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
