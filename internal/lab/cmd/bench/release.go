package main

import (
	"os"
	"os/exec"

	"tfrepair/internal/disk"
	"tfrepair/internal/lab"
)

const releaseCommit = "8fab03f"

// release returns the path of the released binary. On first use it builds that from the repository's history.
func (b *bench) release() string {
	binary := lab.Checkout(b.t, "bin", "lab", "tfrepair-"+releaseCommit)
	if disk.Exists(binary) {
		return binary
	}
	source, err := os.MkdirTemp("", "tfrepair-release")
	b.must(err)
	defer os.RemoveAll(source)
	for _, args := range [][]string{
		{"git", "-C", lab.Checkout(b.t), "archive", "--output", source + "/source.tar", releaseCommit},
		{"tar", "-xf", "source.tar"},
		{"go", "build", "-ldflags=-s -w", "-o", binary, "./cmd/tfrepair"},
	} {
		cmd := exec.CommandContext(b.t.Context(), args[0], args[1:]...)
		cmd.Dir = source
		lab.Exec(b.t, cmd).WantExit(0)
	}
	return binary
}
