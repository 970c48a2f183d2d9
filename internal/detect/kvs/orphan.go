package kvs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

var storeOrphaned = detect.Rule{
	ID:       "kvs-store-orphaned",
	Title:    "Orphaned store",
	Severity: detect.Error,
	Doc: "The plan creates a key-value store whose name is taken, so apply will fail with EntityAlreadyExists.\n\n" +
		"The provider saves a new store only when the store is ready, " +
		"so an interrupted apply leaves a store that is not in the state.\n\n" +
		"`import` imports the store together with its declared keys that exist. If only the store were imported, the " +
		"next apply would overwrite those keys without showing it. Keys that are not declared are not changed. A " +
		"store that another address, workspace or root manages is never imported.",
	TakesOwnership: true,
	Kinds:          []fix.Kind{fix.KindImport},
	Run:            detect.Each(loadStores, findOrphan, findUncheckedAccess),
}

func findOrphan(ctx context.Context, pass *detect.Pass, s *store) []detect.Finding {
	if !s.orphaned() {
		return nil
	}
	addr := s.change.Address
	f := detect.Finding{
		Severity: detect.Error,
		Address:  addr,
		Summary:  s.String() + " exists in CloudFront but is missing from the state, so apply will fail",
		Evidence: []string{"the plan creates the store", "its ARN in CloudFront is " + s.arn},
		Sides:    detect.Sides{Config: "declared", State: "absent", Live: strings.ToLower(s.control.Status)},
		Attributes: []detect.Attribute{
			{Name: "comment", Config: s.change.After().Get("comment").String(), Live: s.liveComment().String()},
		},
		Covers: append(detect.AddressesOf(s.writers), addr),
		Explains: func(d tfdiags.Diagnostic) bool {
			ours := d.Address == addr || d.Mentions("Key Value Store ("+s.name+")")
			return ours && d.Mentions("EntityAlreadyExists")
		},
	}
	if owner, owned := storeOwner(ctx, pass, s.arn); owned {
		f.Title, f.Summary = "Store name is taken",
			fmt.Sprintf("%s belongs to %s, so apply will fail", s, nameOf(owner))
		f.Advice = owner.WorkspaceAdvice() + "Give this store another name, or refer to the existing store. With two " +
			"owners, a destroy by either owner would delete the store."
		if owner.Is(addr) && pass.Plan.Stale && s.change.Action == tfplan.Create {
			f.Title = "Store created already"
			f.Summary = fmt.Sprintf("%s was created after the plan was made, so apply will fail", s)
			f.Advice, f.Sides.State = planAgain, "present"
		} else if owner.Is(addr) {
			f.Summary = fmt.Sprintf(
				"create_before_destroy creates %s again while its name is still taken, so apply will fail", s)
			f.Advice = "Give the new store another name."
		}
		return []detect.Finding{f}
	}
	if planned := s.change.After().Get("comment"); !detect.Equivalent(planned, s.liveComment()) {
		f.Evidence = append(f.Evidence, fmt.Sprintf("its comment is %s, and the configuration says %s",
			s.liveComment(), planned))
	}
	keys, all, obstacle := declaredKeys(ctx, pass, s)
	f.Evidence = slices.Concat(f.Evidence,
		clause("the store has the declared value for %s", all.equal),
		clause("the store has another value for %s", all.overwritten),
		clause("the store has %s that the _keys_exclusive does not list", all.deleted))
	switch {
	case s.change.Action != tfplan.Create:
		obstacle = addr.String() + " manages another store, which the plan replaces"
	case s.control.Status != "READY":
		obstacle = "its status is " + s.control.Status + ", and the run that is creating it may not have ended"
	}
	if obstacle != "" {
		f.Evidence = append(f.Evidence, "the store cannot be imported yet: "+obstacle)
		f.Advice = "Do not import the store without its live keys: the next apply would overwrite them " +
			"without showing it."
		return []detect.Finding{f}
	}
	adopt := fix.Fix{
		Kind: fix.KindImport, Risk: fix.Review, Title: "Import the store", Basis: s.arn,
		// The ID is the name, also where the provider keeps a UUID as id.
		Steps: importSteps(pass, append([]terraform.Import{{Address: addr, ID: s.name}}, keys...)...),
	}
	if len(keys) > 0 {
		adopt.Title += " with its declared keys"
	}
	if all.loses() {
		adopt.Afterwards = "The plan now shows an update that overwrites or deletes " +
			list(slices.Concat(all.overwritten, all.deleted)) + ". To keep the live keys, change the configuration."
	}
	f.Fixes = []fix.Fix{adopt}
	return []detect.Finding{f}
}

// liveComment is sensitive if the configured comment is.
func (s *store) liveComment() attr.Value {
	if s.change.After().Get("comment").IsSensitive() || s.change.Before().Get("comment").IsSensitive() {
		return attr.String(s.control.Comment).AsSensitive()
	}
	return attr.String(s.control.Comment)
}

// declaredKeys returns the imports of the writers whose keys exist, the writers' effect
// on those keys, and the reason, if any, why they cannot be imported.
func declaredKeys(
	ctx context.Context, pass *detect.Pass, s *store,
) (imports []terraform.Import, all impact, obstacle string) {
	for _, v := range s.views {
		for _, w := range lists.Where(v.writers, (*writer).arrives) {
			if err := v.unread(w); err != nil {
				return nil, impact{}, "its keys cannot be read: " + err.Error()
			}
			if i := v.impact(w); i.touches() {
				all = impact{
					append(all.equal, i.equal...), append(all.overwritten, i.overwritten...),
					append(all.deleted, i.deleted...),
				}
				if why := importObstacle(ctx, pass, s, w, i); why != "" {
					obstacle = why
				} else {
					imports = append(imports, importOf(s, w))
				}
			}
		}
	}
	return imports, all, obstacle
}
