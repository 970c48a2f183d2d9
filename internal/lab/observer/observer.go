// Package observer lets the lab plan a stack without being noticed by the test.
// Servers that log requests, run hooks or inject faults ask whether an observer
// sent a request, and then simply answer it.
//
// A request is recognised by the process at the other end of its connection. No
// header would do, since most providers cannot be told to send one, and no pause
// of a server would, since parallel tests share servers.
package observer

import (
	"net/http"
	"os/exec"
	"slices"
	"sync"
)

// header carries the answer through a proxy, whose own process is the test's.
const header = "Lab-Observer"

var running struct {
	sync.Mutex
	groups []int
}

// Run runs a command as an observer, together with every process that it starts.
// The command must lead a process group of its own.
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
