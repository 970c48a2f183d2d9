package adopt

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
)

// replay loads a recording of a real run, which `go test ./test/adopt -update` makes.
func replay(t *testing.T, name string) *terraform.Snapshot {
	t.Helper()
	snapshot := detecttest.Replay(t, name).Snapshot
	snapshot.Engine.Version = "1.5.7"
	return snapshot
}

// proposed returns a search with its first candidates, and the real plan of them.
func proposed(t *testing.T, name string) (*search, *tfplan.Plan) {
	t.Helper()
	x := newSearch(t.Context(), detecttest.Pass(replay(t, name), detect.Options{Adopt: true}))
	x.propose(t.Context())
	return x, replay(t, name+"-imported").Plan
}

func createAt(t *testing.T, x *search, address string) *plannedCreate {
	t.Helper()
	addr, err := addrs.ParseAddress(address)
	if err != nil || x.at[addr] == nil {
		t.Fatalf("%s is not searched for: %v", address, err)
	}
	return x.at[addr]
}

func TestADependentOfAFailedImportKeepsItsTurn(t *testing.T) {
	x, plan := proposed(t, "dependents")
	x.recordPlan(plan, x.trials())
	if v := x.classifier().classify(createAt(t, x, "postgresql_role.absent")); v.outcome != notFound {
		t.Errorf("the absent role: %v", v)
	}
	if s := createAt(t, x, `module.team["red"].postgresql_role.this`); s.trial == nil || len(s.attempts) > 0 {
		t.Errorf("the plan never tried the dependent, but it has the attempts %v", s.attempts)
	}

	// The failure no longer comes from a candidate, so getting the same plan again must end the search.
	x.recordPlan(plan, x.trials())
	v := x.classifier().classify(createAt(t, x, `module.team["red"].postgresql_role.this`))
	if len(x.trials()) > 0 || v.outcome != untried {
		t.Errorf("a dependent that no plan reaches: %v", v)
	}
}

func TestAFailedReadIsNotAnAbsence(t *testing.T) {
	for _, summary := range []string{
		`reading role absent: AccessDenied`,
		`reading role absent: 403: not found or forbidden`,
		`reading role absent: dial tcp: lookup db.test: no such host`,
		`configuration file not found`, // which is not about the candidate
	} {
		x, plan := proposed(t, "dependents")
		plan.Diagnostics = tfdiags.Diagnostics{{Summary: summary}}
		x.recordPlan(plan, x.trials())
		v := x.classifier().classify(createAt(t, x, "postgresql_role.absent"))
		if v.outcome != untried || !strings.Contains(v.reason.Error(), summary) {
			t.Errorf("%s: got %v", summary, v)
		}
	}
}

func TestACrashIsNarrowedToOneCandidate(t *testing.T) {
	x, plan := proposed(t, "password")
	// The trace of the panic is not always there.
	crash := &tfplan.Plan{Missing: true, Diagnostics: tfdiags.Diagnostics{{Summary: "Plugin did not respond"}}}
	culprit := createAt(t, x, "postgresql_role.billing")
	for trials := x.trials(); len(trials) > 0; trials = x.trials() {
		if slices.Contains(trials, culprit) {
			x.recordPlan(crash, trials)
		} else {
			x.recordPlan(plan, trials)
		}
	}
	b := x.classifier()
	bad, good := b.classify(culprit), b.classify(createAt(t, x, "postgresql_database.billing"))
	if bad.outcome != untried || good.outcome != found {
		t.Errorf("got %v for the candidate that crashes, and %v for the other", bad, good)
	}
}

func TestALostPasswordRefusesOnlyItsRole(t *testing.T) {
	x, plan := proposed(t, "password")
	x.recordPlan(plan, x.trials())
	findings := x.findings()
	if len(findings) != 2 {
		t.Fatalf("got %d findings, want the database's and the role's", len(findings))
	}
	if database := findings[0]; len(database.Fixes) != 2 || len(database.Fixes[0].Needs) > 0 {
		t.Errorf("the database takes only the role's name, but has the fixes %v", database.Fixes)
	}
	if role := findings[1]; len(role.Fixes) > 0 || !strings.Contains(role.Summary, "random_password.billing") {
		t.Errorf("the role: %s, with the fixes %v", role.Summary, role.Fixes)
	}
}

func TestNothingIsImportedOverAStaleEntry(t *testing.T) {
	snapshot := replay(t, "password")
	var err error
	snapshot.State, err = tfstate.Parse([]byte(`{"version": 4, "resources": [
{"mode": "managed", "type": "postgresql_role", "name": "billing", "instances": [{}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	findings, err := run(t.Context(),
		detecttest.Pass(snapshot, detect.Options{Log: logOf(t, "postgresql_role.billing: Creating...")}))
	if err != nil || len(findings) != 1 || !strings.Contains(findings[0].Advice, "state rm postgresql_role.billing") {
		t.Errorf("got %v, %v", findings, err)
	}
}

// A recorded snapshot cannot plan, so each of these would fail if it tried to.
func TestNoPlanIsMadeUnlessAskedFor(t *testing.T) {
	saved := replay(t, "password")
	saved.Plan.Saved = true
	covered := detecttest.Pass(replay(t, "password"), detect.Options{Adopt: true})
	covered.Covered = func(addrs.Address) bool { return true }
	for name, tt := range map[string]struct {
		pass      *detect.Pass
		unchecked int
	}{
		"off": {detecttest.Pass(replay(t, "password"), detect.Options{}), 0},
		"an unrelated log": {
			detecttest.Pass(replay(t, "password"), detect.Options{Log: logOf(t, "a_b.c: Creating...")}), 0,
		},
		"covered":           {covered, 0},
		"with a saved plan": {detecttest.Pass(saved, detect.Options{Adopt: true}), 2},
	} {
		findings, err := run(t.Context(), tt.pass)
		checked := slices.ContainsFunc(findings, func(f detect.Finding) bool { return f.Rule != detect.Unchecked })
		if err != nil || len(findings) != tt.unchecked || checked {
			t.Errorf("%s: got %v, %v", name, findings, err)
		}
	}
}

// The failed import of the second mount leaves it out of the plan, and try() then gives null.
func TestAnArgumentIsNotTakenForNullAfterAFailedPlan(t *testing.T) {
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue+`
import_id "a_role" { ids = ["${coalesce(backend, "default")}/${name}"] }`), nil)
	if err != nil {
		t.Fatal(err)
	}
	s := &script{t: t, resources: []scripted{
		{address: "a_named.mount[0]", id: "m0", values: fields{"name": "m0"}},
		{address: "a_named.mount[1]", values: fields{"name": "m1"}},
		{
			address: "a_role.web", id: "default/web", values: fields{"name": "web"},
			takes: map[string]string{"backend": "a_named.mount[1]"}, live: fields{"backend": "default"},
		},
	}}
	got := verdicts(s.findings(`
resource "a_named" "mount" {
  count = 2
  name  = "m${count.index}"
}
resource "a_role" "web" {
  name    = "web"
  backend = try("${a_named.mount[0].id}-${a_named.mount[1].id}", null)
}`, detect.Options{Project: project}))
	if got["a_named.mount[0]"] != "import m0" || got["a_role.web"] != "" {
		t.Errorf("got %v", got)
	}
}
