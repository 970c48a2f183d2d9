package lab

import (
	"bytes"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// server is a child process that listens on loopback.
type server struct {
	port   int
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
	signal os.Signal
}

// startServer runs the command for a free port, waits until its output contains ready, and stops it with signal when
// the test ends.
func startServer(t T, ready string, signal os.Signal, command func(port int) *exec.Cmd) *server {
	t.Helper()
	// Another process can take the port before the server listens on it.
	const attempts = 3
	var s *server
	for range attempts {
		port := freePort(t)
		s = &server{port, command(port), filepath.Join(tempDir(t), "log"), make(chan struct{}), signal}
		s.start(t)
		t.Cleanup(s.stop)
		Eventually(t, filepath.Base(s.cmd.Path)+" to start", func() bool {
			return s.done() || strings.Contains(s.output(), ready)
		})
		if !s.done() {
			return s
		}
	}
	t.Fatalf("%s did not start:\n%s", s.cmd.Path, s.output())
	return nil
}

func (s *server) start(t T) {
	t.Helper()
	log, err := os.Create(s.log)
	check(t, err)
	defer log.Close()
	s.cmd.Stdout, s.cmd.Stderr = log, log
	tether(s.cmd)
	started := make(chan error)
	go func() {
		// The kernel kills the child when the thread that started it exits, so keep that thread alive.
		runtime.LockOSThread()
		// A goroutine that ends while locked ends its thread, and so kills the children that others started on it.
		defer runtime.UnlockOSThread()
		defer close(s.exited)
		err := s.cmd.Start()
		started <- err
		if err == nil {
			_ = s.cmd.Wait() // it ends by the signal that stop sends
		}
	}()
	check(t, <-started)
}

func (s *server) stop() {
	_ = s.cmd.Process.Signal(s.signal) // it may have exited already
	<-s.exited
}

func (s *server) done() bool {
	select {
	case <-s.exited:
		return true
	default:
		return false
	}
}

func (s *server) output() string {
	text, _ := os.ReadFile(s.log) // it only explains a failure
	return string(bytes.TrimSpace(text))
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

// freePort returns an even port, because Vault also uses the next port. The port is below the range that the kernel
// assigns automatically.
func freePort(t T) int {
	t.Helper()
	var port int
	Eventually(t, "a free port", func() bool {
		port = 20000 + 2*rand.IntN(6000)
		listener, err := net.Listen("tcp", loopback(port))
		return err == nil && listener.Close() == nil
	})
	return port
}
