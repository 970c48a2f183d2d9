package runner

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfconfig"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// planInstalled runs init in the mirror, and plans there. The mirror has a separate lock file and separate
// providers, so the project's files do not change. If init fails, the plan is Missing and has the errors of init.
func (p *Planner) planInstalled(ctx context.Context, request terraform.PlanRequest) (plan *tfplan.Plan, err error) {
	overlay := request.Overlay.Clone()
	// These paths would be links to the real data directory, and init would write through them.
	for _, name := range []string{"providers", "plugin_path"} {
		overlay.Files[filepath.Join(p.snapshot.DataDir, name)] = nil
	}
	lock, err := os.ReadFile(filepath.Join(p.snapshot.Dir, tfconfig.LockFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if overlay.Files[tfconfig.LockFile] == nil {
		overlay.Files[tfconfig.LockFile] = append([]byte{}, lock...)
	}
	sources := lists.Where(p.root.initFlags, func(flag string) bool { return strings.HasPrefix(flag, "-plugin-dir") })
	err = p.withOverlay(ctx, overlay, func(c command) error {
		install := c
		install.args = slices.Concat(p.root.withStaticVars("init", "-no-color", "-input=false", "-get=false"), sources)
		_, err := p.root.read(ctx, install)
		if failed, ok := errors.AsType[*tfdiags.CommandError](err); ok {
			plan = &tfplan.Plan{Missing: true, Diagnostics: failed.Diagnostics}
			return nil
		} else if err != nil {
			return err
		}
		plan, err = p.root.speculate(ctx, c, request)
		return err
	})
	return plan, err
}
