package reference

import (
	"maps"
	"slices"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

func root(t *testing.T, files map[string]string, plan string) *terraform.Snapshot {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		detecttest.Write(t, dir, name, text)
	}
	return detecttest.Snapshot(t, dir, runner.Recording{Plan: []byte(plan)})
}

func TestRemovedOutputsAreMatchedByBackendAndName(t *testing.T) {
	const gone = `{"actions": ["delete"], "before": "x", "after": null}`
	network := root(t, map[string]string{
		".terraform/terraform.tfstate": `{"backend": {"type": "s3",
			"config": {"bucket": "states", "key": "network", "region": "eu-west-1", "workspace_key_prefix": null}}}`,
	}, `{"format_version": "1.2", "planned_values": {}, "output_changes": {
		"direct": `+gone+`, "in_module": `+gone+`, "by_key": `+gone+`, "unread": `+gone+`,
		"of_dns": `+gone+`, "of_prod": `+gone+`,
		"nulled":  {"actions": ["update"], "before": "x", "after": null},
		"unknown": {"actions": ["update"], "before": "x", "after_unknown": true}}}`)
	app := root(t, map[string]string{
		"main.tf": `
data "terraform_remote_state" "all" {
  for_each = toset(["network", "dns"])
  backend  = "s3"
  config   = { bucket = "states", key = each.key }
}
data "terraform_remote_state" "prod" {
  backend   = "s3"
  workspace = "prod"
  config    = { bucket = "states", key = "network" }
}
locals {
  net = data.terraform_remote_state.all["network"].outputs
  uses = [
    data.terraform_remote_state.all["network"].outputs["direct"], local.net.nulled, local.net.unknown,
    data.terraform_remote_state.all[var.which].outputs.by_key,
    data.terraform_remote_state.all["dns"].outputs.of_dns, data.terraform_remote_state.prod.outputs.of_prod,
  ]
}
module "m" {
  source = "./m"
  net    = local.net
}`,
		"m/main.tf": `output "o" { value = var.net.in_module }`,
	}, "")

	pass := detecttest.Pass(network, detect.Options{Others: []detect.OtherRoot{{Name: "app", Files: app}}})
	got := slices.Sorted(maps.Keys(detecttest.Run(t, missingRule, pass)))
	want := []string{"output.by_key", "output.direct", "output.in_module", "output.nulled"}
	if !slices.Equal(got, want) {
		t.Errorf("it warns of %v, want %v", got, want)
	}
}

func TestAnOutputIsNotSavedWithVariablesThatTheRunDoesNotKnow(t *testing.T) {
	network := root(t, map[string]string{
		"main.tf": `
variable "env" { default = "dev" }
resource "x_vpc" "v" { name = var.env }
data "x_zone" "z" { name = var.env }
module "m" {
  source = "./m"
  env    = var.env
}
output "of_resource" { value = x_vpc.v.name }
output "of_data" { value = data.x_zone.z.id }
output "of_module" { value = module.m.name }`,
		"m/main.tf": `output "name" { value = "${var.env}-net" }`,
	}, "")
	for output, offered := range map[string]bool{"of_resource": true, "of_data": false, "of_module": false} {
		for _, outside := range []bool{true, false} {
			var f detect.Finding
			(&producer{Snapshot: network, root: "../network", outside: outside}).supply(&f, []string{output})
			if got, want := len(f.Fixes) > 0, offered || !outside; got != want {
				t.Errorf("for %s, outside the run %t, a refresh is offered: %t", output, outside, got)
			}
		}
	}
}
