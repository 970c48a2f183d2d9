package statefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/words"
)

var lockedRule = detect.Rule{
	ID: "state-locked", Title: "State locked", Severity: detect.Error, Kinds: []fix.Kind{fix.KindUnlock},
	Stage: detect.Early, BlocksRepairs: true,
	Doc: "Someone holds the state's lock, so the next plan or apply will fail.\n\n" +
		"On `local`, `s3`, `gcs`, `azurerm`, `kubernetes`, GitLab and HCP Terraform, the rule reads the lock and " +
		"never takes it. On other backends, the rule finds the lock in `--log`. The rest of the diagnosis continues, " +
		"but no other fix runs while the lock is held.\n\n" +
		"`unlock` is offered only on backends where a lock remains after its run has ended. The fix is always " +
		"destructive, because the lock looks the same whether its run is active or has ended, whatever its age. On " +
		"`local`, `pg` and `consul` the lock is released when its run ends, " +
		"so a held lock means that the run is still active.",
	Run: func(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
		return append(locked(ctx, pass), existenceUnchecked(pass)...), nil
	},
}

// existenceUnchecked reports that the engine ran before tfrepair could check that the state exists.
// That check keeps the engine from locking and writing a missing state.
func existenceUnchecked(pass *detect.Pass) []detect.Finding {
	if pass.LookErr == nil || pass.StateErr != nil {
		return nil
	}
	finding := detect.NotChecked("state-exists", "whether the state existed before Terraform read it", pass.LookErr)
	finding.Severity = detect.Info
	finding.Advice = "On this backend, Terraform stores an empty state when it reads a state that does not exist."
	return []detect.Finding{finding}
}

func locked(ctx context.Context, pass *detect.Pass) []detect.Finding {
	held, err := readLock(ctx, pass)
	if held == nil {
		if err == nil || pass.StateErr != nil { // a backend that does not answer fails the plan too
			return nil
		}
		return []detect.Finding{unreadLock(err)}
	}
	if run := pass.PastRun(); run != nil && run.ID == held.Run {
		return nil // the lock does not block the run that holds it
	}
	traits := pass.OpenBackend().Traits()
	if host, _ := os.Hostname(); held.PID == 0 && strings.HasSuffix(held.Who, "@"+host) {
		held.PID = runningIn(pass.Dir)
	}
	finding := detect.Finding{
		Subject: pass.Workspace, Severity: detect.Error,
		Summary: held.summary(), Evidence: held.evidence(pass.Now), Advice: lockAdvice(traits, held),
		Explains: detect.ExplainingMentions("Lock Info:", "remote state already locked"),
	}
	if traits.LockOutlivesHolder && held.ID != "" && held.PID == 0 {
		finding.Fixes = []fix.Fix{{
			Kind: fix.KindUnlock, Risk: fix.Destructive, Title: "Release the lock, if you know that its run has ended",
			Steps: []fix.Step{fix.Unlock{ID: held.ID}}, Basis: held.identity(),
			Afterwards: "The run that held the lock may have created objects that are not in the state, " +
				"or left an errored.tfstate in its working directory. " + adviseOnUnrecorded,
		}}
	}
	return []detect.Finding{finding}
}

// unreadLock is only a note if S3 denies the read of a missing lock file. That happens at every scan under a
// policy that grants only what the engine needs, and such a policy still shows a held lock.
func unreadLock(err error) detect.Finding {
	finding := detect.NotChecked("state-lock", "whether the state is locked", err)
	if errors.Is(err, awsapi.ErrLockFileHidden) {
		finding.Severity = detect.Info
		finding.Advice = "The lock is probably free: S3 denies the read of a missing file to anyone who may not " +
			"list the bucket. For a sure answer, allow s3:GetObject on the lock file and s3:ListBucket on the bucket."
	}
	return finding
}

// identity distinguishes one lock from the next, even on a backend where all locks have the same ID.
func (l *lock) identity() string {
	if l.Advice == "" {
		return l.ID
	}
	return fmt.Sprintf("%s %s %q", l.ID, l.Who, l.Reason)
}

func (l *lock) summary() string {
	lockHolder := cmp.Or(l.Who, "another run")
	if !l.Created.IsZero() {
		lockHolder += " since " + l.Created.UTC().Format("2006-01-02 15:04:05 UTC")
	}
	if l.logged {
		return "the logged run found the state locked by " + lockHolder
	}
	if l.Queues {
		return "the workspace has been locked by " + lockHolder + ", so no other run can apply"
	}
	return "the state has been locked by " + lockHolder + ", so plan and apply will fail"
}

func (l *lock) evidence(now time.Time) []string {
	var evidence []string
	if l.ID != "" {
		evidence = append(evidence, "the lock's ID is "+l.ID)
	}
	if l.Operation != "" {
		operation := strings.ToLower(strings.TrimPrefix(l.Operation, "OperationType"))
		evidence = append(evidence,
			fmt.Sprintf("the lock was taken for %s, by version %s, %s ago",
				operation, l.Version, words.About(now.Sub(l.Created))))
	}
	if l.Reason != "" {
		evidence = append(evidence, fmt.Sprintf("the reason given is %q", l.Reason))
	}
	if l.PID != 0 {
		evidence = append(evidence, fmt.Sprintf("process %d is still running here", l.PID))
	}
	if l.logged {
		evidence = append(evidence, "the lock cannot be read without taking it, so it may have been released since")
	}
	return append(evidence, "while the lock is held, other findings may show the unfinished work of that run")
}

func lockAdvice(traits backend.Traits, held *lock) string {
	const wait = " Wait for that run, or interrupt it once, so that it saves its state."
	switch {
	case held.Advice != "":
		return held.Advice
	case traits.FindHolder != "":
		return traits.WhyHolderLives + wait + "\nTo find it: " + traits.FindHolder
	case !traits.LockOutlivesHolder:
		return traits.WhyHolderLives + wait
	case traits.ReleaseByHand != "":
		return traits.ReleaseByHand
	case held.PID != 0:
		return fmt.Sprintf("Process %d is running Terraform in this directory, and may be the holder.", held.PID) + wait
	case held.ID == "" && traits.WithoutID != "":
		return traits.WithoutID
	case held.ID == "":
		return "The lock's record names no ID, so force-unlock cannot release it. " +
			"Once you know that nothing is running, delete the record from the backend."
	}
	return fmt.Sprintf("The lock looks the same whether its run is active or has ended, whatever its age. Ask %s, or "+
		"look at the CI job, before you release the lock: two runs at once overwrite each other's state.",
		cmp.Or(held.Who, "its holder"))
}
