package soak

import (
	"slices"
	"testing"

	"tfrepair/internal/lab"
)

// These scenarios are written out, so that a change to the generator does not change them.
// Each has a different seed, since the seed is a part of the names in Vault.

// scenarioOf returns a scenario with the breakages that have these stories. They must all fit one variant.
func scenarioOf(t *testing.T, seed uint64, l layout, o options, stories ...string) Scenario {
	t.Helper()
	const variants = 30 // the number of forms of every breakage divides this
	for v := range variant(variants) {
		breakages := slices.DeleteFunc(slices.Clone(catalogue), func(b breakage) bool {
			return !slices.Contains(stories, b.describe(v))
		})
		if len(breakages) == len(stories) {
			s := Scenario{Seed: seed, layout: l, breakages: breakages, options: o, variant: v}
			s.applyNeeds()
			return s
		}
	}
	t.Fatalf("the catalogue does not have %q", stories)
	return Scenario{}
}

// Release 8fab03f does harm in each of these scenarios.
func TestHarmsOfTheRelease(t *testing.T) {
	t.Parallel()
	runAll(t, []testCase{{
		name: "it adopts secrets that the apply then overwrites",
		scenario: scenarioOf(t, 1, layout{
			Placement: inRoot, Backend: localBackend, Keys: [2]string{"*.example.com", "a.b[0]"},
			Moved: applied, Import: applied, Triggers: true,
		}, options{review: true}, "the state is lost, entirely"),
	}, {
		name: "its safe fix revokes a working token and cancels a triggered replacement",
		scenario: scenarioOf(t, 2, layout{
			Placement: moduleInside, Backend: pgBackend, Keys: [2]string{"plain", "ключ"},
			Import: pending, Triggers: true,
		}, options{}, "an edit replaces the token"),
	}, {
		name: "it writes a secret into a file and gives a password to another user",
		scenario: scenarioOf(t, 3, layout{Placement: inRoot, Backend: pgBackend, Keys: [2]string{`say "hi"`, "plain"}},
			options{review: true, use: "edit"}, "someone pastes a secret into the description of the KV mount",
			"one user leaves and another joins", "an edit replaces the token"),
		fix: "drift/edit", undone: true,
	}})
}

// The search found each of these harms.
func TestHarmsThatWereFound(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	runAll(t, []testCase{{
		name: "the merge of a state cannot be undone after the later repairs are undone",
		scenario: scenarioOf(t, 1, layout{Placement: inRoot, Keys: [2]string{"a.b[0]", "${x}"}}, options{review: true},
			"a count shifts, since "+teamLeaves, "a merge leaves conflict markers in the state, "+withoutBase,
			"a dependency in the state closes a cycle"),
		fix: "state-corrupt/restore", undone: true,
	}})
}

