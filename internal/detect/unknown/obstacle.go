package unknown

import (
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// An obstacle is why a stage must not be applied. The zero value is none.
type obstacle struct {
	address addrs.Address // the resource that prevents the apply, if there is one
	advice  string
}

func (s stage) obstacle() obstacle {
	if functions := s.functions(); len(functions) > 0 {
		return obstacle{advice: fmt.Sprintf("No apply helps, because the next plan waits for %s again. Keep such a "+
			"value in a resource, such as time_static or random_uuid, or use plantimestamp().", words.And(functions))}
	}
	if harmful := lists.Where(s.changes, isHarmful); len(harmful) > 0 {
		return obstacle{harmful[0].Address, s.refusal(harmful)}
	}
	if s.Destroying {
		return obstacle{s.changes[0].Address, "For a destroy plan, tfrepair does not create or update anything. " +
			"Revert the pending change, or run `" + s.command() + "` first."}
	}
	for _, change := range s.changes {
		if advice := s.doubt(change); advice != "" {
			return obstacle{change.Address, advice}
		}
	}
	return obstacle{}
}

// functions lists the needed functions, whose values are unknown again in every plan.
func (s stage) functions() []string {
	calls := lists.Where(s.needs, func(need eval.Need) bool { return need.From.IsZero() })
	return lists.Distinct(lists.Map(calls, func(need eval.Need) string { return need.Name }))
}

func isHarmful(change *tfplan.Change) bool {
	return change.Action != tfplan.Create && change.Action != tfplan.Update
}

func (s stage) refusal(harmful []*tfplan.Change) string {
	actions := lists.Map(harmful, func(c *tfplan.Change) string {
		if c.Deposed != "" {
			return "delete a deposed object of " + c.Address.String()
		}
		return string(c.Action) + " " + c.Address.String()
	})
	return fmt.Sprintf("tfrepair does not apply this change, because the apply would %s. If you did not intend that, "+
		"revert the change. If you did, run `%s` yourself, and plan again.",
		words.Few(actions, detect.MaxListed), s.command())
}

func (s stage) command() string {
	intents := lists.Map(resourcesOf(s.needs), func(addr addrs.Address) fix.Intent { return fix.Intent{Address: addr} })
	return fix.Apply{Intents: intents}.Commands(s.Engine)[0]
}

// doubt says why a change may be the symptom of another problem, such as the create of
// an object that exists. It returns "" if there is no such reason.
func (s stage) doubt(change *tfplan.Change) string {
	addr := change.Address
	switch {
	case s.Disputed(addr):
		return fmt.Sprintf("Another finding is about %s. Resolve that finding first, "+
			"because this apply may then be unnecessary.", addr)
	case change.Action != tfplan.Create:
		return ""
	case s.Adopt || s.triedToCreate(addr):
		return fmt.Sprintf("%s may exist already. If it does, import it. If not, "+
			"run tfrepair again without --adopt and --log.", addr)
	}
	for _, old := range s.Plan.Active() {
		if old.Action == tfplan.Delete && old.Address.Type == addr.Type && s.Disputed(old.Address) {
			return fmt.Sprintf("%s may be %s at a new address. Resolve the finding about the old address first.",
				addr, old.Address)
		}
	}
	return ""
}

// triedToCreate reports whether the run in the log began to create an object.
func (s stage) triedToCreate(addr addrs.Address) bool {
	name := addr.String()
	return slices.Contains(s.Log.Creating(), name) ||
		slices.ContainsFunc(s.Log.Created(), func(c runlog.Creation) bool { return c.Address == name }) ||
		slices.ContainsFunc(s.Log.Errors(), func(d runlog.Diagnostic) bool { return d.Address == name })
}
