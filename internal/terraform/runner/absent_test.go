package runner_test

import (
	"errors"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

func TestNoReadStoresAStateOverADeletedOne(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), lab.StartGCS(t)
	s := lab.NewStack(t, server, lab.Main(`resource "terraform_data" "a" {}`))
	root, err := runner.Open(ctx, runner.Options{Dir: s.Dir, Env: s.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	snapshot, err := root.Scan(ctx, runner.ScanOptions{NoPlan: true})
	if err != nil || snapshot.StateAbsent {
		t.Fatalf("the state that init stored was not read: %v", err)
	}

	server.Delete("default")
	planner := root.Planner(snapshot)
	_, schemaErr := planner.Schemas(ctx, []string{"terraform.io/builtin/terraform"})
	plan, planErr := planner.Speculate(ctx, terraform.PlanRequest{})
	_, pullErr := root.PullState(ctx)
	writer := runner.NewWriter(planner)
	if err := errors.Join(schemaErr, planErr, pullErr, writer.ProbeLock(ctx)); err != nil {
		t.Fatal(err)
	}
	if server.Has("default") || len(plan.Changes) != 1 {
		t.Fatalf("a state was stored, or the answers are wrong: %+v", plan)
	}

	s.Write("more.tf", `resource "terraform_data" "b" {}`)
	if err := writer.Apply(ctx, plan, nil); !errors.Is(err, runner.ErrPlanDiffers) {
		t.Errorf("a plan that has gained a change gives %v", err)
	}
}
