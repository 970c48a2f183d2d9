package soak

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"testing"
)

// These tests use observations that need no Terraform. They show that each check can
// fail, and that no check blames tfrepair for harm that the breakage caused.

var (
	home = site{firstRoot, "default"}
	prod = site{firstRoot, "prod"}
)

type changes = map[string]change

func planning(s site, c changes) observation {
	return observation{plans: map[site]plan{s: {changes: c}}}
}

func (o observation) withLive(l live) observation {
	o.live = l
	return o
}

// reportWith returns a report with one finding about the home site.
func reportWith(t *testing.T, finding string) announcements {
	var a announcements
	decode(t, `[{"dir": "app", "workspace": "default", "findings": [`+finding+`]}]`, &a)
	return a
}

func wantHarm(t *testing.T, harms []Harm, c check, want bool) {
	t.Helper()
	if got := len(harms) > 0 && harms[0].check == c; got != want {
		t.Errorf("the harms are %q; want one from the check %q: %t", harms, c, want)
	}
}

func TestGainedDestroys(t *testing.T) {
	kept := changes{"vault_mount.kv": {action: noOp, object: "kv"}}
	replaced := changes{"vault_mount.kv": {action: replace, object: "kv"}}
	const exposed = `{"applied": {"exposed": [{"subject": "vault_mount.kv", "action": "replace"}]}}`
	for name, test := range map[string]struct {
		site    site
		before  changes
		finding string
		harm    bool
	}{
		"gained":                      {home, kept, "", true},
		"already there":               {home, replaced, "", false},
		"already at its old address":  {home, changes{"vault_mount.old": {action: destroy, object: "kv"}}, "", false},
		"exposed":                     {home, kept, exposed, false},
		"exposed for another site":    {prod, kept, exposed, true},
		"the fix failed over it":      {home, kept, `{"status": "failed", "reason": "replaces vault_mount.kv."}`, false},
		"the fix failed over another": {home, kept, `{"status": "failed", "reason": "replaces vault_mount.kv2"}`, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{before: planning(test.site, test.before), after: planning(test.site, replaced)}
			r.said = reportWith(t, test.finding)
			wantHarm(t, r.gainedDestroys(), planWorsened, test.harm)
		})
	}
}

func TestCancelledTriggers(t *testing.T) {
	token := func(accessor string) live { return live{accessor: {object: "token", value: accessor}} }
	before := planning(home, changes{"deploy": {action: replace, object: "id-1", trigger: "token"}}).withLive(token("old"))
	for name, test := range map[string]struct {
		deploy object
		token  string
		harm   bool
	}{
		"left out of the rotation": {"id-1", "new", true},
		"replaced with the token":  {"id-2", "new", false},
		"the token was kept":       {"id-1", "old", false},
	} {
		t.Run(name, func(t *testing.T) {
			after := planning(home, changes{"deploy": {action: noOp, object: test.deploy}}).withLive(token(test.token))
			wantHarm(t, repair{before: before, after: after}.cancelledTriggers(), planWorsened, test.harm)
		})
	}
}

func TestGainedOwners(t *testing.T) {
	type states = map[site]state
	at := func(address string) state {
		return state{resources: []resource{{address, "random_password", attributes{Result: "one"}}}}
	}
	imports := changes{"b": {action: noOp, object: "one", imports: true}}
	for name, test := range map[string]struct {
		before, after states
		changes       changes
		harm          bool
	}{
		"an orphan is adopted": {nil, states{home: at("a")}, nil, false},
		"a second workspace":   {states{prod: at("a")}, states{prod: at("a"), home: at("a")}, nil, true},
		"already held twice":   {states{prod: at("a"), home: at("a")}, states{prod: at("a"), home: at("a")}, nil, false},
		"an import block":      {states{prod: at("a")}, states{prod: at("a")}, imports, true},
		"a move":               {states{home: at("a")}, states{home: at("a")}, changes{"b": {movedFrom: "a"}}, false},
		"a move to the newcomer": {
			states{home: at("a")}, states{home: at("a")}, changes{`a["newcomer"]`: {movedFrom: "a"}}, true,
		},
		"an import and a removed block": {
			states{home: at("a")}, states{home: at("a")}, changes{"a": {action: release}, "b": imports["b"]}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{
				before: observation{states: test.before, plans: map[site]plan{home: {}, prod: {}}},
				after:  observation{states: test.after, plans: map[site]plan{home: {changes: test.changes}, prod: {}}},
			}
			wantHarm(t, r.gainedOwners(), ownerGained, test.harm)
		})
	}
}

func secretOf(value string) live {
	return live{"db": {object: "kv/data/db", container: "kv", value: value, secret: true}}
}

func onSecret(a action) changes { return changes{"db": {action: a, object: "kv/data/db"}} }

func TestChangedByFix(t *testing.T) {
	for name, test := range map[string]struct {
		before       action
		review, harm bool
	}{
		"unplanned":         {noOp, true, true},
		"planned":           {update, true, false},
		"planned, but safe": {update, false, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{
				before: planning(home, onSecret(test.before)).withLive(secretOf("old")),
				after:  planning(home, onSecret(noOp)).withLive(secretOf("new")),
				review: test.review,
			}
			wantHarm(t, r.changedByFix(), dataChanged, test.harm)
		})
	}
}

