package tfconfig_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfconfig"
)

func TestConfigMergesFilesAsTerraformDoes(t *testing.T) {
	config := files{
		"main.tf": "\uFEFFresource \"x_a\" \"a\" {\r\n  name = \"first\"\r\n  tags = { Env = \"dev\", Who = var.who }\r\n  rule {\r\n    port = 80\r\n  }\r\n" +
			"  lifecycle {\r\n    prevent_destroy = true\r\n  }\r\n}\r\n",
		"a_override.tf": "resource \"x_a\" \"a\" {\n  name = \"second\"\n  lifecycle {\n    ignore_changes = [tags[\"Env\"], size]\n  }\n}\n",
		"more.tf.json":  `{"resource": {"x_a": {"b": {"name": "${var.who}", "lifecycle": {"create_before_destroy": true, "ignore_changes": "all"}}}}}`,
		".hidden.tf":    `resource "x_a" "hidden" {}`,
	}.load(t)

	a := config.Resource(address(t, "x_a.a[2]"))
	name := a.Argument("name")
	if name.Text() != "second" || name.Location != (addrs.Location{File: "a_override.tf", Line: 2}) {
		t.Errorf("name is %q at %s", name.Text(), name.Location)
	}
	if got := a.Argument("tags", "Env").Text() + a.Argument("rule", "0", "port").Text(); got != "dev80" {
		t.Errorf("nested literals are %q", got)
	}
	if _, literal := a.Argument("tags", "Who").Literal(); literal || a.Argument("tags", "Absent") != nil {
		t.Error("a reference counts as a literal, or an absent key as present")
	}
	want := tfconfig.Lifecycle{PreventDestroy: true, IgnoreChanges: []attr.Path{{"tags", "Env"}, {"size"}}}
	if diff := cmp.Diff(want, a.Lifecycle()); diff != "" {
		t.Error(diff)
	}
	b := config.Resource(address(t, "x_a.b"))
	want = tfconfig.Lifecycle{CreateBeforeDestroy: true, IgnoreAll: true}
	if _, literal := b.Argument("name").Literal(); literal || !cmp.Equal(b.Lifecycle(), want) {
		t.Errorf("the JSON resource reads as %+v", b.Lifecycle())
	}
	if config.Resource(address(t, "x_a.hidden")) != nil {
		t.Error("a dot file was read")
	}
}

func TestOpenTofuFilesReplaceTerraformOnes(t *testing.T) {
	dir := files{
		"main.tf": `resource "x_a" "tf" {}`, "main.tofu": `resource "x_a" "tofu" {}`,
		"other.tf": `resource "x_a" "other" {}`,
	}.write(t)
	if got := tfconfig.Files(dir, true); !slices.Equal(got, []string{"main.tofu", "other.tf"}) {
		t.Errorf("OpenTofu reads %v", got)
	}
	if got := tfconfig.Files(dir, false); !slices.Equal(got, []string{"main.tf", "other.tf"}) {
		t.Errorf("Terraform reads %v", got)
	}
}
