package adopt

import (
	"fmt"
	"slices"
	"strings"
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

func TestAFewCreatesInAWholeStateAreEverydayWork(t *testing.T) {
	each := func(n int, format string) string {
		items := slices.Repeat([]string{format}, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	for _, tt := range []struct{ creates, held, want int }{
		{1, 0, 1}, {2, 8, 2}, {2, 9, 0}, {9, 100, 0}, {10, 100, 10},
	} {
		pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{
			State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`,
				each(tt.held, `{"mode":"managed","type":"a_b","name":"held%d","instances":[{}]}`)),
			Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`,
				each(tt.creates, `{"mode":"managed","type":"a_b","name":"new%d","change":{"actions":["create"]}}`)),
		})
		if got := Unsought(pass); got != tt.want {
			t.Errorf("%d creates beside %d objects: got %d, want %d", tt.creates, tt.held, got, tt.want)
		}
	}
}