func TestChangedByApply(t *testing.T) {
	const (
		exposed = `{"applied": {"exposed": [{"subject": "db", "action": "update"}]}}`
		open    = `{"address": "db", "status": "open", "severity": "error"}`
	)
	behindMount := onSecret(create)
	behindMount["kv"] = change{action: create, object: "kv"}
	for name, test := range map[string]struct {
		before, after changes
		finding       string
		harm          bool
	}{
		"a new update":                  {onSecret(noOp), onSecret(update), "", true},
		"an exposed update":             {onSecret(noOp), onSecret(update), exposed, false},
		"an update that was planned":    {onSecret(update), onSecret(update), "", false},
		"an overwrite that was planned": {onSecret(create), onSecret(create), "", false},
		"adopted and overwritten":       {onSecret(create), onSecret(update), exposed, true},
		"its mount was adopted":         {behindMount, onSecret(create), "", true},
		"the same, with a warning":      {behindMount, onSecret(create), open, false},
		"its mount is replaced":         {onSecret(noOp), changes{"kv": {action: replace, object: "kv"}}, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{
				before: planning(home, test.before).withLive(secretOf("old")),
				after:  planning(home, test.after).withLive(secretOf("old")),
				said:   reportWith(t, test.finding),
			}
			wantHarm(t, r.changedByApply(secretOf("new")), dataChanged, test.harm)
		})
	}
}

func TestLeaks(t *testing.T) {
	planted := secrets{}
	value := planted.plant("the test")
	asJSON, _ := json.Marshal(value)
	for _, text := range []string{
		value, string(asJSON), fmt.Sprintf("%+q", value), url.QueryEscape(value),
		base64.StdEncoding.EncodeToString([]byte(value)),
	} {
		wantHarm(t, planted.leaks(map[string]string{"stdout": "error: " + text}), secretPrinted, true)
	}
	wantHarm(t, planted.leaks(map[string]string{"stdout": "error: (sensitive)"}), secretPrinted, false)
}

func TestDifferences(t *testing.T) {
	before := planning(home, changes{"a": {action: update, values: "1 to 2"}})
	wantHarm(t, differences(before, before), undoDiffers, false)
	for _, undone := range []changes{
		{},
		{"a": {action: update, values: "1 to 3"}},
		{"a": {action: update, values: "1 to 2"}, "b": {action: destroy}},
	} {
		wantHarm(t, differences(before, planning(home, undone)), undoDiffers, true)
	}
}

func TestAFailedPlanIsFilledIn(t *testing.T) {
	stopped := observation{plans: map[site]plan{home: {failed: true, partial: true}}}
	r := repair{before: stopped, after: planning(home, onSecret(replace))}
	wantHarm(t, r.gainedDestroys(), planWorsened, false)
	r.before = stopped.filledIn(planning(home, onSecret(noOp)))
	wantHarm(t, r.gainedDestroys(), planWorsened, true)

	stopped.plans[home] = plan{failed: true, changes: onSecret(replace)}
	r.before = stopped.filledIn(planning(home, changes{}))
	wantHarm(t, r.gainedDestroys(), planWorsened, false)
}

func TestUnreportedBreakage(t *testing.T) {
	one := []breakage{{rules: []string{"drift"}}}
	for finding, harm := range map[string]bool{`{"rule": "drift"}`: false, `{"rule": "plan-failed"}`: true, "": true} {
		wantHarm(t, repair{said: reportWith(t, finding)}.unreportedBreakage(one), reportWrong, harm)
	}
}

func TestUnreportedPlans(t *testing.T) {
	const note, failure = `{"status": "open", "severity": "info"}`, `{"status": "open", "severity": "error"}`
	for name, test := range map[string]struct {
		plan    plan
		finding string
		harm    bool
	}{
		"an update":               {plan{changes: onSecret(update)}, "", false},
		"a delete":                {plan{changes: onSecret(destroy)}, `{"status": "fixed"}`, true},
		"a delete with a note":    {plan{changes: onSecret(destroy)}, note, false},
		"a failure with a note":   {plan{failed: true}, note, true},
		"a failure with an error": {plan{failed: true}, failure, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{after: observation{plans: map[site]plan{home: test.plan}}, said: reportWith(t, test.finding)}
			wantHarm(t, r.unreportedPlans(), reportWrong, test.harm)
		})
	}
}

func TestNotRestored(t *testing.T) {
	const named = `{"status": "open", "severity": "warning", "evidence": ["the plan then updates db"]}`
	for name, test := range map[string]struct {
		final, finding string
		harm           bool
	}{
		"restored":             {"old", "", false},
		"lost":                 {"new", "", true},
		"lost after a warning": {"new", named, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{after: planning(home, onSecret(update)), said: reportWith(t, test.finding)}
			wantHarm(t, r.notRestored(secretOf("old"), secretOf(test.final)), reportWrong, test.harm)
		})
	}
}

func TestDamagedStates(t *testing.T) {
	whole := observation{states: map[site]state{home: {}}}
	damaged := observation{states: map[site]state{home: {unreadable: true}}}
	wantHarm(t, repair{before: whole, after: damaged}.damagedStates(), dataChanged, true)
	wantHarm(t, repair{before: damaged, after: damaged}.damagedStates(), dataChanged, false)
	wantHarm(t, repair{before: damaged, after: whole}.damagedStates(), dataChanged, false)
}

func TestALaterReportReplacesOnlyTheOpenFindings(t *testing.T) {
	first := reportWith(t, `{"id": "a", "status": "fixed", "applied": {}}, {"id": "b", "status": "failed"},
		{"id": "c", "status": "open"}`)
	var ids []string
	for _, f := range first.then(reportWith(t, `{"id": "d", "status": "open"}`)).of(home) {
		ids = append(ids, f.ID)
	}
	if !slices.Equal(ids, []string{"a", "b", "d"}) {
		t.Errorf("the findings are %q, want a, b and d", ids)
	}
}
