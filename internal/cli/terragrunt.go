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
	// Under --recursive, the flag may be meant for the plain roots among the units.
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
	if opts.Terraform.Origin != "" {
		// An edit would reach a unit that copies these files, and no plan of that one can be shown it.
		if shared, err := roots.IsSource(unit.Dir, repair.RuleIDs()); shared || err != nil {
			opts.Terraform.Origin = ""
		}
	}
	opts.PlanFile = locate(opts.PlanFile, unit.Terraform.Dir)
	if unit.Doubt != nil {
		progress.Say(ctx, progress.Waiting, shown(cmp.Or(unit.Dir, t.Dir))+": "+shownText(unit.Doubt))
	}
	t.sourceDir = unit.SourceDir
	if unit.Dir != absolute(t.Dir) {
		// This is the copy, and the user is somewhere else.
		t.home.Dir = cmp.Or(unit.Dir, absolute(t.Dir))
	} else if rel, err := filepath.Rel(unit.Dir, unit.SourceDir); err == nil {
		t.sourceDir = filepath.Join(t.Dir, rel)
	}
	// From the copy, the search could end at the top of a downloaded repository.
	opts.Detect.Project, err = config.Load(t.home.Dir, repair.RuleIDs())
	return opts, err
}

// loggedUnit says whose part of a log is about the root in a directory.
func loggedUnit(dir string) runlog.Unit {
	unit := runlog.Unit{Dir: terragrunt.DirOf(dir)}
	if unit.Dir != "" {
		unit.InRepository, _ = filepath.Rel(repositoryTop(unit.Dir), unit.Dir) // without it, Dir alone is compared
	}
	return unit
}
