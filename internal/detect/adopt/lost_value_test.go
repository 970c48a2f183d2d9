package adopt

import (
	"context"
	"testing"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfplan"
)

// A petScript lists the objects of a_named, and plans other resources once the state has the recovered pet.
type petScript struct {
	*script
	recovered *script
}

func (p petScript) SpeculateImports(
	ctx context.Context, request terraform.PlanRequest, imports []terraform.Import,
) (*tfplan.Plan, error) {
	if request.Overlay.State != nil {
		return p.recovered.SpeculateImports(ctx, request, imports)
	}
	return p.script.SpeculateImports(ctx, request, imports)
}

func (petScript) Schemas(context.Context, []string) (map[string]terraform.Schema, error) {
	schema := terraform.Schema{Lists: map[string]terraform.Parameters{"a_named": {}}}
	return map[string]terraform.Schema{"registry.terraform.io/hashicorp/a": schema}, nil
}

func (petScript) ResourceSchemas(context.Context) (terraform.ResourceSchemas, error) {
	return terraform.ResourceSchemas{}, nil
}

// petFixes returns the fixes for a lost pet with that value. The objects are as they would be planned with the value.
func petFixes(t *testing.T, value, blocks, listed string, objects ...scripted) []fix.Fix {
	t.Helper()
	project, err := config.Parse(config.Name, []byte(nextApplyCatalogue), nil)
	if err != nil {
		t.Fatal(err)
	}
	pet := scripted{address: "random_pet.x", values: fields{"length": 2, "separator": "-"}}
	lost := &script{t: t, resources: []scripted{pet}}
	for _, object := range objects {
		lost.resources = append(lost.resources,
			scripted{address: object.address, computed: []string{"name", "tags"}})
	}
	for _, object := range detecttest.Value(t, listed).Items() {
		lost.listed = append(lost.listed, terraform.Listed{Attributes: object, Identity: object})
	}
	pet.id, pet.inState = value, true
	pass := lost.pass(`resource "random_pet" "x" {}`+blocks, detect.Options{Adopt: true, Project: project})
	pass.Engine.Version = "1.15.5"
	pass.Planner = petScript{lost, &script{t: t, resources: append([]scripted{pet}, objects...)}}
	return detecttest.Run(t, Rules()[0], pass)[pet.address].Fixes
}

func TestAMajorityOutweighsANewObjectButNotAForeignOne(t *testing.T) {
	const blocks = `
resource "a_named" "logs" { name = "logs-${random_pet.x.id}" }
resource "a_named" "jobs" { name = "jobs-${random_pet.x.id}" }
resource "a_named" "data" {
  name = "data-${random_pet.x.id}"
  tags = { Environment = "staging" }
}`
	const listed = `[{"name": "logs-happy-dog"}, {"name": "jobs-happy-dog"}, {"name": "x", "tags": {"a": "b"}}]`
	named := func(kind string) scripted {
		return scripted{address: "a_named." + kind, id: kind + "-happy-dog", values: fields{"name": kind + "-happy-dog"}}
	}
	foreign := named("data")
	foreign.values["tags"], foreign.live = fields{"Environment": "staging"}, fields{"tags": fields{"Environment": "prod"}}
	absent := foreign
	absent.id = ""
	if got := petFixes(t, "happy-dog", blocks, listed, named("logs"), named("jobs"), absent); len(got) != 1 {
		t.Errorf("with a new object: got %v", got)
	}
	if got := petFixes(t, "happy-dog", blocks, listed, named("logs"), named("jobs"), foreign); len(got) != 0 {
		t.Errorf("with an object of another environment: got %v", got)
	}
}

func TestATagWhoseKeyHasTheLostValueIsNoSignOfOwnership(t *testing.T) {
	got := petFixes(t, "prod-logs", `
resource "a_named" "app" {
  name = "app-${random_pet.x.id}"
  tags = { "cluster/${random_pet.x.id}" = "shared" }
}`, `[{"name": "app-prod-logs"}, {"name": "x", "tags": {"a": "b"}}]`, scripted{
		address: "a_named.app", id: "app-prod-logs", live: fields{"tags": fields{}},
		values: fields{"name": "app-prod-logs", "tags": fields{"cluster/prod-logs": "shared"}},
	})
	if len(got) != 1 || got[0].Risk != fix.Destructive {
		t.Errorf("got %v, want one destructive fix", got)
	}
}
