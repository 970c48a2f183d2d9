package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/terraform-exec/tfexec"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
)

// LockProviders returns the lock file as `providers lock` would leave it. The
// command runs on a copy, so the real file stays as it is.
func (p *Planner) LockProviders(ctx context.Context, request terraform.LockRequest) (content []byte, err error) {
	current, err := os.ReadFile(filepath.Join(p.snapshot.Dir, tfconfig.LockFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// An overlaid file is a real one in the mirror. The command might write through a link.
	overlay := terraform.Overlay{Files: map[string][]byte{tfconfig.LockFile: append([]byte{}, current...)}}
	err = p.withOverlay(ctx, overlay, func(c command) error {
		_, err := ask(ctx, p.root, p.root.lockQuestion(c, request))
		if err == nil {
			content, err = os.ReadFile(filepath.Join(c.chdir, tfconfig.LockFile))
		}
		return err
	})
	return content, err
}

func (r *Root) lockQuestion(c command, request terraform.LockRequest) question[struct{}] {
	c.args = slices.Concat([]string{"providers", "lock"}, flagEach("-platform=", request.Platforms))
	var options []tfexec.ProvidersLockOption
	for _, platform := range request.Platforms {
		options = append(options, tfexec.Platform(platform))
	}
	if request.FSMirror != "" {
		c.args = append(c.args, "-fs-mirror="+request.FSMirror)
		options = append(options, tfexec.FSMirror(request.FSMirror))
	}
	if request.NetMirror != "" {
		c.args = append(c.args, "-net-mirror="+request.NetMirror)
		options = append(options, tfexec.NetMirror(request.NetMirror))
	}
	for _, source := range request.Sources {
		options = append(options, tfexec.Provider(source))
	}
	q := question[struct{}]{
		command: c,
		library: func(ctx context.Context, tf *tfexec.Terraform) (struct{}, error) {
			return struct{}{}, tf.ProvidersLock(ctx, options...)
		},
	}.withStaticVars(r)
	q.args = append(q.args, request.Sources...) // after every flag
	return q
}
