package resource

import (
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// These limit how many creates a delete is compared with, and how many of them its finding lists.
const (
	maxCompared = 100
	maxNear     = 3
)

// A nearMatch is a create that a delete was not paired with.
type nearMatch struct {
	to addrs.Address
	// where is " in the root NAME" for another root's create.
	where    string
	why      string
	distance int
}

// nearMatches explains, for each delete that no finding covers, why it was not paired with a create of its type.
func nearMatches(
	pass *detect.Pass, covered map[addrs.Address]bool, elsewhere map[addrs.Address][]nearMatch,
) []detect.Finding {
	creates := map[string][]*tfplan.Change{}
	for _, change := range pass.Plan.Changes {
		if change.Action == tfplan.Create && !covered[change.Address] && pass.State.Object(change.Address) == nil {
			creates[change.Address.Type] = append(creates[change.Address.Type], change)
		}
	}
	var findings []detect.Finding
	for _, change := range pass.Plan.Changes {
		from, alike := change.Address, creates[change.Address.Type]
		if change.Action != tfplan.Delete || change.Deposed != "" || covered[from] {
			continue
		}
		near := append(lists.Map(alike[:min(len(alike), maxCompared)], func(create *tfplan.Change) nearMatch {
			return whyNotPaired(pass, change, pass, create)
		}), elsewhere[from]...)
		if len(near) == 0 {
			continue
		}
		slices.SortStableFunc(near, func(a, b nearMatch) int { return a.distance - b.distance })
		findings = append(findings, detect.Finding{
			Address: from, Subject: "near/" + from.String(), Severity: detect.Info, Title: "Not paired",
			Summary: fmt.Sprintf("the plan destroys %s, and no planned create is certain to be the same object", from),
			Evidence: lists.Map(near[:min(len(near), maxNear)], func(n nearMatch) string {
				return fmt.Sprintf("not %s%s: %s", n.to, n.where, n.why)
			}),
			Advice: "If they are the same object, confirm that with " + pairFlag(from, near[0].to) + ".",
		})
	}
	return findings
}

func pairFlag(from, to addrs.Address) string {
	return fix.Shell("--pair", from.String()+"="+to.String())
}

// whyNotPaired compares a delete of one root with a create of the same root, or of another.
func whyNotPaired(own *detect.Pass, deleted *tfplan.Change, theirs *detect.Pass, created *tfplan.Change) nearMatch {
	from, to := deleted.Address, created.Address
	live, planned := deleted.Before(), created.After()
	ignored := theirs.IgnoredChanges(to)
	differences := lists.Where(attr.Diff(live, planned), func(d attr.Difference) bool {
		return !detect.Satisfies(d.Before, d.After) && !ignored.Covers(d.Path)
	})
	near := nearMatch{to: to, distance: len(differences)}
	object, resource := own.State.Object(storedAt(deleted)), theirs.Config.Resource(to)
	switch {
	case object != nil && object.Tainted:
		near.why = "it is tainted, and would be replaced at its new address too"
	case len(differences) > 0:
		near.why = "they differ in " + describeDifferences(differences)
	case own == theirs && object != nil && object.Provider != own.ProviderOf(to):
		near.why = fmt.Sprintf("its provider is %s, not %s", own.ProviderOf(to), object.Provider)
	case resource != nil && awaitsValue(resource.Body, planned, ignored):
		near.why = "some of its arguments are known only after apply"
	case keyChange(from, to) != "":
		near.why = "they look alike, but nothing links the old key to the new key"
	default:
		near.why = "they look alike, but so do other objects"
	}
	return near
}

func describeDifferences(differences []attr.Difference) string {
	const most = 120
	paths := lists.Map(differences, func(d attr.Difference) attr.Path { return d.Path })
	if first := differences[0]; len(differences) == 1 && len(first.String()) <= most {
		return fmt.Sprintf("%s (%s, then %s)", first.Path, first.Before, first.After)
	}
	return detect.NameOrCount(paths)
}
