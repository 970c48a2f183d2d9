package lab

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"

	"tfrepair/internal/lab/fakegcs"
	"tfrepair/internal/lab/tools"
)

// StartGCS starts this project's stand-in for a versioned bucket. It needs no tools.
func StartGCS(t T) *StateServer {
	server := httptest.NewServer(fakegcs.Handler())
	t.Cleanup(server.Close)
	return gcsStore(t, server.URL)
}

// StartFakeGCSServer starts fake-gcs-server with a versioned bucket. The first call builds the server, which takes
// minutes.
func StartFakeGCSServer(t T) *StateServer {
	t.Helper()
	program := Tool(t, tools.FakeGCSServer)
	url := "http://" + loopback(startServer(t, "server started", os.Kill, func(port int) *exec.Cmd {
		cmd := exec.Command(program, "-scheme", "http", "-host", "127.0.0.1", "-port", strconv.Itoa(port),
			"-backend", "memory", "-public-host", loopback(port), "-external-url", "http://"+loopback(port))
		cmd.Env = []string{}
		return cmd
	}).port)
	Eventually(t, "the bucket", func() bool {
		return statusOf(t, nil, http.MethodPost, url+"/storage/v1/b?project=lab",
			`{"name": "states", "versioning": {"enabled": true}}`, http.Header{}) == http.StatusOK
	})
	return gcsStore(t, url)
}

func gcsStore(t T, url string) *StateServer {
	settings := backend("gcs", `bucket = "states"`, `prefix = "app"`, `access_token = "made-up-google-token"`,
		"storage_custom_endpoint = "+strconv.Quote(url+"/storage/v1/"))
	return &StateServer{t, []Option{settings}, func(method, workspace string) int {
		return statusOf(t, nil, method, url+"/storage/v1/b/states/o/app%2F"+workspace+".tfstate", "", http.Header{})
	}}
}
