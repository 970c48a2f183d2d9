package ui

import (
	"fmt"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/repair"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

func samplePlan() *repair.Plan {
	return &repair.Plan{Changes: []repair.PlannedChange{
		{
			Address: address("vault_mount.kv"), Action: tfplan.Update, Findings: []string{driftID},
			Attributes: []repair.PlannedAttribute{{
				Name: "description", Before: `"do not touch"`, After: `"app secrets"`,
			}},
		},
		{Address: address("vault_policy.new"), MovedFrom: address("vault_policy.old"), Action: tfplan.NoOp},
		{
			Address: address(`module.db["orders"].postgresql_database.db`), Action: tfplan.Replace, Loses: "rows",
			Location: addrs.Location{File: "db/main.tf", Line: 3}, Reasons: []string{"var.encoding has changed"},
			Cause: []detect.Link{{Address: "var.encoding", To: `"UTF8"`}, {Address: "db", Attribute: "encoding"}},
			Attributes: []repair.PlannedAttribute{
				{Name: "encoding", Before: `"LATIN1"`, After: `"UTF8"`, Forces: true},
				{Name: "id", Before: `"orders"`, After: "(known after apply)"},
			},
		},
		{
			Address: address(`module.db["orders"].module.login.random_password.p`), Action: tfplan.Create,
			Attributes: []repair.PlannedAttribute{{Name: "length", After: "32"}},
		},
		{
			Address: address(`module.old.random_pet.p`), Action: tfplan.Delete,
			Attributes: []repair.PlannedAttribute{{Name: "id", Before: `"calm-owl"`}},
		},
	}}
}

func TestThePlanIsATreeByModule(t *testing.T) {
	s := &fakeSession{findings: sample(), plan: samplePlan()}
	d := diagnose(t, s)
	wantEqual(t, "plans described before p", 0, s.called("plan"))
	d.press("p", "jjj")
	d.golden("plan")
	d.resize(160, 20)
	d.golden("plan-wide")

	d.press("o")
	d.wantNo("module.login")
	d.press("/", "LENGTH 32", "enter")
	d.want("module.login", "random_password.p", "1 create")
	d.wantNo("vault_mount.kv", "module.old", "1 delete")
	d.press("esc", "O")
	d.want("▸ module.old", "vault_mount.kv")
	d.wantNo("random_pet")

	d.want("Changed outside Terraform")
	d.press("enter")
	wantEqual(t, "the finding that enter leads to", driftID, d.root.page.current().ID())
	d.want("Findings")
}

func TestAPlanThatFailsSaysSo(t *testing.T) {
	s := &fakeSession{}
	d := diagnose(t, s)
	d.press("p")
	d.want("The plan failed")
	s.plan = samplePlan()
	s.plan.Partial = true
	d.press("esc", "p")
	d.want("The plan fails", "vault_mount.kv")
}

func largePlan(n int) *repair.Plan {
	var plan repair.Plan
	for i := range n {
		plan.Changes = append(plan.Changes, repair.PlannedChange{
			Address: address(fmt.Sprintf(`module.team["t%d"].vault_policy.the_long_name_of_a_policy[%d]`,
				i/50, i%50)),
			Action:     tfplan.Update,
			Attributes: []repair.PlannedAttribute{{Name: "policy", Before: `"a"`, After: `"b"`}},
		})
	}
	return &plan
}

func TestAFrameOfThePlanCostsTheSameWithManyChanges(t *testing.T) {
	cost := func(n int) float64 {
		d := diagnose(t, &fakeSession{plan: largePlan(n)})
		d.press("p", "G")
		d.want(fmt.Sprintf("%d update", n), "[49]")
		return testing.AllocsPerRun(10, func() { d.strike("k", "j") })
	}
	if few, lots := cost(50), cost(5000); lots > 1.2*few {
		t.Errorf("two keys make %.0f allocations with 5,000 changes, and %.0f with 50", lots, few)
	}
}

func BenchmarkKeyAmong5000Changes(b *testing.B) {
	for name, keys := range map[string]struct{ first, repeated []string }{
		"move":   {[]string{"p"}, []string{"j", "k"}},
		"search": {[]string{"p", "/"}, []string{"7", "ctrl+u"}},
		"fold":   {[]string{"p"}, []string{"O", "O"}},
	} {
		b.Run(name, func(b *testing.B) {
			d := diagnose(b, &fakeSession{plan: largePlan(5000)})
			d.resize(160, 50)
			d.press(keys.first...)
			for b.Loop() {
				d.strike(keys.repeated...)
				d.View()
			}
		})
	}
}
