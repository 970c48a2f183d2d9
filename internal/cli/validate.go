package cli

import (
	"errors"
	"fmt"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tfrepair/internal/fix"
)

// resolveOptions completes the options from the environment, and refuses options that contradict each other,
// before anything is run.
func (p *program) resolveOptions(cmd *cobra.Command, _ []string) error {
	flags := cmd.Flags()
	if err := p.inherit(flags); err != nil {
		return err
	}
	// An environment variable may be meant for another command of the same CI job, so only a flag is refused.
	for _, name := range []string{"allow", "use", "attribute", "expect", "dry-run", "from"} {
		if !cmd.HasParent() && !p.fix && flags.Changed(name) {
			return fmt.Errorf("--%s needs --fix", name)
		}
	}
	if err := p.checkRunFlag(); err != nil {
		return err
	}
	switch {
	case flags.Changed("attribute") && p.policy.Use != fix.KindEdit && p.policy.Use != fix.KindIgnore:
		return errors.New("--attribute needs --use edit or --use ignore; an apply cannot skip an attribute")
	case flags.Changed("jobs") && !p.recursive:
		return errors.New("--jobs needs --recursive")
	case flags.Changed("terraform-mirror") && p.terraformVersion == "":
		return errors.New("--terraform-mirror needs --terraform-version")
	case p.fix && p.planFile != "":
		return fmt.Errorf(
			"%s cannot be used with --fix: a repair would make the saved plan stale; repair first, then plan again",
			p.source("plan"))
	case p.destroy && p.planFile != "":
		return fmt.Errorf("%s cannot be used with %s: a saved plan already records whether it is a destroy plan",
			p.source("destroy"), p.source("plan"))
	case p.recursive && p.root != "":
		return fmt.Errorf("%s cannot be used with %s; leave one of them out", p.source("root"), p.source("recursive"))
	case p.recursive && p.planFile != "":
		return fmt.Errorf("%s cannot be used with %s: a plan belongs to one root module",
			p.source("plan"), p.source("recursive"))
	case p.recursive && p.from != "":
		return fmt.Errorf("--from cannot be used with %s: a state version belongs to one "+
			"root module", p.source("recursive"))
	case p.recursive && p.logFile != "":
		return fmt.Errorf("%s cannot be used with %s: a log belongs to one root module",
			p.source("log"), p.source("recursive"))
	case p.recursive && p.policy.FitsSeveralRoots() != nil:
		return fmt.Errorf(
			"--allow destructive cannot be used with %s; name the root module with --chdir and the finding with --only",
			p.source("recursive"))
	case len(p.backendConfig) > 0 && !p.init && (flags.Changed("init") || p.inherited["init"]):
		return fmt.Errorf("%s runs init, which %s=false forbids; leave one of them out",
			p.source("backend-config"), p.source("init"))
	case p.logFile == "-" && term.IsTerminal(p.stdin.Fd()):
		return errors.New("--log - reads stdin, which is a terminal; pipe the log in, or name its file")
	}
	// Only init reads the backend settings. Without init, the run would use the backend that the directory was
	// last initialised with.
	p.init = p.init || len(p.backendConfig) > 0
	return p.resolveBinary()
}

// checkRunFlag refuses the flags that cannot be used with --run.
func (p *program) checkRunFlag() error {
	const hasPlan = "the run already has a plan and a log"
	for _, other := range []struct {
		flag string
		set  bool
		why  string
	}{
		{"fix", p.fix, "a repair needs a new run"}, {"recursive", p.recursive, "a run belongs to one root module"},
		{"plan", p.planFile != "", hasPlan}, {"log", p.logFile != "", hasPlan},
		{"destroy", p.destroy, hasPlan}, {"target", len(p.targets) > 0, hasPlan},
	} {
		if p.remoteRun != "" && other.set {
			return fmt.Errorf("%s cannot be used with %s: %s", p.source("run"), p.source(other.flag), other.why)
		}
	}
	return nil
}

// resolveBinary lets a flag that names the engine override an environment variable that names the engine.
func (p *program) resolveBinary() error {
	switch {
	case p.terraformBin == "" || p.terraformVersion == "":
	case p.inherited["terraform-bin"] == p.inherited["terraform-version"]:
		return fmt.Errorf("%s cannot be used with %s; give one of them",
			p.source("terraform-version"), p.source("terraform-bin"))
	case p.inherited["terraform-bin"]:
		p.terraformBin = ""
	default:
		p.terraformVersion = ""
	}
	return nil
}

// source names an option in the way that the user set it: as a flag, or as an environment variable.
func (o *options) source(flag string) string {
	if o.inherited[flag] {
		return variableOf(flag)
	}
	return "--" + flag
}
