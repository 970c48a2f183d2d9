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

// defaultJobs is low because every job is a Terraform with providers of its own,
// and those can take a gigabyte each.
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

// addStateFlags adds the flags that say whose state is meant, and where its journal is.
func (o *options) addStateFlags(cmd *cobra.Command) {
	o.addDirFlag(cmd)
	flags := cmd.Flags()
	flags.Var(text(&o.root), "root", "work on the root block `NAME` of .tfrepair.hcl, with its settings")
	flags.StringVar(&o.workspace, "workspace", "", "use the existing workspace `NAME`, without selecting it")
	flags.StringVar(&o.terraformBin, "terraform-bin", "", "run the Terraform or OpenTofu at `PATH`")
	flags.StringVar(&o.terraformVersion, "terraform-version", "",
		"run Terraform `VERSION`, downloading it into the user's cache")
	flags.StringVar(&o.terraformMirror, "terraform-mirror", "", "download it from the mirror at `URL`")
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
	flags.Var(texts(&o.targets), "target", "plan only `ADDRESS` and what it needs; repeatable")
	flags.Var(positive(&o.parallelism), "parallelism", "let Terraform work on `N` resources at a time")
	flags.Var(duration(&o.lockTimeout, 0), "lock-timeout", "wait this `DURATION` for the state's lock before a write")
	flags.BoolVar(&o.init, "init", false, "run init first; it upgrades no locked provider and migrates no state")
	flags.Var(texts(&o.backendConfig), "backend-config",
		"run init first with this backend `SETTING`: a file, or NAME=VALUE; repeatable")
}

// addCheckFlags adds the flags that say what to look for, and how to report it.
func (o *options) addCheckFlags(cmd *cobra.Command) {
	o.addTerraformFlags(cmd)
	flags := cmd.Flags()
	flags.Var(text(&o.planFile), "plan", "check the saved plan in `FILE`, binary or JSON, and make no new one")
	flags.Var(text(&o.remoteRun), "run", "on HCP Terraform, diagnose the run `ID`, or latest, and start none")
	flags.BoolVar(&o.destroy, "destroy", false, "diagnose the destroy plan")
	flags.Var(text(&o.logFile), "log", "also read the output of a failed run from `FILE`; - is stdin")
	flags.Var(texts(&o.only), "only", "keep the findings whose id, rule or address matches `PATTERN`; repeatable")
	flags.Var(texts(&o.ignore), "ignore", "ignore the findings that match `PATTERN`; repeatable")
	flags.Var(pairs(&o.pairs), "pair",
		"take the addresses `OLD=NEW` for one object; a * stands for the same text in both; repeatable")
	flags.BoolVar(&o.unmanaged, "unmanaged", false, "also list Vault mounts that no state holds")
	flags.BoolVar(&o.adopt, "adopt", false, "also check whether the objects to be created exist already")
	flags.Var(duration(&o.expiryWindow, time.Nanosecond), "expiry-window",
		"warn of a token this `DURATION` before it expires, as in 36h or 14d")
	flags.BoolVar(&o.recursive, "recursive", false, "work on every root below the directory")
	o.jobs = defaultJobs
	flags.Var(positive(&o.jobs), "jobs", "with --recursive, scan `N` roots at a time")
	o.addFailOnFlag(cmd)
	o.addFormatFlag(cmd, report.Formats...)
	flags.BoolVar(&o.verbose, "verbose", false, "list every finding in full, and say why near matches were not paired")
	complete(cmd, "only", repair.RuleIDs()...)
	complete(cmd, "ignore", repair.RuleIDs()...)
}

func (o *options) addFailOnFlag(cmd *cobra.Command) {
	o.failOn = detect.Error
	addChoice(cmd, "fail-on", "the least `SEVERITY` that gives exit 2", &o.failOn,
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
	addChoice(cmd, "format", "the output's `FORMAT`", &o.format, formats, nameOf)
}

// addWriteFlags adds the flags that --fix and undo share.
func (o *options) addWriteFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.policy.DryRun, "dry-run", false,
		"show what would be done, with its digest, and change nothing")
	cmd.Flags().BoolVar(&o.plaintextBackup, "plaintext-backup", false,
		"consent to a backup, in clear, of state that OpenTofu encrypts")
}

func (o *options) addFixFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.fix, "fix", false, "diagnose, repair, and diagnose again; never prompts")
	addChoice(cmd, "allow", "the highest `RISK` that --fix may take", &o.policy.Allow,
		[]fix.Risk{fix.Safe, fix.Review, fix.Destructive}, fix.Risk.String)
	addChoice(cmd, "use", "take this `KIND` of fix in place of the recommended one", &o.policy.Use, fix.Kinds, nameOf)
	cmd.Flags().Var(texts(&o.policy.Attributes), "attribute",
		"with --use edit or ignore, take only the attributes that match `PATTERN`; repeatable")
	cmd.Flags().Var(text(&o.from), "from", "restore lost entries from this `VERSION` of the state")
	cmd.Flags().Var(text(&o.policy.Expect), "expect", "run only what the dry run with this `DIGEST` showed")
	o.addWriteFlags(cmd)
}
