package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"tfrepair/internal/config"
	"tfrepair/internal/discover/roots"
	"tfrepair/internal/discover/terragrunt"
	"tfrepair/internal/progress"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/runlog"
)

func (p *program) probeCommand() *cobra.Command {
	return &cobra.Command{
		Use: terragrunt.ProbeCommand, Hidden: true,
		RunE: func(*cobra.Command, []string) error { return terragrunt.Probe(p.stdout) },
	}
}

// underTerragrunt returns the options with which Terragrunt would run the target.
func (p *program) underTerragrunt(ctx context.Context, t *target, opts repair.Options) (repair.Options, error) {
	// Under --recursive, the flag may be meant for the roots that are not Terragrunt units.
	if len(t.BackendConfig) > 0 || len(p.backendConfig) > 0 && !p.recursive {
		return opts, errors.New("a Terragrunt unit takes its backend from remote_state; " +
			"remove --backend-config, or the root block's backend_config")
	}
	p.preparing.Lock()
	defer p.preparing.Unlock()
	progress.Say(ctx, progress.Phase, "Asking Terragrunt")
	unit, err := terragrunt.Resolve(ctx, opts.Terraform)
	if err != nil {
		return opts, err
	}
	// Terragrunt has run init, with backend settings that only it knows.
	opts.Terraform, opts.ReadOnly, opts.Init = unit.Terraform, unit.Doubt, false
	if opts.Terraform.TerragruntUnit != "" {
		// Another unit may copy these files. An edit would change that unit too, and cannot be previewed there.
		if shared, err := roots.IsSource(unit.Dir, repair.RuleIDs()); shared || err != nil {
			opts.Terraform.TerragruntUnit = ""
		}
	}
	opts.PlanFile = locate(opts.PlanFile, unit.Terraform.Dir)
	if unit.Doubt != nil {
		progress.Say(ctx, progress.Waiting, displayPath(cmp.Or(unit.Dir, t.Dir))+": "+errorText(unit.Doubt))
	}
	t.sourceDir = unit.SourceDir
	if unit.Dir != absolute(t.Dir) {
		// The run started in Terragrunt's copy, but the user's commands must name the unit's directory.
		t.home.Dir = cmp.Or(unit.Dir, absolute(t.Dir))
	} else if rel, err := filepath.Rel(unit.Dir, unit.SourceDir); err == nil {
		t.sourceDir = filepath.Join(t.Dir, rel)
	}
	// From Terragrunt's copy, the search for .tfrepair.hcl could end at the top of a downloaded repository.
	opts.Detect.Project, err = config.Load(t.home.Dir, repair.RuleIDs())
	return opts, err
}

// loggedUnit identifies the Terragrunt unit in a directory, so that its lines can be found in a log.
func loggedUnit(dir string) runlog.Unit {
	unit := runlog.Unit{Dir: terragrunt.DirOf(dir)}
	if unit.Dir != "" {
		unit.InRepository, _ = filepath.Rel(repositoryTop(unit.Dir), unit.Dir) // without it, Dir alone is compared
	}
	return unit
}
