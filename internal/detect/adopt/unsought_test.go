package adopt

import (
	"testing"

	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

func TestUnsoughtCountsWhatAdoptWouldLookFor(t *testing.T) {
	const create = `"mode":"managed","change":{"actions":["create"],"after":{}}`
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{Plan: []byte(
		`{"format_version":"1.2","planned_values":{},"resource_changes":[
		{"type":"aws_iam_role","name":"new","provider_name":"registry.terraform.io/hashicorp/aws",` + create + `},
		{"type":"aws_iam_role","name":"renamed","provider_name":"registry.terraform.io/hashicorp/aws",` + create + `},
		{"type":"random_pet","name":"p","provider_name":"registry.terraform.io/hashicorp/random",` + create + `}]}`)})
	pass.Covered = func(addr addrs.Address) bool { return addr.Name == "renamed" }
	for adopt, want := range map[bool]int{false: 1, true: 0} {
		pass.Adopt = adopt
		if got := Unsought(pass); got != want {
			t.Errorf("with --adopt=%t: got %d, want %d", adopt, got, want)
		}
	}
}
