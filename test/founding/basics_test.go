package founding_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

func TestHealthyStack(t *testing.T) {
	onEach(t, lab.Sample(engines...), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, lab.Case(lab.HalfMadeMountCase, lab.DescribeDeniedCase, lab.ExpiredTokenCase),
			lab.StartVault(t), lab.StartKVS(t), lab.StartGrafana(t), engine)
		stack.Apply()
		addUnrelatedChange(stack)
		files := stack.Snapshot()

		report := stack.Fix("--allow", "review", "--fail-on", "warning").Want(0)
		if got := report.Roots[0].Pending; got == nil || *got != (lab.Pending{Add: 1}) {
			t.Errorf("the pending changes are %v, want one to add", got)
		}
		files.WantUnchanged()
		if strays := stack.Elsewhere.Requests("*"); len(strays) > 0 {
			t.Errorf("these requests went astray: %v", strays)
		}
	})
}

func TestPlanFailsForAnotherReason(t *testing.T) {
	onEach(t, lab.Sample(vaultEngines...), func(t *testing.T, engine lab.Engine) {
		stack := lab.NewStack(t, engine, lab.Main("resource \"random_id\" \"x\" {\n  byte_length = local.missing\n}\n"))
		report := stack.Check()
		failed := report.Rule("plan-failed")
		if len(failed) != 1 || failed[0].Location.File != "main.tf" || failed[0].Location.Line != 2 {
			t.Fatalf("want one plan-failed at main.tf:2 from\n%s", report)
		}
		report.Want(2, failed[0].ID).WantOutput("Reference to undeclared local value")
	})
}

func TestCannotStart(t *testing.T) {
	t.Parallel()
	stack := lab.NewStack(t, lab.Main(`output "x" { value = 1 }`))
	for name, test := range map[string]struct {
		stack *lab.Stack
		args  []string
		want  string
	}{
		"no Terraform": {stack.With(lab.Env{"PATH": t.TempDir()}), []string{"check"}, "--terraform-bin"},
		"no files":     {stack.Root("empty"), []string{"check"}, ".tf"},
		"a bad flag":   {stack, []string{"check", "--frobnicate"}, "frobnicate"},
	} {
		t.Run(name, func(t *testing.T) {
			result := test.stack.For(t).Run(test.args...).WantExit(1).WantOutput(test.want)
			if strings.Count(result.Output(), "\n") != 1 {
				t.Errorf("want one line from\n%s", result)
			}
		})
	}
}
