// Quickschema runs between Terraform and the real AWS provider. It answers the two calls that use over nine tenths of a
// small plan's CPU time, because each of them walks every AWS resource type.
//
// The schema comes from a recording of the provider's own answer, cut down to the
// services that the lab can serve. Validation of the provider block, during which
// the provider also checks its own schema, is skipped. Every other call goes to a
// fresh process of the real provider, with Terraform's environment, so tests
// share nothing but the schema.
//
// Usage:
//
//	quickschema RECORDINGS-DIR PROVIDER
package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"strings"
)

func main() {
	if err := serve(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "quickschema:", err)
		os.Exit(1)
	}
}

// serve speaks the plugin protocol until Terraform has finished with it.
func serve(recordings, executable string) error {
	if os.Getenv("PLUGIN_CLIENT_CERT") != "" {
		return errors.New("set TF_DISABLE_PLUGIN_TLS=1")
	}
	signal.Ignore(os.Interrupt) // as plugins do: Terraform decides what Ctrl-C means
	dir, err := os.MkdirTemp("", "plugin")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	listener, err := net.Listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		return err
	}
	released := newProvider(executable, dir)
	defer released.stop()

	server := &http.Server{Protocols: plainHTTP2()}
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			_ = server.Close()
		}
	}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch method := path.Base(r.URL.Path); {
		case method == "Shutdown", method == "PrepareProviderConfig":
			reply(w, frame(nil))
		case strings.HasPrefix(r.URL.Path, "/plugin."):
			// These streams are optional, and must not cause the provider to start.
			w.Header().Set("Content-Type", "application/grpc")
			w.Header().Set("Grpc-Status", "12") // unimplemented
		case method == "GetSchema", method == "GetResourceIdentitySchemas":
			replay(w, r, filepath.Join(recordings, method), released)
		default:
			released.ServeHTTP(w, r)
		}
	})
	fmt.Printf("1|5|unix|%s|grpc|\n", listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func plainHTTP2() *http.Protocols {
	var protocols http.Protocols
	protocols.SetUnencryptedHTTP2(true)
	return &protocols
}
