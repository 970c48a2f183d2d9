package cli

import (
	"time"

	"github.com/spf13/cobra"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/repair"
	"tfrepair/internal/report"
	"tfrepair/internal/terraform/eval"
)

// defaultJobs is low because every job runs Terraform with its own providers, and a provider can use a gigabyte
// of memory.
const defaultJobs = 4

// options holds the flags of every command.
type options struct {
	chdir, workspace, root                          string
	inputs                                          []eval.Input
	targets, backendConfig                          []string
	parallelism                                     int
	lockTimeout                                     time.Duration
	init                                            bool
	terraformBin, terraformVersion, terraformMirror string

	planFile, logFile string
	remoteRun         string
	only, ignore      []string
	pairs             []detect.Pair
	unmanaged, adopt  bool
	destroy           bool
	expiryWindow      time.Duration
	recursive         bool
	jobs              int

	fix             bool
	policy          repair.Policy
	from            string
	stateDir        string
	plaintextBackup bool

	failOn  detect.Severity // 0 for never
	format  report.Format
	verbose bool
	noColor bool

	// inherited holds the names of the flags that the environment set.
	inherited map[string]bool
}

// In a flag's usage, the word in backquotes names its value.

func (o *options) addDirFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.chdir, "chdir", "", "work in `DIR` instead of the current directory")
	_ = cmd.MarkFlagDirname("chdir") // fails only for a flag that does not exist
}

// addStateFlags adds the flags that select a state, and the directory of its journal.
func (o *options) addStateFlags(cmd *cobra.Command) {
	o.addDirFlag(cmd)
	flags := cmd.Flags()
	flags.Var(text(&o.root), "root", "use the settings of the root block `NAME` in .tfrepair.hcl")
	flags.StringVar(&o.workspace, "workspace", "", "use the existing workspace `NAME`; the selected workspace does "+
		"not change")
	flags.StringVar(&o.terraformBin, "terraform-bin", "", "run the Terraform or OpenTofu binary at `PATH`")
	flags.StringVar(&o.terraformVersion, "terraform-version", "",
		"download Terraform `VERSION` into your cache directory, and run it")
	flags.StringVar(&o.terraformMirror, "terraform-mirror", "", "with --terraform-version, download from the "+
		"mirror at `URL`")
	flags.StringVar(&o.stateDir, "state-dir", "", "keep the journal and the backups in `DIR`")
	_ = cmd.MarkFlagDirname("state-dir")
}

// addTerraformFlags adds the flags that say how the user would run Terraform.
func (o *options) addTerraformFlags(cmd *cobra.Command) {
	o.addStateFlags(cmd)
	flags := cmd.Flags()
	flags.Var(appended(&o.inputs, func(text string) eval.Input { return eval.Input{Assignment: text} }),
		"var", "set a variable, as `NAME=VALUE`; repeatable")
	flags.Var(appended(&o.inputs, func(text string) eval.Input { return eval.Input{File: text} }),
		"var-file", "read variables from `FILE`; repeatable")
	flags.Var(texts(&o.targets), "target", "plan only `ADDRESS` and its dependencies; repeatable")
	flags.Var(positive(&o.parallelism), "parallelism", "let Terraform work on `N` resources at a time")
	flags.Var(duration(&o.lockTimeout, 0), "lock-timeout", "before a write, wait up to `DURATION` for the state lock")
	flags.BoolVar(&o.init, "init", false, "run init first, without upgrading a locked provider or migrating the state")
	flags.Var(texts(&o.backendConfig), "backend-config",
		"run init first with this backend `SETTING`: a file, or NAME=VALUE; repeatable")
}

// addCheckFlags adds the flags that say what to look for, and how to report it.
func (o *options) addCheckFlags(cmd *cobra.Command) {
	o.addTerraformFlags(cmd)
	flags := cmd.Flags()
	flags.Var(text(&o.planFile), "plan", "check the saved plan in `FILE`, binary or JSON, instead of making a new plan")
	flags.Var(text(&o.remoteRun), "run", "on HCP Terraform, diagnose the existing run `ID` (or latest) instead of "+
		"starting a run")
	flags.BoolVar(&o.destroy, "destroy", false, "diagnose the destroy plan")
	flags.Var(text(&o.logFile), "log", "also read the output of a failed run from `FILE`; - means stdin")
	flags.Var(texts(&o.only), "only", "keep only the findings whose id, rule or address matches `PATTERN`; repeatable")
	flags.Var(texts(&o.ignore), "ignore", "ignore the findings that match `PATTERN`; repeatable")
	flags.Var(pairs(&o.pairs), "pair",
		"treat the addresses `OLD=NEW` as the same object; * matches the same text in both; repeatable")
	flags.BoolVar(&o.unmanaged, "unmanaged", false, "also list the Vault mounts that are not in any state")
	flags.BoolVar(&o.adopt, "adopt", false, "also check whether the objects that the plan creates already exist")
	flags.Var(duration(&o.expiryWindow, time.Nanosecond), "expiry-window",
		"warn if a token expires within `DURATION`, such as 36h or 14d")
	flags.BoolVar(&o.recursive, "recursive", false, "work on every root module in and below the directory")
	o.jobs = defaultJobs
	flags.Var(positive(&o.jobs), "jobs", "with --recursive, scan `N` root modules at a time")
	o.addFailOnFlag(cmd)
	o.addFormatFlag(cmd, report.Formats...)
	flags.BoolVar(&o.verbose, "verbose", false, "list every finding in full, and say why similar resources were "+
		"not paired as a rename")
	complete(cmd, "only", repair.RuleIDs()...)
	complete(cmd, "ignore", repair.RuleIDs()...)
}

func (o *options) addFailOnFlag(cmd *cobra.Command) {
	o.failOn = detect.Error
	addChoice(cmd, "fail-on", "the lowest `SEVERITY` that gives exit code 2", &o.failOn,
		[]detect.Severity{detect.Error, detect.Warning, 0},
		func(severity detect.Severity) string {
			if severity == 0 {
				return "never"
			}
			return severity.String()
		})
}

func (o *options) addFormatFlag(cmd *cobra.Command, formats ...report.Format) {
	o.format = report.Text
	addChoice(cmd, "format", "the output `FORMAT`", &o.format, formats, nameOf)
}

// addWriteFlags adds the flags that --fix and undo share.
func (o *options) addWriteFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.policy.DryRun, "dry-run", false,
		"change nothing, and show what would be done, with a digest of those steps")
	cmd.Flags().BoolVar(&o.plaintextBackup, "plaintext-backup", false,
		"allow an unencrypted backup of a state that OpenTofu encrypts")
}

func (o *options) addFixFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.fix, "fix", false, "diagnose, repair, and diagnose again; never prompts")
	addChoice(cmd, "allow", "the highest `RISK` of the fixes that --fix may run", &o.policy.Allow,
		[]fix.Risk{fix.Safe, fix.Review, fix.Destructive}, fix.Risk.String)
	addChoice(cmd, "use", "run this `KIND` of fix instead of the recommended fix", &o.policy.Use, fix.Kinds, nameOf)
	cmd.Flags().Var(texts(&o.policy.Attributes), "attribute",
		"with --use edit or ignore, fix only the attributes that match `PATTERN`; repeatable")
	cmd.Flags().Var(text(&o.from), "from", "restore lost resources from this `VERSION` of the state")
	cmd.Flags().Var(text(&o.policy.Expect), "expect", "run only if the steps are those of the dry run that printed "+
		"this `DIGEST`")
	o.addWriteFlags(cmd)
}
