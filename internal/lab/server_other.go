//go:build !linux

package lab

import "os/exec"

// Only Linux can kill a child when its parent dies, or give the child another user ID.

func tether(*exec.Cmd) {}

func unprivileged(cmd *exec.Cmd) *exec.Cmd { return cmd }

// startGroup starts a command, and returns a function that kills it. Here the command's children keep running.
func startGroup(cmd *exec.Cmd) (kill func(), err error) {
	return func() { _ = cmd.Process.Kill() }, cmd.Start()
}
