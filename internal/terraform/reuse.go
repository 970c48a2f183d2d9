package terraform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

const (
	// MinObjectsForReuse is the size of the smallest state whose refresh is reused. In a
	// smaller one, starting the engine a second time costs more than refreshing everything.
	MinObjectsForReuse = 50
	// maxTargets keeps the command line within the limit that Windows sets.
	maxTargets = 200
)

// An EarlierRefresh lets a plan reuse the refresh of an earlier scan, and read only the
// objects that may have changed since. The caller must know that the providers still have
// the same settings, and that nothing was written to a server except the Written objects.
type EarlierRefresh struct {
	Scan *Snapshot
	// State is what the backend holds now.
	State *tfstate.State
	// Written lists the objects that an apply has created or updated since the scan.
	Written []addrs.Address
}

// Refresh returns the snapshot's refresh, for a plan that is made before anything is written.
func (s *Snapshot) Refresh() *EarlierRefresh { return &EarlierRefresh{Scan: s, State: s.State} }

// ProviderUses reports whether the settings of any provider depend on a variable or a local value,
// such as var.region. It looks at the name alone, in every module.
func (s *Snapshot) ProviderUses(name string) bool {
	queue := lists.Map(s.Providers(), func(p addrs.ProviderConfig) eval.Node { return eval.Node{Provider: p} })
	for seen := lists.Set(queue); len(queue) > 0; queue = queue[1:] {
		if queue[0].Name == name {
			return true
		}
		for _, edge := range s.Edges(queue[0]) {
			if !seen[edge.To] {
				seen[edge.To], queue = true, append(queue, edge.To)
			}
		}
	}
	return false
}

// A RereadSet collects the objects that a plan must refresh again. For every other object,
// the stored values are the ones that the earlier refresh found, so a plan with
// -refresh=false gives the same result as a plan that refreshes.
type RereadSet struct {
	scan  *Snapshot
	state *tfstate.State
	// outdated holds the instances whose stored values or earlier planned change cannot be trusted.
	outdated map[addrs.Address]bool
	// known holds every instance that a plan may have, and moved holds both addresses of each pending move.
	known, moved map[addrs.Address]bool
}

// Rereads starts the set for a plan of the given state. It returns nil if the scan did not
// refresh every object, or if the state is too small for reuse to save time.
func (r *EarlierRefresh) Rereads(state *tfstate.State) *RereadSet {
	s := r.Scan
	if s.Plan.Missing || s.Plan.Failed() || s.Plan.Saved || s.Targeted || s.Destroying || s.Remote != nil ||
		s.StateErr != nil || len(state.Managed()) < MinObjectsForReuse {
		return nil
	}
	set := &RereadSet{
		scan: s, state: state, outdated: lists.Set(slices.Concat(r.Written, sharingValues(state, r.Written))),
		known: lists.Set(tfstate.Addresses(state.Managed())), moved: map[addrs.Address]bool{},
	}
	confirmed := confirmedEntries(s)
	for _, object := range state.Managed() {
		if !confirmed[entryOf(s, object)] {
			set.outdated[object.Address] = true
		}
	}
	set.addInstances(s.Plan)
	return set
}

// An entry is what decides the result of refreshing an object. It has no address, since a move changes nothing real.
type entry struct{ resourceType, provider, deposed, digest string }

func entryOf(s *Snapshot, object *tfstate.Object) entry {
	return entry{object.Address.Type, s.ProviderOf(object.Address).String(), object.Deposed, object.Digest()}
}

// confirmedEntries returns the entries of current objects that the scan refreshed and found unchanged.
func confirmedEntries(s *Snapshot) map[entry]bool {
	confirmed := map[entry]bool{}
	for _, change := range s.Plan.Changes {
		object := s.State.Object(cmp.Or(change.MovedFrom, change.Address))
		if object == nil || change.Deposed != "" {
			continue
		}
		// Terraform does not refresh an object that it is about to forget.
		unchanged := change.Action != tfplan.Forget && !changesValues(s.Plan.Drifted(change.Address))
		key := entryOf(s, object)
		if twin, seen := confirmed[key]; !seen || twin {
			confirmed[key] = unchanged
		}
	}
	return confirmed
}

// changesValues reports whether drift, which may be nil, does more than turn a null into an empty value.
func changesValues(drift *tfplan.Change) bool {
	return drift != nil && (drift.Action == tfplan.Delete || drift.Before().Canonical() != drift.After().Canonical())
}

