package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

func findMissing(ctx context.Context, s *scan, r *resource) {
	if !s.inDoubt(r) {
		return
	}
	scope := r.stored.scope
	t, ok := s.table(ctx, scope, r.table)
	if !ok {
		return
	}
	_, there := t.at(r.stored.path)
	if _, moved := t.movedTo(r); there || moved {
		return
	}
	inside := s.storedInside(r)
	entries := append([]addrs.Address{r.entry.Address}, inside...)
	fails := slices.ContainsFunc(entries, s.fails)
	if !fails && (r.tainted() || s.Config.Resource(r.addr) == nil) {
		return // the plan would remove the entry in any case
	}
	was := nameOf(r.table, r.stored.path)
	f := detect.Finding{
		Severity: detect.Warning, Address: r.addr, Covers: inside,
		Summary:  was + " is in the state but gone from Vault, so apply will create an empty mount",
		Evidence: []string{"Vault has no mount there"},
		Sides:    detect.Sides{Config: was, State: was, Live: "gone"},
		Advice: "The new mount will not have the old data. If you need that data, " +
			"restore it from a snapshot of Vault.",
	}
	risk := fix.Safe
	if r.accessor != "" {
		f.Evidence = append(f.Evidence, "its accessor "+r.accessor+" is not at any other path")
	} else if destinations := s.possibleMoves(ctx, r, t); len(destinations) > 0 {
		risk = fix.Review
		f.Evidence = append(f.Evidence,
			"the state has no accessor for the mount, so it may have been moved to "+strings.Join(destinations, " or "))
	}
	if fails {
		f.Severity, f.Explains = detect.Error, s.blamedOn(entries...)
		f.Summary = was + " is in the state but gone from Vault, and the provider fails when it reads the mount"
	}
	if s.crashedIn(r.addr) {
		f.Evidence = append(f.Evidence,
			"the provider crashed in this resource's code; the other resources that Terraform names are not at fault")
	}
	if len(inside) > 0 {
		f.Evidence = append(f.Evidence, "these objects are gone with the mount: "+and(words.Of(inside)))
	}
	if r.table == vaultapi.Auth {
		f.Advice += " Identity aliases that this root does not manage will still point at the old accessor."
	}
	f.Fixes = []fix.Fix{{
		Kind: fix.KindForget, Risk: risk, Title: "Forget the mount, so that apply creates it again",
		Basis: r.accessor,
		Steps: []fix.Step{fix.Forget{Addresses: entries}},
	}}
	if r.does(tfplan.Create) && !fails {
		f.Fixes = append(f.Fixes, s.recreate(r, inside))
	}
	switch known := s.serverEvidence(ctx, scope.Provider); {
	case r.entry.Provider != scope.Provider:
		markWrongServer(&f, fmt.Sprintf(
			"the mount was created with provider %s and the resource now uses %s, "+
				"so the mount may still exist on another server",
			r.entry.Provider, scope.Provider))
	case known == detect.ServerIdentified:
		f.Evidence = append(f.Evidence, "other objects in this state exist on the same server, "+
			"so this is the right server")
	case known != detect.ServerContradicted: // s.report handles a contradicted server
		markWrongServer(&f, "nothing else in this state shows that this is the right server")
	}
	s.report(ctx, scope, f)
}

// possibleMoves names the mounts of a resource's type that are in no state.
func (s *scan) possibleMoves(ctx context.Context, r *resource, t *table) []string {
	var names []string
	for _, m := range t.mounts {
		sameType := m.Table != vaultapi.Audit && slices.Contains(r.vaultTypes(r.entry.Attributes()), m.Type)
		if sameType && !s.accountedFor(ctx, r.stored.scope, m) {
			names = append(names, name(m))
		}
	}
	return names
}

// recreate returns the fix that applies the creates of a mount and of the objects that were inside it.
func (s *scan) recreate(r *resource, inside []addrs.Address) fix.Fix {
	var apply fix.Apply
	for _, addr := range append([]addrs.Address{r.addr}, inside...) {
		if change := s.Plan.Change(addr); change != nil && change.Action == tfplan.Create {
			apply.Intents = append(apply.Intents, fix.Intent{Address: addr, Actions: []tfplan.Action{tfplan.Create}})
		}
	}
	return fix.Fix{
		Kind: fix.KindApply, Risk: fix.Review, Basis: r.accessor, Steps: []fix.Step{apply},
		Title: fmt.Sprintf("Create %s again, empty", nameOf(r.table, r.planned.path)),
	}
}
