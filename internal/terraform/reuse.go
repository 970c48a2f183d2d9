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
	"tfrepair/internal/terraform/tfdiags"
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
	// pending holds the instances that a plan would change or import.
	pending map[addrs.Address]bool
	// createsFirst holds the instances that a plan would replace under create_before_destroy.
	createsFirst map[addrs.Address]bool
}

// Rereads starts the set for a plan of the given state. It returns nil if the scan did not
// refresh every object, if some dependencies are unknown, or if the state is too small for reuse to save time.
func (r *EarlierRefresh) Rereads(state *tfstate.State) *RereadSet {
	s := r.Scan
	if s.Plan.Missing || s.Plan.Failed() || s.Plan.Saved || s.Targeted || s.Destroying || s.Remote != nil ||
		s.StateErr != nil || !s.Config.Complete() || len(state.Managed()) < MinObjectsForReuse {
		return nil
	}
	set := &RereadSet{
		scan: s, state: state, outdated: lists.Set(slices.Concat(r.Written, sharingValues(state, r.Written))),
		known: lists.Set(tfstate.Addresses(state.Managed())), moved: map[addrs.Address]bool{},
		pending: map[addrs.Address]bool{}, createsFirst: map[addrs.Address]bool{},
	}
	confirmed := confirmedEntries(s)
	for _, object := range state.Managed() {
		if !confirmed[entryOf(s, object)] {
			set.outdated[object.Address] = true
		}
	}
	// After a move, another object may be at a drifted address. It must not inherit the drift.
	set.addDrifted(s.Plan)
	set.addInstances(s.Plan)
	return set
}

// An entry has everything that decides the result of refreshing an object. It has no address, since a move
// does not change the remote object.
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
		if othersUnchanged, seen := confirmed[key]; !seen || othersUnchanged {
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
		texts := values.Strings()
		// A path or an ARN names an object by its last part.
		lastParts := lists.Map(texts, func(text string) string {
			return text[strings.LastIndexAny(text, "/:")+1:]
		})
		for _, text := range lists.Distinct(append(lastParts, texts...)) {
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
		if !change.Action.Idle() || change.Importing {
			set.pending[change.Address] = true
		}
		if change.CreateFirst {
			set.createsFirst[change.Address] = true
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

// AddChanged takes the plan that was made with -refresh=false, and compares it with the scan's plan. It adds each
// object whose update or replacement is different, and each object that moves to another provider or type.
// For an object that configures a provider, every difference counts: even a new create makes the settings unknown.
func (set *RereadSet) AddChanged(whole *tfplan.Plan) {
	set.addInstances(whole)
	s, providerInputs := set.scan, set.scan.providerInputs()
	for _, change := range whole.Changes {
		earlier := cmp.Or(s.Plan.Change(change.Address), s.Plan.Change(change.MovedFrom))
		differs := (alters(earlier) || alters(change) || providerInputs[nodeOf(change.Address)]) &&
			(earlier == nil || earlier.Action != change.Action || len(attr.Diff(earlier.After(), change.After())) > 0)
		from, to := cmp.Or(change.MovedFrom, change.Address), change.Address
		if differs || from.Type != to.Type || from != to && s.ProviderOf(from).String() != s.ProviderOf(to).String() {
			set.outdated[change.Address] = true
		}
	}
}

func alters(c *tfplan.Change) bool {
	return c != nil && (c.Action == tfplan.Update || c.Action == tfplan.Replace || c.Action == tfplan.CreateAndForget)
}

// AddTargeted takes the targeted plan, and adds each object that the plan found changed. It also adds each
// object that inherits create_before_destroy from a dependent which the targeted plan left out.
func (set *RereadSet) AddTargeted(targeted *tfplan.Plan) {
	set.addDrifted(targeted)
	for _, change := range targeted.Changes {
		if change.Action == tfplan.Replace && !change.CreateFirst && set.createsFirst[change.Address] {
			set.outdated[change.Address] = true
		}
	}
}

func (set *RereadSet) addDrifted(plan *tfplan.Plan) {
	for _, drift := range lists.Where(plan.Drift, changesValues) {
		set.outdated[drift.Address] = true
	}
}

// MissesDrift reports whether drift may affect a part of the plan that the targets do not cover: an instance
// that no plan has had yet, an output that also uses other resources, or the warning of a check block.
// The plan that was made with -refresh=false has computed those parts from the stored values.
func (set *RereadSet) MissesDrift(parts tfplan.Parts) bool {
	if parts.Targeted == nil || !slices.ContainsFunc(parts.Targeted.Drift, changesValues) {
		return false
	}
	var skippedOutputs []eval.Node
	for name := range set.scan.Config.Root.Outputs {
		if !slices.ContainsFunc(parts.Targeted.Outputs, func(o tfplan.OutputChange) bool { return o.Name == name }) {
			skippedOutputs = append(skippedOutputs, eval.Node{Name: "output." + name})
		}
	}
	keyInputs, outputInputs := set.scan.instanceKeyInputs(), set.scan.WithInputs(skippedOutputs)
	return !slices.Equal(generalWarnings(parts.Earlier), generalWarnings(parts.Whole)) ||
		slices.ContainsFunc(parts.Targeted.Drift, func(drift *tfplan.Change) bool {
			return changesValues(drift) && (keyInputs[nodeOf(drift.Address)] || outputInputs[nodeOf(drift.Address)])
		})
}

// generalWarnings returns the sorted texts of the warnings that name no resource.
func generalWarnings(plan *tfplan.Plan) []string {
	general := plan.Warnings().Where(func(d tfdiags.Diagnostic) bool { return d.Address.IsZero() })
	return slices.Sorted(slices.Values(lists.Map(general, tfdiags.Diagnostic.Text)))
}

// Targets returns the outdated objects and their dependents, in order. Worthwhile is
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
	// If one instance of a block is a target, Terraform does not plan the other instances. A target that
	// refers to them would see their stored values, and would miss a replacement that their changes cause.
	blocks := lists.Set(lists.Map(trueKeys(chosen), addrs.Address.Block))
	for addr := range set.pending {
		if blocks[addr.Block()] && !chosen[addr.Resource()] {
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
