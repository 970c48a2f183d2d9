// Package observer lets the lab plan a stack without affecting the test. Servers that log requests, run hooks or inject
// faults first check whether an observer sent a request. If so, they only answer it.
//
// A request is recognised by the process at the other end of its connection. A header would not work, because most
// providers cannot be told to send one. Pausing a server's log would not work either, because parallel tests share
// servers.
package observer

import (
	"net/http"
	"os/exec"
	"slices"
	"sync"
)

// header marks an observer's request when a proxy forwards it, because the proxy runs in the test's process.
const header = "Lab-Observer"

var running struct {
	sync.Mutex
	groups []int
}

// Run runs a command as an observer, together with every process that it starts. The command must be the leader of a
// new process group.
func Run(cmd *exec.Cmd) error {
	running.Lock()
	err := cmd.Start()
	if err == nil {
		running.groups = append(running.groups, cmd.Process.Pid)
	}
	running.Unlock()
	if err != nil {
		return err
	}
	defer func() {
		running.Lock()
		defer running.Unlock()
		running.groups = slices.DeleteFunc(running.groups, func(group int) bool { return group == cmd.Process.Pid })
	}()
	return cmd.Wait()
}

// Sent reports whether an observer sent the request. If so it marks the request,
// so that a server to which it is forwarded knows too.
func Sent(r *http.Request) bool {
	if r.Header.Get(header) != "" {
		return true
	}
	running.Lock()
	groups := slices.Clone(running.groups)
	running.Unlock()
	if len(groups) == 0 || !comesFrom(r, groups) {
		return false
	}
	r.Header.Set(header, "true")
	return true
}
