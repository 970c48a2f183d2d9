package resource

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/detect/drift"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/runner"
)

func TestRecordedRenames(t *testing.T) {
	both := func(from, to string) string {
		return fmt.Sprintf(
			"review: # edit moved.tf: add a moved block from %s to %s\nreview: terraform state mv %[1]s %[2]s",
			from, to)
	}
	either := func(from string) string {
		return fmt.Sprintf("review: # edit moved.tf: add a moved block from %s to random_id.twin_c\n"+
			"review: # edit moved.tf: add a moved block from %[1]s to random_id.twin_d", from)
	}
	pass := detecttest.Replay(t, "renames")
	pass.Plan.Saved = true
	findings := detecttest.Run(t, renamedRule, pass)
	detecttest.WantOffers(t, findings, map[string]string{
		"random_id.twin_a":  either("random_id.twin_a"),
		"random_id.twin_b":  either("random_id.twin_b"),
		"random_string.old": both("random_string.old", "random_string.new"),
		"vault_policy.old":  both("vault_policy.old", "vault_policy.new"),
		"renames":           "",
	})
	detecttest.WantSaid(t, findings["vault_policy.old"], "they differ in policy")
	detecttest.WantSaid(t, findings["renames"], "without --plan")
	if found := detecttest.RunAll(t, pass, drift.Rules()...); len(found) > 0 {
		t.Errorf("a rename is reported as drift: %v", found)
	}
}

func TestRenamingWhatHoldsDataIsAnError(t *testing.T) {
	for resourceType, want := range map[string]detect.Severity{
		"aws_cloudfrontkeyvaluestore_key": detect.Error,
		"vault_mount":                     detect.Error,
		"vault_auth_backend":              detect.Error,
		"vault_jwt_auth_backend":          detect.Error,
		"vault_aws_secret_backend":        detect.Error,
		"vault_database_secrets_mount":    detect.Error,
		"vault_kv_secret_v2":              detect.Error,
		"vault_jwt_auth_backend_role":     detect.Warning,
	} {
		head := fmt.Sprintf(`{"mode":"managed","type":%q,`, resourceType)
		provider, _, _ := strings.Cut(resourceType, "_")
		dir := t.TempDir()
		detecttest.Write(t, dir, "main.tf", fmt.Sprintf(`resource %q "new" { v = 1 }`, resourceType))
		findings := detecttest.Run(t, renamedRule, detecttest.PassOf(t, dir, runner.Recording{
			Plan: []byte(`{"format_version":"1.2","planned_values":{},"resource_changes":[` +
				head + `"name":"old","change":{"actions":["delete"],"before":{"v":1}}},` +
				head + `"name":"new","change":{"actions":["create"],"after":{"v":1}}}]}`),
			State: []byte(`{"version":4,"resources":[` + head + `"name":"old",` +
				`"provider":"provider[\"registry.terraform.io/hashicorp/` + provider + `\"]",` +
				`"instances":[{"attributes":{"v":1}}]}]}`),
		}))
		if got := findings[resourceType+".old"].Severity; got != want {
			t.Errorf("renaming a %s has the severity %q, want %q", resourceType, got, want)
		}
	}
}

func TestAgrees(t *testing.T) {
	for _, tt := range []struct {
		planned, unknown, actual string
		want                     bool
	}{
		{`{"a":1}`, `{"id":true}`, `{"a":1,"id":"x"}`, true},
		{`{"a":null,"b":false,"c":{}}`, `{}`, `{"a":0,"b":null,"c":{"d":""}}`, true},
		{`{"a":null}`, `{}`, `{"a":"x"}`, false},
		{`{"a":{}}`, `{}`, `{"a":"x"}`, false},
		{`{"a":{"k":1}}`, `{}`, `{"a":[1]}`, false},
		{`{"a":{"k":null}}`, `{}`, `{"a":[1]}`, false},
		{`{"l":[1,2]}`, `{}`, `{"l":[2,1]}`, false},
		{
			`{"s":[{"p":1},{"p":2}]}`, `{"s":[{"id":true},{"id":true}]}`,
			`{"s":[{"p":2,"id":"a"},{"p":1,"id":"b"}]}`, true,
		},
		{
			`{"s":[{"p":1},{"p":1}]}`, `{"s":[{"id":true},{"id":true}]}`,
			`{"s":[{"p":2,"id":"a"},{"p":1,"id":"b"}]}`, false,
		},
		{`{"j":"{\"a\":1,\"b\":2}"}`, `{}`, `{"j":"{\"b\": 2, \"a\": 1}"}`, true},
	} {
		planned := detecttest.Value(t, tt.planned).WithUnknown(detecttest.Value(t, tt.unknown))
		actual := detecttest.Value(t, tt.actual)
		if got := detect.Satisfies(actual, planned); got != tt.want {
			t.Errorf("agrees(%s, %s) = %t", planned, actual, got)
		}
		// The index must never hide a pair that agrees.
		deleted, created := &candidate{values: []attr.Value{actual}}, &candidate{values: []attr.Value{planned}}
		if paired := new(matcher).pair([]*candidate{deleted}, []*candidate{created}); len(paired) == 1 != tt.want {
			t.Errorf("pairing %s with %s gives %d matches", planned, actual, len(paired))
		}
	}
}

