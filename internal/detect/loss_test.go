package detect_test

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
)

func TestLossOf(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", "resource \"acme_guarded\" \"it\" {\nlifecycle { prevent_destroy = true }\n}")
	snapshot, err := terraform.Load(terraform.Root{Dir: dir, Engine: detecttest.Engine}, nil)
	if err != nil {
		t.Fatal(err)
	}
	pass := detecttest.Pass(snapshot, detect.Options{})
	for object, want := range map[string]string{
		`null_resource {}`: "",
		`aws_ecs_task_definition {"skip_destroy": false}`:                                     "",
		`aws_acm_certificate {}`:                                                              "",
		`tls_self_signed_cert {}`:                                                             "",
		`aws_iam_user {"force_destroy": true}`:                                                "",
		`acme_guarded {}`:                                                                     "holds",
		`acme_bucket {"force_destroy": true}`:                                                 "holds",
		`acme_table {"deletion_protection": true}`:                                            "holds protected",
		`aws_db_instance {"deletion_protection": true, "skip_final_snapshot": true}`:          "holds protected",
		`aws_db_instance {"skip_final_snapshot": false, "final_snapshot_identifier": "last"}`: "holds softened",
	} {
		resourceType, attributes, _ := strings.Cut(object, " ")
		loss := pass.LossOf(detecttest.Address(t, resourceType+".it"), detecttest.Value(t, attributes))
		var got []string
		for i, said := range []string{loss.Holds, loss.Protection, loss.Mitigation} {
			if said != "" {
				got = append(got, []string{"holds", "protected", "softened"}[i])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %+v, want %q", object, loss, want)
		}
	}
}

func TestIgnoreExactly(t *testing.T) {
	t.Parallel()
	snapshot, err := terraform.Load(terraform.Root{Dir: t.TempDir(), Engine: detecttest.Engine}, nil)
	if err != nil {
		t.Fatal(err)
	}
	edit := detecttest.Pass(snapshot, detect.Options{}).EditBlock(detecttest.Address(t, "acme_thing.it"))
	object := detecttest.Value(t, `{"name": "n", "keepers": {"a.b": "1"}, "spec": [{"labels": {"k": "v"}}]}`)
	for _, path := range []attr.Path{{"name"}, {"keepers", "a.b"}, {"spec", "0", "labels", "k"}, {"name"}} {
		edit.Ignore(object, path)
	}
	if want := []string{"name", `keepers["a.b"]`, `spec[0].labels["k"]`}; !slices.Equal(edit.Ignored(), want) {
		t.Errorf("got %q, want %q", edit.Ignored(), want)
	}
}

func TestThatAnObjectIsEmptyCountsOnlyAfterTheStage(t *testing.T) {
	pass, addr := detecttest.PassOf(t, t.TempDir(), runner.Recording{}), detecttest.Address(t, "postgresql_database.a")
	pass.SawEmpty(addr)
	during := pass.LossOf(addr, attr.Value{}).Holds
	pass.EndStage()
	if after := pass.LossOf(addr, attr.Value{}).Holds; during == "" || after != "" {
		t.Errorf("it holds %q during the stage, and %q after it", during, after)
	}
}
