package adopt

import (
	"slices"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
)

func TestTagsCountOnlyWhereAListShowsThem(t *testing.T) {
	s := &script{t: t, resources: []scripted{
		{address: "aws_iam_role.r", values: fields{"name_prefix": "app-", "tags": fields{"Env": "prod"}}},
	}}
	x := newSearch(t.Context(), s.pass(`resource "aws_iam_role" "r" {
  name_prefix = "app-"
  tags        = { Env = "prod" }
}`, detect.Options{Adopt: true}))
	for listed, want := range map[string][]string{
		`[{"id": "a", "name_prefix": "app-", "tags": {}}, {"id": "b", "name_prefix": "other-", "tags": {}}]`: {"a"},
		`[{"id": "a", "name_prefix": "app-", "tags": {"Env": "dev"}}]`:                                       nil,
	} {
		var objects []terraform.Listed
		for _, object := range detecttest.Value(t, listed).Items() {
			objects = append(objects, terraform.Listed{Attributes: object})
		}
		hits := x.closest(createAt(t, x, "aws_iam_role.r"), objects)
		got := lists.Map(hits, func(hit terraform.Listed) string { return hit.Attributes.Get("id").Text() })
		if !slices.Equal(got, want) {
			t.Errorf("of %s: got %v, want %v", listed, got, want)
		}
	}
}
