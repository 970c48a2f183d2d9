package lab

import (
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/lab/tools"
)

const azureAccount, azureHost, azureSecret = "lab", "lab.blob.core.windows.net", "made-up-azure-key"

// StartAzurite starts Azurite with one container. The azurerm backend has no setting for its endpoint, so a stack gets
// a proxy that sends every connection to Azurite.
func StartAzurite(t T) *StateServer {
	t.Helper()
	node, program, home := Tool(t, tools.Node), Tool(t, tools.Azurite), tempDir(t)
	key, cert := base64.StdEncoding.EncodeToString([]byte(azureSecret)), newCertificate(t, azureHost)
	address := loopback(startServer(t, "successfully listens", os.Kill, func(port int) *exec.Cmd {
		cmd := exec.Command(node, program, "--blobHost", "127.0.0.1", "--blobPort", strconv.Itoa(port),
			"--inMemoryPersistence", "--skipApiVersionCheck", "--disableTelemetry",
			"--cert", cert.file, "--key", cert.keyFile)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "AZURITE_ACCOUNTS=" + azureAccount + ":" + key}
		return cmd
	}).port)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: cert.pool}}
	call := func(method, resource string) int {
		return statusOf(t, transport, method, "https://"+address+resource, "", azureHeader(method, resource))
	}
	if status := call(http.MethodPut, "/states?restype=container"); status != http.StatusCreated {
		t.Fatalf("creating the container returned status %d", status)
	}
	return &StateServer{t, []Option{
		backend("azurerm", "storage_account_name = "+strconv.Quote(azureAccount), `container_name = "states"`,
			`key = "app"`, "snapshot = true"),
		Env{"ARM_ACCESS_KEY": key, "SSL_CERT_FILE": cert.file, "HTTPS_PROXY": startTunnel(t, address)},
	}, func(method, workspace string) int {
		return call(method, strings.TrimSuffix("/states/appenv:"+workspace, "env:default"))
	}}
}

// azureHeader signs a request that has at most one parameter.
func azureHeader(method, resource string) http.Header {
	header := http.Header{"Host": {azureHost}}
	lines := []string{"x-ms-date:" + time.Now().UTC().Format(http.TimeFormat), "x-ms-version:2023-11-03"}
	if method == http.MethodDelete {
		lines = []string{lines[0], "x-ms-delete-snapshots:include", lines[1]}
	}
	if method == http.MethodPut && !strings.Contains(resource, "?") {
		lines = append([]string{"x-ms-blob-type:BlockBlob"}, lines...)
	}
	for _, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		header.Set(name, value)
	}
	lines = append(lines, "/"+azureAccount+strings.NewReplacer("?", "\n", "=", ":").Replace(resource))
	mac := hmac.New(sha256.New, []byte(azureSecret))
	mac.Write([]byte(method + strings.Repeat("\n", 12) + strings.Join(lines, "\n")))
	header.Set("Authorization", "SharedKey "+azureAccount+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return header
}

// startTunnel starts a proxy that connects every client to one address, and returns its URL.
func startTunnel(t T, address string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, err := net.Dial("tcp", address)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near) // it ends when the client hangs up
	}))
	t.Cleanup(server.Close)
	return server.URL
}
