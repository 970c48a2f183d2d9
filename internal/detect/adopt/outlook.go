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

// This file says what the next apply does with what adoption leaves behind.

// recovery is how long imports are taken for the way back from a lost state. Later creates are new work.
const recovery = 24 * time.Hour

// stateWasLost reports whether most of the objects that can be judged were missing from
// the state although they exist. One that cannot be looked for then probably exists too.
// Recent imports count, so that the answer is the same before and after a fix.
func (b classifier) stateWasLost() bool {
	if !b.Adopt {
		return false
	}
	imported, lost, others := b.Imported(b.Now.Add(-recovery)), 0, 0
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
		case s == nil:
			if b.Reported(change.Address) || b.Covered(change.Address) {
				count(true) // another rule has found it
			}
		case b.classify(s).outcome == found:
			count(true)
		case b.classify(s).outcome == notFound: // one that is refused may be someone else's, and says nothing
			count(false)
		}
	}
	return lost > others
}

// mayFail is false for a create that takes a new value and has no fixed name, since that makes it another
// object. A type that imports under any name was looked for, and what was read may be only a default.
func (b classifier) mayFail(s *plannedCreate) bool {
	named := s.configures("name") && !s.planned.Get("name").HasUnknown()
	return (s.blocksCreate() || s.entry.SecondCreate == "") && !s.entry.ImportsAnyName &&
		(named || len(s.awaited()) == 0) && len(b.unsettled(s)) == 0
}

const stateLostEvidence = "most of this root's objects exist and were missing from its state"

// presumed reports an object that could not be looked for, in a root whose state was lost.
func (b classifier) presumed(s *plannedCreate, v searchResult) detect.Finding {
	f := b.unchecked(s, v)
	f.Rule, f.Severity, f.Title = "", detect.Error, "Probably exists"
	f.Summary = fmt.Sprintf("%s probably exists and is not adopted; if it exists, apply %s", s.addr, s.consequence())
	f.Evidence = append([]string{"the plan creates it", stateLostEvidence}, f.Evidence...)
	f.Advice += "\nIf it is new, apply."
	return f
}

// remakesSecret reports whether a second create returns a new secret, as for a token or an access key.
func (s *plannedCreate) remakesSecret() bool {
	return s.entry.SecondCreate == config.CreateDuplicates && len(s.returnedSecrets()) > 0
}

// takers sorts the resources that a new value would reach.
type takers struct {
	existing []addrs.Address // that exist, and would get the value
	doubtful bool            // one may exist, or an output shows the value
	reported bool            // one has an error of its own, which stops the apply or names the loss
}

func (b classifier) takers(source addrs.Address) (t takers) {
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
			return change.After().Get(flow.Argument[0]).HasUnknown() // not so under ignore_changes
		}):
			t.existing = append(t.existing, addr)
		}
	}
	t.doubtful = t.doubtful || shown && !takenByNew
	return t
}

// stateOnlySecrets reports the passwords and keys that no server holds, and that the plan would make again.
func (b classifier) stateOnlySecrets(stateLost bool) []detect.Finding {
	var findings []detect.Finding
	for _, change := range b.Plan.Changes {
		if !b.Adopt || change.Action != tfplan.Create || !isLogical(change.Provider) || b.Covered(change.Address) ||
			b.LossOf(change.Address, change.After()).Holds == "" {
			continue
		}
		if t := b.takers(change.Address); !t.reported && (len(t.existing) > 0 || t.doubtful && stateLost) {
			findings = append(findings, b.secretReplaced(change, t))
		}
	}
	return findings
}

func (b classifier) secretReplaced(change *tfplan.Change, t takers) detect.Finding {
	addr := change.Address
	f := detect.Finding{
		Address: addr, Title: "Secret lost with the state", Severity: detect.Error,
		Summary:  fmt.Sprintf("only the state held the secret of %s, so apply will replace it with a new one", addr),
		Evidence: []string{"the plan creates it", stateLostEvidence},
		Sides:    detect.Sides{Config: "declared", State: "missing"},
		Advice:   "To keep the old secret, restore an earlier state: `tfrepair versions` lists them.",
	}
	if len(t.existing) > 0 {
		f.Evidence[1] = "the apply gives the new value to what exists already: " + words.Few(words.Of(t.existing), 3)
	}
	if addr.Type == "random_password" || addr.Type == "random_bytes" {
		f.Advice += " If you know its value, import that: " +
			fix.Shell(b.Engine.Command(), "import", addr.String(), "VALUE") +
			"\nAfter an import, run tfrepair again: the plan may replace it if its block sets other than the defaults."
	}
	f.Advice += "\nIf a new secret will do, apply. Then give it to everything that uses the old one, " +
		"and revoke the old one."
	return f
}
