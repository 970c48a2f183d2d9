package eval_test

import (
	"testing"

	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

func TestDependsOn(t *testing.T) {
	s := replay(t, files{
		"main.tf": `
resource "a_x" "failed" { count = 2 }
resource "a_x" "apart" { name = module.fed.constant }
locals { name = a_x.failed[1].name }
data "a_x" "read" { name = local.name }
resource "a_x" "by_data" {
  rule { name = data.a_x.read.id }
}
resource "a_x" "by_order" { depends_on = [a_x.failed] }
resource "a_x" "by_output" { name = module.fed.echo }
resource "a_x" "by_module" { depends_on = [module.fed] }
provider "b" { host = a_x.failed[0].host }
resource "b_x" "by_provider" {}
module "fed" {
  source = "./m"
  name   = local.name
}
resource "a_x" "by_nested_provider" {
  rule { provider = a_x.failed[0].id }
}
ephemeral "a_x" "opened" { name = local.name }
resource "a_x" "by_ephemeral" { name = ephemeral.a_x.opened.id }
resource "a_x" "ignoring" {
  lifecycle { ignore_changes = [local.name] }
}
resource "a_x" "by_unused_variable" { depends_on = [module.idle] }
resource "a_x" "by_computed_key" { name = module.keyed[lower("A")].constant }
resource "a_x" "by_constant_key" { name = module.keyed["a"].constant }
module "keyed" {
  source   = "./m"
  for_each = toset(["a"])
  name     = local.name
}
module "idle" {
  source = "./m"
  unused = local.name
}
module "counted" {
  source = "./m"
  count  = length(a_x.failed)
}`,
		"m/main.tf": `
variable "name" { default = "" }
variable "unused" { default = "" }
resource "a_x" "named" { name = var.name }
resource "a_x" "plain" {}
output "echo" { value = var.name }
output "constant" { value = a_x.plain.id }`,
	}, runner.Options{}, "")
	depends := s.DependsOn([]addrs.Address{address(t, "a_x.failed[0]")})
	for text, want := range map[string]bool{
		"a_x.failed[1]": false, "a_x.apart": false, "module.fed.a_x.plain": false, "a_x.undeclared": false,
		"a_x.by_data": true, "a_x.by_order": true, "a_x.by_output": true, "a_x.by_module": true,
		"b_x.by_provider": true, "a_x.by_nested_provider": true, "a_x.by_ephemeral": true,
		"a_x.by_unused_variable": true, "a_x.ignoring": false,
		"a_x.by_computed_key": true, "a_x.by_constant_key": false,
		"module.fed.a_x.named": true, "module.counted[0].a_x.plain": true,
	} {
		if got := depends(address(t, text)); got != want {
			t.Errorf("%s: got %t, want %t", text, got, want)
		}
		precedes := s.Prerequisites([]addrs.Address{address(t, text)})
		if got := precedes(address(t, "a_x.failed[0]")); got != want {
			t.Errorf("a_x.failed is a prerequisite of %s: got %t, want %t", text, got, want)
		}
	}
}
