package adopt

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

func (x *search) recoveryFindings() []detect.Finding {
	addresses := slices.SortedFunc(maps.Keys(x.recovered), addrs.Address.Compare)
	return lists.Map(addresses, func(addr addrs.Address) detect.Finding { return x.recovered[addr].finding() })
}

// finding never shows the value, because even a random_string may be used as a password.
func (r *recovery) finding() detect.Finding {
	if r.keyPair != nil {
		return r.keyPairFinding()
	}
	f := detect.Finding{
		Address: r.Address, Title: "Lost value can be recovered",
		Summary:  fmt.Sprintf("%s is missing from state, so apply will replace a value that is in use", r.Address),
		Evidence: []string{"the plan creates it"},
		Sides:    detect.Sides{Config: "declared", State: "missing"},
		Advice:   "Before you recover it, make sure that the objects that have the value belong to this root module.",
	}
	sources := lists.Map(r.carriers, func(c carrier) string {
		return fmt.Sprintf("the %s of %s", c.objects[0][0].path[0], c.create.match.name())
	})
	f.Evidence = append(f.Evidence, detect.Listed(sources, func(s string) string { return "its value is in " + s })...)
	if len(sources) == 0 {
		f.Evidence = append(f.Evidence, "its value follows from "+words.Few(words.Of(r.parents), detect.MaxListed))
	}
	if !r.Attributes.Get("keepers").IsEmpty() {
		f.Evidence = append(f.Evidence,
			"the entry gets the current keepers, so a change to them since the last apply generates no new value")
	}
	offer := fix.Fix{
		Kind: fix.KindImport, Risk: fix.Review, Title: "Write the recovered value to the state",
		Steps: []fix.Step{fix.AddEntry{Entry: r.Entry, Digest: stateonly.Digest(r.Attributes)}},
		Basis: words.Few(sources, detect.MaxListed), Needs: r.parents,
	}
	if slices.ContainsFunc(r.carriers, func(c carrier) bool { return c.listed }) {
		f.Evidence = append(f.Evidence, "no other value fits the existing objects")
	}
	if len(r.carriers) > 0 && evidenceFor(r.carriers, r.Attributes) == weakEvidence {
		offer.Risk = fix.Destructive
		offer.Afterwards = "Before you apply, import the objects with `tfrepair --fix --adopt --allow review`."
		f.Evidence = append(f.Evidence, "someone else's object could have a name of that form by chance")
	}
	f.Fixes = []fix.Fix{offer}
	return f
}

// whyNotRecovered returns a line of evidence if existing objects were searched for a lost value without success.
func (x *search) whyNotRecovered(addr addrs.Address) []string {
	if err := cmp.Or(x.disproved[addr], x.unrecovered[addr]); err != nil {
		return []string{"its value is not recovered: " + err.Error()}
	}
	return nil
}
