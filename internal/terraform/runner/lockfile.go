package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/tfconfig"
)

// LockProviders returns the hashes that `providers lock` records for this platform's package. The command runs in
// a mirror whose configuration requires only that provider version. So it needs no module, backend or variable,
// and the real lock file does not change.
func (p *Planner) LockProviders(ctx context.Context, request terraform.LockRequest) ([]string, error) {
	openTofu := p.snapshot.Engine.IsOpenTofu()
	// The lock file is in the overlay so that it is not a link, which the command might write through.
	overlay := terraform.Overlay{Files: map[string][]byte{tfconfig.LockFile: []byte("\n")}}
	for _, file := range append(tfconfig.Files(p.snapshot.Dir, false), tfconfig.Files(p.snapshot.Dir, openTofu)...) {
		overlay.Files[file] = nil
	}
	overlay.Files["tfrepair_lock.tf"] = fmt.Appendf(nil,
		"terraform {\nrequired_providers {\nlocked = { source = %q, version = %q }\n}\n}\n",
		request.Provider, request.Version)
	var content []byte
	err := p.withOverlay(ctx, overlay, func(c command) (err error) {
		c.env = c.env.With("TF_DATA_DIR=" + filepath.Join(c.chdir, ".tfrepair-lock"))
		if _, err := ask(ctx, p.root, lockQuestion(c, request.From)); err != nil {
			return err
		}
		content, err = os.ReadFile(filepath.Join(c.chdir, tfconfig.LockFile))
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, locked := range tfconfig.ParseLockFile(content, openTofu) {
		if locked.Source == request.Provider && len(locked.Hashes) > 0 {
			return locked.Hashes, nil
		}
	}
	return nil, fmt.Errorf("providers lock recorded no hash for %s", request.Provider.ForDisplay())
}

// lockQuestion passes the provider mirror as a flag, because the command ignores the CLI configuration's mirrors.
func lockQuestion(c command, from cliconfig.Method) question[struct{}] {
	c.args = []string{"providers", "lock"}
	var options []tfexec.ProvidersLockOption
	switch from.Kind {
	case cliconfig.FilesystemMirror:
		c.args, options = append(c.args, "-fs-mirror="+from.Location), append(options, tfexec.FSMirror(from.Location))
	case cliconfig.NetworkMirror:
		c.args, options = append(c.args, "-net-mirror="+from.Location), append(options, tfexec.NetMirror(from.Location))
	}
	return question[struct{}]{
		command: c,
		library: func(ctx context.Context, tf *tfexec.Terraform) (struct{}, error) {
			return struct{}{}, tf.ProvidersLock(ctx, options...)
		},
	}
}
