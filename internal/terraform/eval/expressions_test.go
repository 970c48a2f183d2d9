package eval_test

import (
	"math/rand/v2"
	"regexp"
)

// operands are what the random expressions are made from: each kind of value that
// can be referred to, in each type.
const operands = `
variable "text" { default = "a,b" }
variable "given" { type = set(string) }
variable "digits" { type = number }
variable "list" {
  type    = list(string)
  default = ["b", "a", "b"]
}
variable "map" {
  type    = map(number)
  default = { a = "1", b = 2 }
}
variable "object" {
  type    = object({ a = optional(string, "filled"), b = optional(list(bool)) })
  default = {}
}
variable "refuses_null" {
  default  = "fallback"
  nullable = false
}
locals {
  tuple  = ["a", 1, true]
  nested = { a = var.list, b = { a = local.tuple } }
}
resource "terraform_data" "set" { input = toset(["b", "a"]) }
resource "terraform_data" "list" { input = tolist(["a", "b"]) }
resource "terraform_data" "map" { input = tomap({ a = "b" }) }
resource "terraform_data" "counted" {
  count = 2
  input = count.index
}
resource "terraform_data" "keyed" {
  for_each = var.given
  input    = "${each.key}!"
}
module "plain" {
  source = "./m"
  in     = var.list
}
module "keyed" {
  source   = "./m"
  for_each = { a = ["x"], b = null }
  in       = each.value
}`

const (
	operandModule = `
variable "in" {
  type     = set(string)
  default  = ["default"]
  nullable = false
}
output "out" { value = var.in }`
	operandValues = "given = [\"b\", \"a\", \"b\"]\ndigits = \"007\"\nrefuses_null = null\n"
)

var leaves = []string{
	`"a"`, `"b"`, `""`, `" Ünï "`, `"1"`, `"true"`, `","`, `"%s"`, `"{\"a\":[1]}"`, "0", "1", "2", "-1", "1.5", "1e30",
	"true", "false", "null", "[]", "{}", `["a", "b"]`, `{ a = "b" }`, "terraform.workspace", "path.module",
	"var.text", "var.given", "var.digits", "var.list", "var.map", "var.object", "var.refuses_null",
	"local.tuple", "local.nested", "module.plain.out", "module.plain", "module.keyed", `module.keyed["b"].out`,
	"terraform_data.set.output", "terraform_data.list.output", "terraform_data.map.output",
	"terraform_data.counted[*].output", "terraform_data.counted[1].output", `terraform_data.keyed["a"].output`,
}

// forms have a _ for each operand. Some call functions that the evaluator lacks.
var forms = []string{
	"[_, _]", "{ a = _, b = _ }", `"<${_}>"`, `"${_}"`, "_[_]", "_[0]", `_["a"]`, "_.a", "_[*]", "(_ ? _ : _)",
	"(true ? _ : _)", "(_ == _)", "(_ != _)", "(_ + _)", "(_ / _)", "(_ < _)", "(_ && _)", "(!_)",
	"[for v in _ : v]", "[for k, v in _ : k]", "{ for k, v in _ : k => _ }", "[for v in _ : v if v != _]",
	`"%{for k, v in _}${k}=${v}%{endfor}"`, "try(_, _)", "can(_)",
	"chomp(_)", "compact(_)", "concat(_, _)", "contains(_, _)", "distinct(_)", "element(_, _)", "flatten(_)",
	"format(_, _)", `format("%v", _)`, "join(_, _)", "jsondecode(_)", "jsonencode(_)", "keys(_)", "lower(_)",
	"merge(_, _)", "split(_, _)", "substr(_, _, _)", "tobool(_)", "tolist(_)", "tomap(_)", "tonumber(_)", "toset(_)",
	"tostring(_)", "trim(_, _)", "trimprefix(_, _)", "trimspace(_)", "trimsuffix(_, _)", "upper(_)", "values(_)",
	"zipmap(_, _)", "length(_)", "coalesce(_, _)", "lookup(_, _, _)",
}

var hole = regexp.MustCompile(`_`)

func expression(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(4) == 0 {
		return "(" + leaves[random.IntN(len(leaves))] + ")"
	}
	return hole.ReplaceAllStringFunc(forms[random.IntN(len(forms))], func(string) string {
		return expression(random, depth-1)
	})
}