const many = 2000

// manyRenames is a plan that takes one resource from count to for_each.
func manyRenames(t testing.TB, input func(i int) string) *detect.Pass {
	t.Helper()
	var changes, instances []string
	for i := range many {
		const head = `{"mode":"managed","type":"terraform_data","name":"x","index":`
		stored := fmt.Sprintf(`{"id":"id%d","input":%s}`, i, input(i))
		instances = append(instances, fmt.Sprintf(`{"index_key":%d,"attributes":%s}`, i, stored))
		changes = append(changes,
			fmt.Sprintf(head+`%d,"change":{"actions":["delete"],"before":%s}}`, i, stored),
			fmt.Sprintf(head+`"k%d","change":{"actions":["create"],"after":{"input":%s},"after_unknown":{"id":true}}}`,
				i, input(i)))
	}
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf",
		"resource \"terraform_data\" \"x\" {\nfor_each = var.all\ninput = each.value\n}\n")
	return detecttest.PassOf(t, dir, runner.Recording{
		Plan: []byte(`{"format_version":"1.2","planned_values":{},` +
			`"resource_changes":[` + strings.Join(changes, ",") + "]}"),
		State: []byte(`{"version":4,"resources":[{"mode":"managed","type":"terraform_data","name":"x",` +
			`"provider":"provider[\"terraform.io/builtin/terraform\"]",` +
			`"instances":[` + strings.Join(instances, ",") + "]}]}"),
	})
}

func distinctNames(i int) string { return fmt.Sprintf(`{"env":"prod","name":"n%d"}`, i) }

func TestMatchingDoesNotCompareEveryPair(t *testing.T) {
	for _, tt := range []struct {
		name            string
		input           func(int) string
		most, wantMoves int
	}{
		{"distinct names", distinctNames, many, many},
		{"all alike", func(int) string { return `"same"` }, many, 0},
		{
			"no value is unique", func(i int) string { return fmt.Sprintf(`{"row":"r%d","column":"c%d"}`, i/50, i%50) },
			many * (many / 50), many,
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			pass := manyRenames(t, tt.input)
			deletes := deletesOf(pass, pass.Plan)
			creates, _ := createsOf(pass, pass.Plan, deletes)
			var m matcher
			matches, moves := m.pair(deletes, creates), 0
			for _, match := range matches {
				wantKey := "k" + match.from.address.Key.Value().Text()
				if match.isOneToOne() && match.to[0].address.Key.Value().Text() == wantKey {
					moves++
				}
			}
			if len(matches) != many || moves != tt.wantMoves || m.comparisons > tt.most {
				t.Errorf("%d matches and %d moves in %d comparisons, want %d and %d in at most %d",
					len(matches), moves, m.comparisons, many, tt.wantMoves, tt.most)
			}
		})
	}
}

func BenchmarkRenames(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		pass := manyRenames(b, distinctNames)
		b.StartTimer()
		if found := detecttest.Run(b, renamedRule, pass); len(found) != many {
			b.Fatalf("%d findings", len(found))
		}
	}
}

func TestManyBlocksThatMoveAreOneRefactoring(t *testing.T) {
	for moves, want := range map[string]int{"a a b": 2, "a b c": 1} {
		findings := lists.Map(strings.Fields(moves), func(move string) detect.Finding {
			return detect.Finding{Group: move}
		})
		joinRefactoring(findings)
		if got := len(lists.GroupBy(findings, func(f detect.Finding) string { return f.Group })); got != want {
			t.Errorf("the moves %s are in %d groups, want %d", moves, got, want)
		}
	}
}
