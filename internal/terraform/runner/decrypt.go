package runner

import (
	"context"
	"os"
	"path/filepath"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

// Decrypt reads a state that OpenTofu has encrypted, by making it the local state of a mirror. Only the encrypted
// form is written to disk.
func (p *Planner) Decrypt(ctx context.Context, content []byte) (state *tfstate.State, err error) {
	err = p.withOverlay(ctx, terraform.Overlay{State: &tfstate.State{}}, func(c command) error {
		dir := c.chdir
		if p.snapshot.Workspace != "default" {
			dir = filepath.Join(dir, "terraform.tfstate.d", p.snapshot.Workspace)
		}
		// The mirror consists of links to real files. O_EXCL makes sure that this never writes through a link.
		file, err := os.OpenFile(filepath.Join(dir, "terraform.tfstate"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		defer file.Close()
		if _, err := file.Write(content); err != nil {
			return err
		}
		c.args = p.root.withStaticVars("state", "pull")
		out, err := p.root.read(ctx, c)
		if err == nil {
			state, err = tfstate.Parse(out)
		}
		return err
	})
	return state, err
}
