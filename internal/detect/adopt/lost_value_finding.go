package adopt

import (
	"cmp"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// describe never shows the value, because even a random_string may be used as a password.
func (v lostValue) describe(r *recovery) (detect.Finding, fix.Fix) {
	f := detect.Finding{
		Address: r.Address, Title: "Lost value can be recovered",
		Summary:  fmt.Sprintf("%s is missing from state, so apply will replace a value that is in use", r.Address),
		Evidence: []string{"the plan creates it"},
		Sides:    detect.Sides{Config: "declared", State: "missing"},
		Advice:   "Before you recover it, make sure that the objects that have the value belong to this root module.",
	}
	sources := lists.Map(v.users, func(u valueUser) string {
		return fmt.Sprintf("the %s of %s", u.objects[0][0].path[0], u.create.match.name())
	})
	for _, file := range v.files {
		sources = append(sources, "the file of "+file.String())
	}
	f.Evidence = append(f.Evidence, detect.Listed(sources, func(s string) string { return "its value is in " + s })...)
	f.Evidence = append(f.Evidence, detect.Listed(v.outweighed, func(u valueUser) string {
		return "no listed object for " + u.create.addr.String() + " has that value"
	})...)
	if len(sources) == 0 {
		f.Evidence = append(f.Evidence, "its value follows from "+words.Few(words.Of(r.parents), detect.MaxListed))
	}
	if !r.Attributes.Get("keepers").IsEmpty() {
		f.Evidence = append(f.Evidence,
			"the entry gets the current keepers, so a change to them since the last apply generates no new value")
	}
	offer := fix.Fix{
		Risk: fix.Review, Title: "Write the recovered value to the state", Basis: words.Few(sources, detect.MaxListed),
	}
	if slices.ContainsFunc(v.users, func(u valueUser) bool { return u.listed }) {
		f.Evidence = append(f.Evidence, "no other value fits the existing objects")
	}
	if len(v.users) > 0 && v.evidenceFor(r.Attributes) == weakEvidence {
		offer.Risk = fix.Destructive
		offer.Afterwards = "Before you apply, import the objects with `tfrepair --fix --adopt --allow review`."
		f.Evidence = append(f.Evidence, "someone else's object could have a name of that form by chance")
	}
	return f, offer
}

// whyNotRecovered returns a line of evidence if existing objects were searched for a lost value without success.
func (x *search) whyNotRecovered(addr addrs.Address) []string {
	if err := cmp.Or(x.disproved[addr], x.unrecovered[addr]); err != nil {
		return []string{"its value is not recovered: " + err.Error()}
	}
	return nil
}
