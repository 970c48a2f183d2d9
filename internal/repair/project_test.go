package repair

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lab"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfstate"
)

func TestARootIsComparedWithEveryOtherStateButItsOwn(t *testing.T) {
	p := NewProject(lists.Map(strings.Fields("own twin copy sibling unread"), func(name string) Root {
		return Root{Name: name}
	}), ProjectOptions{})
	snapshot := func(place, lineage string, err error) *terraform.Snapshot {
		return &terraform.Snapshot{
			Backend: terraform.Backend{ID: place}, State: &tfstate.State{Lineage: lineage}, StateErr: err,
			Evaluator: eval.New(eval.Context{}),
		}
	}
	own := snapshot("here", "1", nil)
	for i, s := range []*terraform.Snapshot{
		own, snapshot("here", "1", nil), snapshot("there", "1", nil), snapshot("here", "2", nil),
		snapshot("far", "", errors.New("403")),
	} {
		p.members[i].remember(s)
	}
	p.members[2].remember(snapshot("there", "", errors.New("403"))) // its last good state still counts

	read, unread := p.members[0].others(own, nil)
	names := lists.Map(read, func(other detect.OtherRoot) string { return other.Name })
	if !slices.Equal(names, []string{"copy", "sibling"}) || !slices.Equal(unread, []string{"unread"}) {
		t.Errorf("it is compared with %q, and cannot be with %q", names, unread)
	}
	if order := p.repairOrder(); !slices.Equal(order, []int{4, 0, 1, 2, 3}) {
		t.Errorf("the roots are repaired in the order %v", order)
	}
}

func TestARootThatCannotBeOpenedStopsNoOther(t *testing.T) {
	broken := errors.New("broken")
	p := NewProject([]Root{
		{Name: "crashes", Options: func(context.Context) (Options, error) { panic("bug") }},
		{Name: "fails", Options: func(context.Context) (Options, error) { return Options{}, broken }},
	}, ProjectOptions{Jobs: 2})
	results, refusal := p.Fix(t.Context(), Policy{Expect: "abc"})
	if results[0].Err == nil || !errors.Is(results[1].Err, broken) || !errors.Is(refusal, ErrNotApproved) {
		t.Errorf("got %+v and %v", results, refusal)
	}
}

// This test defines a rule that has a step in another root.
func TestAFixWritesTwoRootsAndIsUndoneInBoth(t *testing.T) {
	t.Parallel()
	const config = `resource "terraform_data" "x" {}`
	x := addrs.Address{Type: "terraform_data", Name: "x"}
	top, stateDir := lab.NewStack(t), t.TempDir()
	stacks := []*lab.Stack{
		top.Root("app", lab.Main(config)), top.Root("network", lab.Main(config), lab.StartPostgres(t).Backend("n")),
	}
	var roots []Root
	var ids []string
	for _, stack := range stacks {
		stack.Apply()
		ids = append(ids, stack.State().Attr(x.String(), "id"))
		engine := runner.Options{Dir: stack.Dir, Env: stack.Environ(), Binary: stack.TerraformCommand().Path}
		options := func(context.Context) (Options, error) { return Options{Terraform: engine, StateDir: stateDir}, nil }
		roots = append(roots, Root{Name: filepath.Base(stack.Dir), Options: options})
	}
	both := fix.Fix{Kind: fix.KindForget, Steps: []fix.Step{
		fix.Forget{Root: "network", Addresses: []addrs.Address{x}}, fix.Forget{Addresses: []addrs.Address{x}},
	}}
	p := NewProject(roots, ProjectOptions{Jobs: 2})
	p.rules = []detect.Rule{{ID: "both", Severity: detect.Error,
		Run: func(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
			if pass.Dir != stacks[0].Dir || pass.State.Object(x) == nil {
				return nil, nil
			}
			return []detect.Finding{{Address: x, Fixes: []fix.Fix{both}}}, nil
		}}}

	results, err := p.Fix(t.Context(), Policy{})
	err = errors.Join(err, results[0].Err)
	if err != nil || results[0].Diagnosis.Findings[0].Status != StatusFixed {
		t.Fatalf("%v: %+v", err, results[0].Diagnosis)
	}
	for _, stack := range stacks {
		stack.WantPlan(lab.Changes{x.String(): "create"})
	}

	session, err := p.Open(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	preview, err := session.PreviewUndo(t.Context(), "")
	if err == nil {
		err = session.Undo(t.Context(), preview)
	}
	if err != nil {
		t.Fatal(err)
	}
	for i, stack := range stacks {
		if id := stack.State().Attr(x.String(), "id"); id != ids[i] {
			t.Errorf("%s has the object %s, not %s", stack.Dir, id, ids[i])
		}
	}
}
