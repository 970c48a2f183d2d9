package executor

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"tfrepair/internal/terraform/tfplan"
)

// addActionsAndProvisioners adds the actions and the provisioners that applying the plan would run.
// They can do anything, so each needs review. Their arguments may contain secrets that are not
// marked as sensitive, so the arguments are in the digest but are not shown.
func (t *target) addActionsAndProvisioners(saved *savedPlan) {
	add := func(subject, what, when, arguments string) {
		digest := sha256.Sum256([]byte(arguments))
		saved.changes = append(saved.changes,
			Change{Subject: subject, Action: "run " + what + " " + when, digest: string(digest[:])})
		saved.reviewReasons = append(saved.reviewReasons,
			fmt.Sprintf("The apply would run %s %s of %s.", what, when, subject))
	}
	for _, invocation := range saved.plan.Invocations {
		add(invocation.Trigger.String(), invocation.Address, eventWords.Replace(invocation.Event), invocation.Digest)
	}
	for _, change := range saved.plan.Active() {
		for _, provisioner := range t.Snapshot.Provisioners(change.Address) {
			runs, when := change.Action.Creates(), "after the creation"
			if provisioner.OnDestroy {
				runs, when = change.Action.Destroys() && !isTainted(change), "before the destruction"
			}
			if runs {
				what := fmt.Sprintf("the %s provisioner at %s", provisioner.Type, provisioner.Location)
				add(nameOf(change), what, when, provisioner.Source+provisioner.Settings.String())
			}
		}
	}
}

var eventWords = strings.NewReplacer(
	"Before", "before the ", "After", "after the ", "Create", "creation", "Update", "update", "Destroy", "destruction")

// isTainted matters since Terraform runs no destroy-time provisioner on such an object.
func isTainted(change *tfplan.Change) bool { return change.Reason == "replace_because_tainted" }
