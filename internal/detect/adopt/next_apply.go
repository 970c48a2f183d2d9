package adopt

import (
	"fmt"
	"slices"
	"time"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// This file reports what the next apply would do to the objects that are not adopted.

// recoveryPeriod is how long after an import tfrepair assumes that the user is still repairing a lost state.
// After that period, a create counts as new work.
const recoveryPeriod = 24 * time.Hour

// stateLoss reports whether most of the objects that could be checked exist and were missing from the state. An object
// that could not be checked then probably exists too. If the state is empty and no create could be checked, the state
// may be lost or new, and undecided is set. Recent imports count as missing, so that the answer is the same before and
// after a fix.
func (b classifier) stateLoss() (stateLost, undecided bool) {
	if !b.Adopt {
		return false, false
	}
	imported, lost, others := b.recentImports(), 0, 0
	count := func(wasLost bool) {
		if wasLost {
			lost++
		} else {
			others++
		}
	}
	for _, change := range b.Plan.Changes {
		switch s := b.at[change.Address]; {
		case change.Address.Data:
		case change.Action != tfplan.Create:
			count(change.Importing || imported[change.Address])
		case b.recovered[change.Address] != nil:
			count(true)
		case s == nil || s.covered:
			if b.Reported(change.Address) || b.Covered(change.Address) {
				count(true) // another rule has found it
			}
		case b.classify(s).outcome == found:
			count(true)
		case b.classify(s).outcome == notFound: // a refused object is not counted: it may be someone else's
			count(false)
		}
	}
	return lost > others, lost+others == 0
}

// missingParent returns a parent of the create that exists and was missing from the state, or the zero address.
// The create's object was then probably lost together with that parent, however much the state still has.
func (b classifier) missingParent(s *plannedCreate) addrs.Address {
	if !b.Adopt {
		return addrs.Address{}
	}
	for _, flow := range s.flows {
		if p := b.at[flow.From]; p != nil && b.classify(p).outcome == found || b.recentImports()[flow.From] {
			return flow.From
		}
	}
	return addrs.Address{}
}

func (x *search) recentImports() map[addrs.Address]bool {
	type key struct{}
	return detect.Memo(x.Pass, key{}, func() map[addrs.Address]bool { return x.Imported(x.Now.Add(-recoveryPeriod)) })
}

// mayFail reports whether the create could fail because its object exists. It cannot if it has no fixed name
// and takes a new value, because it then creates a different object. A type that imports under any name is
// excluded too: it was checked, and the import may have shown only default values.
func (b classifier) mayFail(s *plannedCreate) bool {
	named := s.configures("name") && !s.planned.Get("name").HasUnknown()
	return (s.blocksCreate() || s.entry.SecondCreate == "") && !s.entry.ImportsAnyName &&
		(named || len(s.awaited()) == 0) && len(b.unsettled(s)) == 0
}

// mayHarm reports whether a create would do harm if its object exists. It would then fail, or make an empty duplicate
// of an object that holds data. An entry that was not recovered counts too, because a second CA does harm, and so do
// duplicates of the objects in a default VPC.
func (b classifier) mayHarm(s *plannedCreate) bool {
	return b.mayFail(s) || s.conclusion != nil ||
		s.entry.SecondCreate == config.CreateDuplicates && b.LossOf(s.addr, s.planned).Holds != ""
}

const stateLostEvidence = "most objects of this root module exist and were missing from its state"

// probablyExists reports an object that could not be checked, and whose state or parent was lost.
func (b classifier) probablyExists(s *plannedCreate, v searchResult, stateLost bool) detect.Finding {
	f, why := b.unchecked(s, v), stateLostEvidence
	if !stateLost {
		why = fmt.Sprintf("it refers to %s, which exists and was missing from the state", b.missingParent(s))
	}
	f.Rule, f.Severity, f.Title = "", detect.Error, "Probably exists"
	f.Summary = fmt.Sprintf("%s probably exists and is not adopted; if it exists, apply %s", s.addr, s.consequence())
	f.Evidence = append([]string{"the plan creates it", why}, f.Evidence...)
	f.Advice += "\nIf the object is new, apply."
	return f
}

// remakesSecret reports whether a second create returns a new secret, as for a token or an access key.
func (s *plannedCreate) remakesSecret() bool {
	return s.entry.SecondCreate == config.CreateDuplicates && len(s.returnedSecrets()) > 0
}

// A valueReach describes the resources that a newly generated value would reach.
type valueReach struct {
	existing []addrs.Address // the existing objects that would get the value
	doubtful bool            // a consumer may exist, or an output shows the value
	reported bool            // a consumer already has an error, which stops the apply or names the loss
}

func (b classifier) reachOf(source addrs.Address) (t valueReach) {
	var shown, takenByNew bool
	for _, consumer := range b.TransitiveConsumers([]addrs.Address{source}, eval.PlannedResources|eval.RootOutputs) {
		addr, s := consumer.Resource, b.at[consumer.Resource]
		change := b.Plan.Change(addr)
		if s != nil && s.match != nil {
			change = s.match.change
		}
		switch {
		case consumer.Output != "":
			shown = true
		case addr.Data || change == nil:
		case b.Reported(addr), s != nil && b.classify(s).outcome == refused:
			t.reported = true
		case s != nil && b.classify(s).outcome == notFound:
			takenByNew = true
		case change.Action == tfplan.Create:
			t.doubtful = true
		case slices.ContainsFunc(consumer.Flows, func(flow eval.Flow) bool {
			return change.After().Get(flow.Argument[0]).HasUnknown() // false under ignore_changes
		}):
			t.existing = append(t.existing, addr)
		}
	}
	t.doubtful = t.doubtful || shown && !takenByNew
	return t
}

// stateOnlySecrets reports the passwords and keys that exist only in a state, and that the plan would generate
// again.
func (b classifier) stateOnlySecrets(stateLost bool) []detect.Finding {
	var findings []detect.Finding
	for _, change := range b.Plan.Changes {
		if !b.Adopt || change.Action != tfplan.Create || !isLogical(change.Provider) || b.Covered(change.Address) ||
			b.recovered[change.Address] != nil || b.LossOf(change.Address, change.After()).Holds == "" {
			continue
		}
		if t := b.reachOf(change.Address); !t.reported && (len(t.existing) > 0 || t.doubtful && stateLost) {
			findings = append(findings, b.secretReplaced(change, t))
		}
	}
	return findings
}

func (b classifier) secretReplaced(change *tfplan.Change, t valueReach) detect.Finding {
	addr := change.Address
	f := detect.Finding{
		Address: addr, Title: "Secret lost with the state", Severity: detect.Error,
		Summary:  fmt.Sprintf("the secret of %s was lost with the state, so apply will generate a new one", addr),
		Evidence: []string{"the plan creates it", stateLostEvidence},
		Sides:    detect.Sides{Config: "declared", State: "missing"},
		Advice:   "To keep the old secret, restore an earlier state: `tfrepair versions` lists them.",
	}
	if len(t.existing) > 0 {
		f.Evidence[1] = "the apply gives the new value to existing objects: " + words.Few(words.Of(t.existing), 3)
	}
	f.Evidence = append(f.Evidence, b.whyNotRecovered(addr)...)
	if addr.Type == "random_password" || addr.Type == "random_bytes" {
		f.Advice += " If you know the old value, import it: " +
			fix.Shell(b.Engine.Command(), "import", addr.String(), "VALUE") +
			"\nAfter the import, run tfrepair again: the plan may replace the resource if its block has " +
			"arguments that differ from the defaults."
	}
	f.Advice += "\nIf a new secret is acceptable, apply. Then give the new secret to everything that uses the old " +
		"secret, and revoke the old secret."
	return f
}
