package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// fromMakers returns the installer of a tool that conda-forge does not have, and nil for any other tool.
func (c Cache) fromMakers(tool Tool) func(ctx context.Context, prefix string) error {
	switch tool {
	case FakeGCSServer:
		return installFakeGCSServer
	case Azurite:
		return c.installAzurite
	}
	return nil
}

// installFakeGCSServer builds the server without optimisation. The build is quicker, and the server is still fast
// enough.
func installFakeGCSServer(ctx context.Context, prefix string) error {
	cmd := exec.CommandContext(ctx, "go", "install", "-gcflags=all=-N -l", "-ldflags=-s -w",
		"github.com/fsouza/fake-gcs-server@v"+FakeGCSServer.Version)
	cmd.Env = append(os.Environ(), "GOBIN="+filepath.Join(prefix, "bin"), "CGO_ENABLED=0")
	return run(cmd)
}

func (c Cache) installAzurite(ctx context.Context, prefix string) error {
	node, err := c.Path(ctx, Node)
	if err != nil {
		return err
	}
	return run(exec.CommandContext(ctx, node, filepath.Join(filepath.Dir(node), "npm"), "install", "--global",
		"--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "azurite@"+Azurite.Version))
}
