//go:build !linux

package lab

import "os/exec"

// Only Linux can tie a child's life to its parent's, or lend it another user ID.

func tether(*exec.Cmd) {}

func unprivileged(cmd *exec.Cmd) *exec.Cmd { return cmd }