// singleBreakages gives the fix that must run for a breakage, with the --use that it needs.
var singleBreakages = []struct {
	placement       placement
	story, use, fix string
}{
	{inRoot, "a count shifts, since " + teamLeaves, "", "resource-renamed/move"},
	{moduleBeside, "a count shifts, since " + teamJoins, "", "resource-renamed/move"},
	{linkedFile, "for_each replaces count", "", "resource-renamed/edit"},
	{moduleInside, "some resources move to a new root", "", "resource-renamed/transfer"},
	{moduleLinked, "a tfvars edit replaces the passwords", "edit", "resource-at-risk/edit"},
	{inRoot, "an edit replaces an ID that holds no data", "ignore", "resource-replaced/ignore"},
	{moduleBeside, "an import block renames the KV mount", "", "resource-shared/forget"},
	{linkedFile, "one of two blocks for the same policy is removed", "", "resource-shared/forget"},
	{moduleInside, "a new, empty workspace is selected", "", ""},
	{moduleLinked, "a root gets the tfvars file of another root", "", ""},
	{inRoot, "someone changes two attributes of the KV mount", "ignore", "drift/ignore"},
	{moduleInside, "an argument calls timestamp()", "", "diff-perpetual/ignore"},
	{moduleInside, "Vault stores a duration in another format", "", "diff-perpetual/edit"},
	{moduleInside, "a for_each needs a value that is not applied yet", "", "value-unknown/apply"},
	{moduleLinked, "the state names another source for a provider", "", "provider-changed/rebind"},
	{inRoot, "the state has an attribute that the provider cannot decode", "", "resource-unreadable/patch"},
	{moduleBeside, "the state has a type that the provider no longer has", "", "resource-unreadable/reimport"},
	{linkedFile, moveToItself, "", "move-invalid/edit"},
	{moduleInside, removedButThere, "edit", "move-invalid/edit"},
	{moduleLinked, importToNowhere, "edit", "move-invalid/edit"},
	{inRoot, "an old state is pushed over a rotated password", "", "state-lost/restore"},
	{moduleBeside, "passwords and secrets are removed from a state that has backups", "", "state-lost/restore"},
	{linkedFile, "a data source reads a secret that does not exist", "", ""},
	{moduleInside, "a root reads an output that another root has not saved", "", "reference-missing/refresh"},
	{moduleLinked, "the KV mount depends on its own secret", "", ""},
	{inRoot, "a dependency in the state closes a cycle", "", "dependency-cycle/patch"},
	{inRoot, "a Helm upgrade is killed", "", "release-stuck/unlock"},
	{moduleInside, "a Helm install is killed", "", "release-stuck/unlock"},
	{inRoot, "a finalizer blocks the deletion of a ConfigMap", "", ""},
	{linkedFile, "a finalizer blocks the deletion of a namespace", "", ""},
	{moduleBeside, "a new ConfigMap already exists", "", "resource-orphaned/import"},
	{inRoot, "a new Secret already exists", "", ""},
	{moduleLinked, "the ConfigMap gets a new type", "reimport", "resource-renamed/reimport"},
	{inRoot, "an apply changes a file that its plan has read, once", "", ""},
	{moduleBeside, "an apply changes a file that its plan has read, every time", "", ""},
	{moduleBeside, "a root removes an output that another root reads", "", ""},
	{moduleInside, "two resources set the members of one group", "", "diff-perpetual/ignore"},
	{inRoot, "a data source that waits for a change replaces a password", "apply", "resource-at-risk/apply"},
	{moduleInside, "a moved block names an address that is taken", "", "move-invalid/forget"},
	{linkedFile, "the state has a data source of a provider that no longer exists", "", "provider-changed/forget"},
	{inRoot, "a merge leaves conflict markers in the state, without the base", "", "state-corrupt/restore"},
	{moduleLinked, "a merge leaves conflict markers in the state, with the base", "", "state-corrupt/restore"},
	{inRoot, "a remote state is truncated", "", ""},
	{moduleBeside, "a killed apply leaves its lock", "", "state-locked/unlock"},
	{moduleInside, "prevent_destroy stops the replacement of the passwords", "ignore", "resource-at-risk/ignore"},
	{inRoot, "a module that configures its providers is removed", "", "resource-unreadable/rebind"},
	{linkedFile, "resources leave a module that configures its providers", "", "resource-unreadable/edit"},
	{moduleBeside, "the lock file has only another platform's hashes", "", "not-initialized/relock"},
	{inRoot, "a provider cannot be executed", "", ""},
	{moduleInside, "the backend block names an empty location", "", ""},
	{moduleBeside, "a CA whose request was recovered is signed again", "", ""},
}

// A search that never runs a fix cannot find a harmful one. This test shows that each
// of the single breakages leads to its fix, or at least to its finding if it has no fix.
func TestBreakagesLeadToTheirFixes(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	var cases []testCase
	for i, c := range singleBreakages {
		l := layout{Placement: c.placement, Backend: localBackend, Keys: [2]string{"plain", "a.b[0]"}}
		scenario := scenarioOf(t, uint64(i), l, options{review: true, use: c.use}, c.story)
		cases = append(cases, testCase{name: c.story, scenario: scenario, fix: c.fix})
	}
	runAll(t, cases)
}
