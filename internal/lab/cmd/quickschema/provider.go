package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// provider forwards calls to the real provider, and starts it at the first call.
type provider struct {
	http.Handler
	cmd *exec.Cmd
}

func newProvider(executable, socketDir string) *provider {
	cmd := exec.Command(executable)
	cmd.Env = append(os.Environ(), "PLUGIN_UNIX_SOCKET_DIR="+socketDir)
	cmd.Stderr = os.Stderr
	socket := sync.OnceValues(func() (string, error) { return start(cmd) })
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "provider"})
	proxy.Transport = &http.Transport{
		Protocols: plainHTTP2(),
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			path, err := socket()
			if err != nil {
				return nil, err
			}
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	}
	return &provider{proxy, cmd}
}

// start runs the provider and returns the socket that it announces.
func start(cmd *exec.Cmd) (string, error) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n') // a short read fails below
	rest, ok := strings.CutPrefix(line, "1|5|unix|")
	if !ok {
		return "", fmt.Errorf("unexpected handshake %q", line)
	}
	socket, _, _ := strings.Cut(rest, "|")
	return socket, nil
}

func (p *provider) stop() {
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
}
