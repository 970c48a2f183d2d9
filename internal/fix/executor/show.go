package executor

import (
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// showNextPlans records in each job the changes that the next plan will have and the current plan does not.
func showNextPlans(jobs []*Job, trials []*trial) {
	for _, job := range jobs {
		job.NextPlanChanges = nil
	}
	for _, tr := range trials {
		tr.show()
	}
}

func (tr *trial) show() {
	concerned := ownersOf(tr.tasks, func(k *task) bool {
		if tr.replacing {
			return len(forcedBy([]*task{k})) > 0
		}
		return changesOverlay(k) || len(k.imports.Objects) > 0
	})
	tr.showCancelled(concerned)
	forced, consumers := lists.Set(forcedBy(tr.tasks)), lists.Set(tr.consumers())
	refilled := map[addrs.Address]bool{}
	for _, k := range tr.tasks {
		maps.Copy(refilled, lists.Set(k.refills))
	}
	for _, change := range tr.plan.Active() {
		if slices.Contains(tr.unclear, change.Address) || tr.ofOtherEnv() {
			continue
		}
		earlier := counterpart(tr.Snapshot.Plan, change)
		isPending := earlier != nil && earlier.Action == change.Action && !refilled[change.Address]
		if tr.replacing && !consumers[change.Address] || !tr.replacing && isPending || forced[change.Address] {
			continue
		}
		described := tr.round.describeChange(change)
		for _, job := range concerned(change.Address) {
			job.NextPlanChanges = append(job.NextPlanChanges, described)
			// A tainted object's replacement was already pending. Whether a plan reaches it before a provider
			// crashes is random.
			if earlier == nil && change.Action.Destroys() && !isTainted(change) && tr.Snapshot.Plan.Failed() {
				job.raise(fmt.Sprintf(
					"The next plan will %s %s. The current plan fails before it reaches that object.",
					change.Action, change.Address))
			}
		}
	}
	unreached := lists.Where(tr.consumers(), func(addr addrs.Address) bool { return tr.plan.Change(addr) == nil })
	for _, addr := range slices.Concat(unreached, tr.unclear) {
		for _, job := range concerned(addr) {
			job.raise(fmt.Sprintf("Cannot preview the effect on %s.", addr))
		}
	}
	for _, k := range tr.tasks {
		if k.mayFail && tr.plan.Failed() {
			k.job.note(fmt.Sprintf("The next plan will fail: %s.", tr.plan.Diagnostics.Errors()))
		}
	}
}

// showCancelled adds a note about the pending replacements that the steps remove from the plan. It leaves out
// the replacements that the steps are meant to prevent.
func (tr *trial) showCancelled(concerned func(addrs.Address) []*Job) {
	if tr.replacing {
		return
	}
	intended := map[addrs.Address]bool{}
	for _, k := range lists.Where(tr.tasks, func(k *task) bool { return k.target == tr.target }) {
		maps.Copy(intended, lists.Set(slices.Concat(k.effect().objects, k.protects)))
	}
	cancelled := map[*Job][]string{}
	for _, change := range tr.Snapshot.Plan.Changes {
		if cancels(tr.plan, change) && !intended[change.Address] {
			for _, job := range concerned(change.Address) {
				cancelled[job] = append(cancelled[job], change.Address.String())
			}
		}
	}
	for job, addresses := range cancelled {
		job.note(fmt.Sprintf("After this fix, %s no longer replaces %s.",
			tr.nextPlanName(), words.Few(addresses, maxNamed)))
	}
}

// maxNamed bounds the addresses in one note.
const maxNamed = 10

func (t *target) nextPlanName() string {
	if t.name == fix.OwnRoot {
		return "the next plan"
	}
	return "the next plan of the root " + string(t.name)
}

// ownersOf returns a function that gives the jobs that are responsible for an address. That is the job that
// names the address or, if no job names it, every job with a step that counts.
func ownersOf(tasks []*task, counts func(*task) bool) func(addrs.Address) []*Job {
	tasks = lists.Where(tasks, counts)
	owners, all := map[addrs.Address]*Job{}, jobsOf(tasks)
	for _, k := range tasks {
		for _, addr := range slices.Concat(k.effect().objects, k.protects, k.mayDestroy) {
			owners[addr] = k.job
		}
	}
	return func(addr addrs.Address) []*Job {
		if owner := owners[addr]; owner != nil {
			return []*Job{owner}
		}
		return all
	}
}
