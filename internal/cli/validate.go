package cli

import (
	"errors"
	"fmt"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tfrepair/internal/fix"
)

// settle completes the options from the environment, and refuses those that
// contradict each other, before anything is run.
func (p *program) settle(cmd *cobra.Command, _ []string) error {
	flags := cmd.Flags()
	if err := p.inherit(flags); err != nil {
		return err
	}
	// A variable may be meant for another command of the same job, so only a flag
	// is out of place.
	for _, name := range []string{"allow", "use", "attribute", "expect", "dry-run", "from"} {
		if !cmd.HasParent() && !p.fix && flags.Changed(name) {
			return fmt.Errorf("--%s needs --fix", name)
		}
	}
	if err := p.settleRun(); err != nil {
		return err
	}
	switch {
	case flags.Changed("attribute") && p.policy.Use != fix.KindEdit && p.policy.Use != fix.KindIgnore:
		return errors.New("--attribute needs --use edit or --use ignore; an apply cannot leave an attribute out")
	case flags.Changed("jobs") && !p.recursive:
		return errors.New("--jobs needs --recursive")
	case flags.Changed("terraform-mirror") && p.terraformVersion == "":
		return errors.New("--terraform-mirror needs --terraform-version")
	case p.fix && p.planFile != "":
		return fmt.Errorf(
			"%s cannot be used with --fix: a repair would make the saved plan stale; repair first, then plan",
			p.source("plan"))
	case p.destroy && p.planFile != "":
		return fmt.Errorf("%s cannot be used with %s: a saved plan says itself whether it destroys",
			p.source("destroy"), p.source("plan"))
	case p.recursive && p.root != "":
		return fmt.Errorf("%s cannot be used with %s; leave one of them out", p.source("root"), p.source("recursive"))
	case p.recursive && p.planFile != "":
		return fmt.Errorf("%s cannot be used with %s: a plan belongs to one root",
			p.source("plan"), p.source("recursive"))
	case p.recursive && p.from != "":
		return fmt.Errorf("--from cannot be used with %s: a version belongs to one root", p.source("recursive"))
	case p.recursive && p.logFile != "":
		return fmt.Errorf("%s cannot be used with %s: a log belongs to one root",
			p.source("log"), p.source("recursive"))
	case p.recursive && p.policy.FitsSeveralRoots() != nil:
		return fmt.Errorf(
			"--allow destructive cannot be used with %s; name the root with --chdir and the finding with --only",
			p.source("recursive"))
	case len(p.backendConfig) > 0 && !p.init && (flags.Changed("init") || p.inherited["init"]):
		return fmt.Errorf("%s runs init, which %s=false forbids; leave one of them out",
			p.source("backend-config"), p.source("init"))
	case p.logFile == "-" && term.IsTerminal(p.stdin.Fd()):
		return errors.New("--log - reads stdin, which is a terminal; pipe the log in, or name its file")
	}
	// Only init reads these. Without it, the run would go to whichever backend the
	// directory was last connected to.
	p.init = p.init || len(p.backendConfig) > 0
	return p.settleBinary()
}

// settleRun refuses what a run that exists cannot be diagnosed with.
func (p *program) settleRun() error {
	const itsOwn = "the run has its own plan and log"
	for _, other := range []struct {
		flag string
		set  bool
		why  string
	}{
		{"fix", p.fix, "a repair needs a new run"}, {"recursive", p.recursive, "a run belongs to one root"},
		{"plan", p.planFile != "", itsOwn}, {"log", p.logFile != "", itsOwn},
		{"destroy", p.destroy, itsOwn}, {"target", len(p.targets) > 0, itsOwn},
	} {
		if p.remoteRun != "" && other.set {
			return fmt.Errorf("%s cannot be used with %s: %s", p.source("run"), p.source(other.flag), other.why)
		}
	}
	return nil
}

// settleBinary lets a flag that names the engine override a variable that does.
func (p *program) settleBinary() error {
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

// source names a flag as the user set it.
func (o *options) source(flag string) string {
	if o.inherited[flag] {
		return variableOf(flag)
	}
	return "--" + flag
}
