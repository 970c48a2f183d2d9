package executor

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// An operation is how the executor carries out one type of step. Each is also a
// fileEdit, a stateEdit or a command.
type operation interface {
	fix.Step
	effect() effect
	// preview checks the step, and records in the task's job what the step will do. It changes nothing.
	preview(context.Context, *task) error
}

// A fileEdit gives a project file new content. A round writes each file once.
type fileEdit interface {
	operation
	rewrite(content []byte) ([]byte, error)
}

// A stateEdit changes entries of the state in memory. A round pushes them all at once.
type stateEdit interface {
	operation
	edit(*target, *tfstate.Editor) error
}

// A command makes its write separately from the other steps.
type command interface {
	operation
	run(context.Context, *task) error
}

func operationOf(step fix.Step) operation {
	switch s := step.(type) {
	case fix.Edit:
		return edit{s}
	case fix.RevertFile:
		return revertFile{s}
	case fix.Archive:
		return archive{s}
	case fix.Forget:
		return forget{s}
	case fix.Move:
		return move{s}
	case fix.Patch:
		return patch{s}
	case fix.ReplaceProvider:
		return replaceProvider{s}
	case fix.Rebind:
		return rebind{s}
	case fix.Reimport:
		return &reimport{Reimport: s}
	case fix.AddEntry:
		return addEntry{s}
	case fix.Receive:
		return receive{s}
	case fix.Shift:
		return shift{s}
	case fix.Taint:
		return taint{s}
	case fix.Untaint:
		return untaint{s}
	case fix.PushState:
		return pushState{s}
	case fix.Reinstate:
		return reinstate{s}
	case fix.Restore:
		return restore{s}
	case fix.RestoreLocal:
		return restoreLocal{s}
	case fix.Apply:
		return apply{s}
	case fix.Refresh:
		return refresh{s}
	case fix.Import:
		return importing{s}
	case fix.Init:
		return initialise{s}
	case fix.Relock:
		return &relock{Relock: s}
	case fix.Unlock:
		return unlock{s}
	case fix.VaultWrite:
		return vaultWrite{s}
	case fix.VaultMove:
		return vaultMove{s}
	case fix.VaultDisable:
		return vaultDisable{s}
	case fix.DropRevision:
		return dropRevision{s}
	case fix.RestoreRevision:
		return restoreRevision{s}
	}
	return nil
}

// An effect is what a step touches, and how that is reversed.
type effect struct {
	objects []addrs.Address // entries of the state
	file    string          // relative to the root module
	state   bool            // it writes the state
	remote  bool            // it writes to a service
	// exact is set if the journal must record a digest of each whole entry, and not only of its attributes.
	exact bool
	// unlocked is set on a step that must run although the lock cannot be taken.
	unlocked bool

	inverse      *journal.Inverse
	irreversible string // why there is no inverse
}

func onState(inverse journal.InverseAction, addresses ...addrs.Address) effect {
	return effect{objects: addresses, state: true, inverse: &journal.Inverse{Action: inverse, Addresses: addresses}}
}

func onFile(file string) effect {
	return effect{file: file, inverse: &journal.Inverse{Action: journal.RevertFile, File: file}}
}

// touched lists the effect's objects and file, with no digests yet.
func (e effect) touched() journal.Digests {
	touched := journal.Digests{Objects: map[addrs.Address]string{}}
	for _, addr := range e.objects {
		touched.Objects[addr] = ""
	}
	if e.exact {
		touched.Entries = maps.Clone(touched.Objects)
	}
	if e.file != "" {
		touched.Files = map[string]string{e.file: ""}
	}
	return touched
}

// A task is one step of one job, in the root that it names.
type task struct {
	operation
	job    *Job
	target *target
	record *journal.Step

	// The preview fills in what the step promises about the next plan.
	claims
	previewed bool
	// saved is the plan that the step applies.
	saved *savedPlan
	// shared is set instead of saved if other steps apply the same plan.
	shared *sharedApply
	// write is the write of a file that an edit was part of.
	write *fileWrite
}

// claims are what a step says about the plan that will follow it.
type claims struct {
	// protects lists the objects that the plan must reach, and must not destroy.
	protects []addrs.Address
	// mayDestroy lists the objects that the plan may delete or replace. The preview shows them.
	mayDestroy []addrs.Address
	// refills lists the addresses that have another object afterwards, so any change that is planned for them
	// is new.
	refills []addrs.Address
	// mayFail is set if the step is right even though the plan then fails.
	mayFail bool
	// check, if set, tests whatever else the step claims.
	check func(*tfplan.Plan) error
	// installs is set if the plan may need providers that the root has not installed.
	installs bool
	// state, if set, is used instead of a stored state that cannot be edited.
	state *tfstate.State
	// imports are the step's imports that can be planned now.
	imports fix.Import
}

// tasksOf lists the steps of the jobs that are still live.
func tasksOf(jobs []*Job) []*task {
	var tasks []*task
	for _, job := range liveJobs(jobs) {
		tasks = append(tasks, job.tasks...)
	}
	return tasks
}

// tasksOf lists the live jobs' steps that write to this root.
func (t *target) tasksOf(jobs []*Job) []*task {
	return lists.Where(tasksOf(jobs), func(k *task) bool { return k.target == t })
}

func jobsOf(tasks []*task) []*Job {
	return slices.Compact(lists.Map(tasks, func(k *task) *Job { return k.job }))
}

// is reports whether a task's operation has the given type.
func is[T operation](k *task) bool {
	_, ok := k.operation.(T)
	return ok
}

// earlier returns the steps of the job that come before this one.
func (k *task) earlier() []*task { return k.job.tasks[:slices.Index(k.job.tasks, k)] }

func (k *task) commands() []string { return fix.CommandsOf(k, k.target.Snapshot.Engine) }
