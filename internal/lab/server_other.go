//go:build !linux

package lab

import "os/exec"

// Only Linux can kill a child when its parent dies, or give the child another user ID.

func tether(*exec.Cmd) {}

func unprivileged(cmd *exec.Cmd) *exec.Cmd { return cmd }
