package resource

import (
	"context"
	"maps"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
)

var renamedRule = detect.Rule{
	ID: "resource-renamed", Title: "Renamed", Severity: detect.Warning,
	Kinds:            []fix.Kind{fix.KindEdit, fix.KindMove, fix.KindReimport, fix.KindTransfer, fix.KindApply},
	ProviderConfirms: true,
	Doc: "The plan destroys an object at one address and creates the same object at another address.\n\n" +
		"That happens when a resource is renamed, moves into or out of a module, or changes from `count` to " +
		"`for_each`. A delete and a create are paired if they have the same provider configuration, and agree in " +
		"every known attribute or in the name that is the object's ID. Objects with equal attributes are paired by " +
		"their keys, or through the resources that use them. The finding is an error for a type that holds data.\n\n" +
		"The rule also finds a shifted `count`, where each instance would get the values of another index, and a " +
		"shift that a failed apply left unfinished. It finds an object whose resource type has changed. With " +
		"`--recursive`, it finds an object that moves to another root.\n\n" +
		"`edit` adds a `moved` block, which applies to every workspace. `move` moves the object in this workspace's " +
		"state only. `reimport` changes the object's type where a `moved` block cannot. `transfer` moves the object " +
		"to another root's state. `apply` restores a name that a half-applied shift changed. `--fix` does not act on " +
		"an ambiguous match: choose the new address in the app, or give it with `--pair`.",
	// The rules for a service would report a rename as one lost object and one orphan.
	Precedes: detect.FamilyVault,
	Run:      renamed,
}

func renamed(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	search, findings := newRenameSearch(ctx, pass)
	renames, unfollowed := search.run(ctx)
	between, unplanned := findExchange(ctx, search, renames)
	var nearElsewhere map[addrs.Address][]nearMatch
	var transfers []detect.Finding
	if between != nil {
		between.contest(renames)
		transfers = between.findings(ctx)
	}
	findings = append(findings, renameFindings(ctx, pass, renames)...)
	findings = append(findings, retypeFindings(ctx, pass, findRetypes(search, coveredBy(findings, transfers)))...)
	if unfollowed != nil {
		findings = append(findings,
			detect.NotChecked("renames", "for renames of resources that depend on the renamed resources", unfollowed))
	}
	covered := coveredBy(findings, transfers)
	findings = append(findings, search.dictated.unapplied(pass, covered)...)
	if pass.Verbose {
		if between != nil {
			nearElsewhere = between.nearMatches()
		}
		findings = append(findings, nearMatches(pass, covered, nearElsewhere)...)
	}
	return slices.Concat(findings, transfers, unplanned), nil
}

// newRenameSearch also returns the findings of the shifts, which come before any other pairing.
func newRenameSearch(ctx context.Context, pass *detect.Pass) (*renameSearch, []detect.Finding) {
	dictated := userPairsOf(pass)
	shifts := lists.Map(findShifts(ctx, pass, dictated), func(s *shift) detect.Finding { return s.finding(pass) })
	return &renameSearch{pass, dictated, coveredBy(shifts)}, shifts
}

func coveredBy(findings ...[]detect.Finding) map[addrs.Address]bool {
	covered := map[addrs.Address]bool{}
	for _, f := range slices.Concat(findings...) {
		maps.Copy(covered, lists.Set(f.Covers))
	}
	return covered
}