// sharingValues lists the objects that may manage the same real thing as a written one, with no
// reference between the two. Such objects have an ID, a name or some other rare value in common.
func sharingValues(state *tfstate.State, written []addrs.Address) []addrs.Address {
	if len(written) == 0 {
		return nil
	}
	objects, writtenSet := state.Managed(), lists.Set(written)
	isWritten := func(addr addrs.Address) bool { return writtenSet[addr] }
	holders, namesWritten := map[string][]addrs.Address{}, map[string]bool{}
	for _, object := range objects {
		values := object.Attributes()
		// A path or an ARN names an object by its last part.
		lastParts := lists.Map(values.Strings(), func(text string) string {
			return text[strings.LastIndexAny(text, "/:")+1:]
		})
		for _, text := range lists.Distinct(append(lastParts, values.Strings()...)) {
			holders[text] = append(holders[text], object.Address)
		}
		if isWritten(object.Address) {
			namesWritten[values.Get("id").Text()], namesWritten[values.Get("name").Text()] = true, true
		}
	}
	var sharing []addrs.Address
	for text, addresses := range holders {
		isRare := len(addresses) <= len(objects)/20
		if text != "" && (isRare || namesWritten[text]) && slices.ContainsFunc(addresses, isWritten) {
			sharing = append(sharing, addresses...)
		}
	}
	return sharing
}

func (set *RereadSet) addInstances(plan *tfplan.Plan) {
	for _, change := range plan.Changes {
		if set.scan.Config.Resource(change.Address) != nil {
			set.known[change.Address] = true
		}
		if !change.MovedFrom.IsZero() {
			set.moved[change.MovedFrom], set.moved[change.Address] = true, true
			set.outdated[change.Address] = set.outdated[change.Address] || set.outdated[change.MovedFrom]
		}
	}
	for addr := range plan.RefreshedAddresses() {
		set.known[addr] = set.known[addr] || addr.Data
	}
}

// AddChanged takes the plan that was made with -refresh=false. It adds each object for which
// that plan has another update or replacement than the scan had, or another provider configuration.
func (set *RereadSet) AddChanged(whole *tfplan.Plan) {
	set.addInstances(whole)
	s := set.scan
	for _, change := range whole.Changes {
		earlier := cmp.Or(s.Plan.Change(change.Address), s.Plan.Change(change.MovedFrom))
		differs := (alters(earlier) || alters(change)) &&
			(earlier == nil || earlier.Action != change.Action || len(attr.Diff(earlier.After(), change.After())) > 0)
		if differs || !change.MovedFrom.IsZero() &&
			s.ProviderOf(change.MovedFrom).String() != s.ProviderOf(change.Address).String() {
			set.outdated[change.Address] = true
		}
	}
}

func alters(c *tfplan.Change) bool {
	return c != nil && (c.Action == tfplan.Update || c.Action == tfplan.Replace || c.Action == tfplan.CreateAndForget)
}

// AddDrifted takes the targeted plan, and adds each object that it has found changed.
func (set *RereadSet) AddDrifted(targeted *tfplan.Plan) {
	for _, drift := range lists.Where(targeted.Drift, changesValues) {
		set.outdated[drift.Address] = true
	}
}

// Targets returns the outdated objects and all that depend on them, in order. Worthwhile is
// false if a plan with those targets would refresh more than half of the state.
func (set *RereadSet) Targets() (targets []addrs.Address, worthwhile bool) {
	outdated := trueKeys(set.outdated)
	if len(outdated) == 0 {
		return nil, true
	}
	// Terraform refuses a targeted plan that leaves out a pending move.
	chosen, isDependent := maps.Clone(set.moved), set.scan.DependsOn(outdated)
	for _, addr := range trueKeys(set.known) {
		if isDependent(addr) {
			chosen[addr.Resource()] = true // the refreshed values may give it other instances
		} else if set.outdated[addr] {
			chosen[addr] = true
		}
	}
	targets = slices.SortedFunc(maps.Keys(chosen), addrs.Address.Compare)
	objects, isPrerequisite := set.state.Managed(), set.scan.Prerequisites(targets)
	reread := lists.Where(tfstate.Addresses(objects), func(addr addrs.Address) bool {
		return chosen[addr] || chosen[addr.Resource()] || isPrerequisite(addr)
	})
	return targets, len(targets) <= maxTargets && len(reread) <= len(objects)/2
}

func trueKeys(set map[addrs.Address]bool) []addrs.Address {
	return lists.Where(slices.Collect(maps.Keys(set)), func(addr addrs.Address) bool { return set[addr] })
}
