package fix

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/fix/journal"
	"tfrepair/internal/progress"
	"tfrepair/internal/secret"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
)

// Setting is what an Executor works with.
type Setting struct {
	// Snapshot is the diagnosis that the fixes were made from.
	Snapshot *terraform.Snapshot
	Planner  *runner.Planner
	Journal  *journal.Journal
	Masker   *secret.Masker
	Vault    func(context.Context, addrs.ProviderConfig) (*vaultapi.Client, error)
	// PlaintextBackup is the user's consent to back up encrypted state in clear.
	PlaintextBackup bool
	// Recheck looks at the live services again, just before the jobs write, and
	// returns why each job that no longer fits them does not.
	Recheck func(context.Context, []*Job) map[*Job]error
}

// An Executor previews one set of jobs and runs it.
type Executor struct {
	Setting
	writer *runner.Writer
	files  projectFiles

	// state is what the state must be: as diagnosed, or as our last step left it.
	state   *tfstate.State
	version string
	pulled  bool // nothing has happened since state was read

	expired  bool // a person has had time to read the preview
	imported map[addrs.Address]bool

	entry  *journal.Entry // of the repair that is running
	undoes *journal.Entry
}

// A Preview is what running some jobs would do.
type Preview struct {
	Jobs []*Job // refused ones too
	// Digest identifies the jobs that would run, all that they would do, and the
	// state that they would start from. It is the same in another checkout.
	Digest string
	Serial uint64
	LockID string // of the lock that would be released
	// Undoes is the repair that the jobs reverse, if this is an undo.
	Undoes *journal.Entry

	executor *Executor
}

// A RiskError is the refusal of a job that is riskier than was allowed.
type RiskError struct{ Risk Risk }

func (e RiskError) Error() string { return "it needs --allow " + e.Risk.String() }

func newExecutor(setting Setting) *Executor {
	x := &Executor{Setting: setting, writer: runner.NewWriter(setting.Planner), files: projectFiles{setting.Snapshot.Dir, map[string]string{}}}
	x.imported = map[addrs.Address]bool{}
	x.state, x.version = x.Snapshot.State, x.Snapshot.State.Version()
	return x
}

// Prepare previews jobs, and changes nothing. A job that cannot or must not run
// gets a Refusal, and does not hold back the others.
func Prepare(ctx context.Context, setting Setting, jobs []*Job) (*Preview, error) {
	x := newExecutor(setting)
	for _, unit := range units(jobs) {
		progress.Say(ctx, progress.Phase, "Previewing "+unitName(unit))
		for _, job := range unit {
			x.previewSteps(ctx, job)
		}
		if err := x.foreseeWithinLimits(ctx, unit); err != nil {
			return nil, err
		}
	}
	return x.seal(jobs), ctx.Err()
}

func unitName(unit []*Job) string {
	if len(unit) == 1 {
		return unit[0].Finding
	}
	return fmt.Sprintf("%d fixes", len(unit))
}

func (x *Executor) previewSteps(ctx context.Context, job *Job) {
	job.Risk, job.Commands = job.Fix.Risk, x.Masker.MaskAll(job.Fix.Commands(x.Snapshot.Engine))
	if !job.live() {
		return
	}
	if job.has(writesState) && x.Snapshot.Backend.Encrypted && !x.PlaintextBackup {
		job.stop(x, errors.New("the state is encrypted, and its backup would not be; pass --plaintext-backup to allow that"))
		return
	}
	for _, step := range job.Fix.Steps {
		if err := step.preview(ctx, x, job); err != nil {
			job.stop(x, err)
			return
		}
	}
	x.limit(job)
	job.Undo, job.Lasting = x.wayBack(x.recordOf(job), nil)
}

func (x *Executor) limit(job *Job) {
	if job.live() && job.Risk > job.Limit {
		job.stop(x, RiskError{job.Risk})
	}
}

// foreseeWithinLimits forecasts again without any job that the forecast makes too risky.
func (x *Executor) foreseeWithinLimits(ctx context.Context, unit []*Job) error {
	if err := x.foresee(ctx, unit); err != nil {
		return err
	}
	passed := liveJobs(unit)
	for _, job := range passed {
		x.limit(job)
	}
	if len(liveJobs(passed)) < len(passed) {
		return x.foreseeWithinLimits(ctx, passed)
	}
	return nil
}

func (x *Executor) seal(jobs []*Job) *Preview {
	preview := &Preview{Jobs: jobs, Serial: x.state.Serial, Undoes: x.undoes, executor: x}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q\n", x.Snapshot.Backend.ID, x.Snapshot.Workspace, x.version)
	for _, job := range liveJobs(jobs) {
		fmt.Fprintf(hash, "%q %s %q %q %q\n", job.Finding, job.Risk, job.Fix.signature(), job.Diffs, job.grounds)
		for _, change := range slices.Concat(job.Changes, job.Exposed) {
			fmt.Fprintf(hash, "%q %q %x\n", change.Subject, change.Action, change.digest)
		}
		if unlock, ok := job.last().(Unlock); ok {
			preview.LockID = x.Masker.Mask(unlock.ID)
		}
	}
	preview.Digest = fmt.Sprintf("%x", hash.Sum(nil)[:12])
	return preview
}

// Runnable returns the jobs that were not refused.
func (p *Preview) Runnable() []*Job {
	return slices.DeleteFunc(slices.Clone(p.Jobs), func(j *Job) bool { return j.Refusal != nil })
}

// Expire makes Run plan everything again and compare, instead of applying the
// previewed plan files. Terraform notices when the state has moved under a
// saved plan, but not when the real objects have while a person was reading.
func (p *Preview) Expire() {
	p.executor.expired = true
	for _, job := range p.Jobs {
		if job.guarded != nil {
			job.guarded.version = ""
		}
	}
}
