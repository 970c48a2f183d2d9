package reference

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// absentObjects gives a finding for each data block whose provider says that there is no such object.
func absentObjects(pass *detect.Pass) []detect.Finding {
	errs := pass.Plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return findsNothing(pass, d) })
	var findings []detect.Finding
	for _, group := range lists.GroupBy(errs, func(d tfdiags.Diagnostic) addrs.Address { return d.Address.Block() }) {
		slices.SortStableFunc(group, func(a, b tfdiags.Diagnostic) int { return a.Address.Compare(b.Address) })
		findings = append(findings, absentObject(pass, group))
	}
	return findings
}

func findsNothing(pass *detect.Pass, d tfdiags.Diagnostic) bool {
	// The error of an expression or a condition has the author's words, and does not come from a provider.
	if !d.Address.Data || d.Values != (tfdiags.Values{}) || d.Mentions("condition failed") || d.IsCrash() ||
		d.Address.Type == "external" {
		return false
	}
	// The requested name may contain any word, such as "credentials" in secret/db-credentials.
	text := d.Text()
	for _, asked := range append(pass.Configured(d.Address).Settings.Strings(), d.Address.String()) {
		if len(asked) >= minName && strings.ContainsAny(asked, "/-_.") {
			text = strings.ReplaceAll(text, asked, "it")
		}
	}
	return detect.SaysAbsent(text)
}

// minName keeps a short argument from being removed where it only happens to occur in the provider's words.
const minName = 6

func absentObject(pass *detect.Pass, errs tfdiags.Diagnostics) detect.Finding {
	addr := errs[0].Address
	failing := lists.Set(lists.Map(errs, func(d tfdiags.Diagnostic) addrs.Address { return d.Address }))
	f := detect.Finding{
		Address: addr, Title: "Object not found",
		Summary:  fmt.Sprintf("%s finds no object, so the plan fails", addr),
		Evidence: detect.Listed(errs, func(d tfdiags.Diagnostic) string { return tfdiags.Diagnostics{d}.String() }),
		Sides:    detect.Sides{Config: "reads it", State: "never read", Live: "not found"},
		Advice: "Check the data source's arguments, and that its provider points at the right server or account. " +
			"If another root creates the object, apply that root first.",
		Explains: func(d tfdiags.Diagnostic) bool {
			// OpenTofu adds an error that has the address only in its text.
			echo := d.Address.IsZero() && strings.HasPrefix(d.Summary, addr.String()+": Unable to read remote state")
			return echo || failing[d.Address] && findsNothing(pass, d)
		},
	}
	asked := pass.Configured(addr).Settings
	stored := pass.State.Object(addr)
	switch maker := plannedMaker(pass, addr, asked); {
	case maker != nil:
		f.Title = "Object not created yet"
		f.Summary = fmt.Sprintf("%s is read before %s creates its object, so the plan fails", addr, maker.Address)
		f.Evidence = append(f.Evidence, "the plan creates "+maker.Address.String()+" with the same arguments")
		f.Advice = fmt.Sprintf("Use the attributes of %s instead of the data source, "+
			"or add that resource to the data source's depends_on.", maker.Address)
	case stored == nil:
		f.Evidence = append(f.Evidence, "the state has no earlier result, so the object may never have existed")
	case len(differing(asked, stored.Attributes())) > 0:
		f.Sides.State = "an earlier result"
		f.Evidence = append(f.Evidence,
			"the data source last found an object with another "+words.And(differing(asked, stored.Attributes())))
	default:
		f.Title, f.Sides.State = "Object gone", "the last result"
		f.Summary = fmt.Sprintf("the object that %s reads is gone, so the plan fails", addr)
		f.Evidence = append(f.Evidence, "the state has the result of an earlier read")
		f.Advice = "Check that the provider points at the right server or account. Then restore the object, or point " +
			"the data source at another object."
		if !pass.Destroying {
			f.Advice += "\nTo destroy this root without the object, run `" + destroyCommand(pass) +
				"`, which uses the stored state. `state rm` does not help."
		}
	}
	if addr.Type == eval.RemoteState {
		if other := producerOf(pass, addr); other != nil {
			f.Evidence = append(f.Evidence, "that state belongs to "+other.String())
		}
	}
	return f
}

// differing lists the arguments for which an object is known to have another value.
func differing(asked, object attr.Value) []string {
	return lists.Where(asked.Keys(), func(name string) bool {
		a, b := asked.Get(name).Text(), object.Get(name).Text()
		return a != "" && b != "" && a != b
	})
}

// plannedMaker returns the planned create of the object that a data source asks for, or nil.
func plannedMaker(pass *detect.Pass, data addrs.Address, asked attr.Value) *tfplan.Change {
	for _, change := range pass.Plan.Changes {
		if change.Action != tfplan.Create || change.Address.Type != data.Type {
			continue
		}
		agrees := func(name string) bool {
			value := asked.Get(name)
			return value.Text() != "" && value.Text() == change.After().Get(name).Text()
		}
		if asked.Len() > 0 && len(lists.Where(asked.Keys(), agrees)) == asked.Len() &&
			pass.SameProvider(pass.ProviderOf(data), pass.ProviderOf(change.Address)) {
			return change
		}
	}
	return nil
}
