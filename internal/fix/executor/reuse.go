package executor

import (
	"slices"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/terraform/tfplan"
)

// EarlierRefresh returns the diagnosis's refresh, for the plan that follows the run. It returns nil
// if that plan must refresh everything: a person has had time to read the preview, a fix has
// failed, or a step may have changed objects that it does not name.
func (p *Preview) EarlierRefresh() *terraform.EarlierRefresh {
	r, own := p.round, p.round.targets[0]
	if r.expired || slices.ContainsFunc(r.jobs, func(j *Job) bool { return j.Err != nil }) ||
		!own.keepsRefresh(tasksOf(r.jobs)) {
		return nil
	}
	refresh := &terraform.EarlierRefresh{Scan: own.Snapshot, State: own.state}
	for _, k := range lists.Where(own.tasksOf(r.jobs), is[apply]) {
		refresh.Written = append(refresh.Written, k.effect().objects...)
	}
	return refresh
}

// earlierRefresh is EarlierRefresh for a trial. After a write or a wait, a trial refreshes everything.
func (tr *trial) earlierRefresh() *terraform.EarlierRefresh {
	if tr.round.hasBegun() || !tr.keepsRefresh(lists.Where(tr.tasks, changesOverlay)) {
		return nil
	}
	return tr.Snapshot.Refresh()
}

// keepsRefresh reports whether the tasks change only the objects that they name, and change no
// provider's settings. It returns false for every type of step that is not listed here.
func (t *target) keepsRefresh(tasks []*task) bool {
	return !slices.ContainsFunc(tasks, func(k *task) bool {
		switch step := k.operation.(type) {
		case move, shift, forget, taint, untaint, patch, importing:
			return false
		case refresh:
			// It saves outputs, and this root's providers may take their settings from another root's outputs.
			return k.target != t
		case edit:
			return len(step.Rehomes) > 0 || slices.ContainsFunc(step.Changes, t.mayChangeProvider)
		case apply:
			// A destroy can take other objects with it, and a provisioner or an action can do anything.
			return k.target != t || slices.ContainsFunc(k.job.Changes, func(c Change) bool {
				return c.Action != string(tfplan.Update) && c.Action != string(tfplan.Create)
			})
		}
		return true
	})
}

// mayChangeProvider reports whether an edit can change a provider's settings. It ignores an edit that
// changes the settings through a resource, since the dependents of that resource are refreshed again.
func (t *target) mayChangeProvider(change hcledit.Change) bool {
	switch change := change.(type) {
	case hcledit.SetAttribute, hcledit.RemoveAttribute, hcledit.IgnoreChanges, hcledit.AddBlock, hcledit.RemoveBlock:
		return false
	case hcledit.Append:
		return slices.ContainsFunc(change.Blocks, func(block hcledit.Block) bool {
			switch block.(type) {
			case hcledit.Moved, hcledit.Import, hcledit.Removed:
				return false
			}
			return true
		})
	case hcledit.SetValue:
		name := valueName(change)
		return name == "" || t.Snapshot.ProviderUses(name)
	}
	return true
}

// valueName returns the name by which expressions refer to an edited value, such as var.region.
// It returns "" for an argument of any other block.
func valueName(change hcledit.SetValue) string {
	switch {
	case len(change.Block) == 0, change.Block[0] == "module":
		return "var." + change.Path[0]
	case change.Block[0] == "variable":
		return "var." + change.Block[1]
	case change.Block[0] == "locals":
		return "local." + change.Path[0]
	}
	return ""
}
