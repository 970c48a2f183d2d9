package drift

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/runner"
)

func TestRecordedDrift(t *testing.T) {
	got := map[string][]detect.Attribute{}
	for subject, f := range detecttest.Run(t, driftRule, detecttest.Replay(t, "drift")) {
		got[subject] = f.Attributes
	}
	policy := func(capabilities string) string {
		return fmt.Sprintf("%q", "path \"secret/*\" {\n  capabilities = ["+capabilities+"]\n}\n")
	}
	want := map[string][]detect.Attribute{
		"local_file.note":              nil,
		"vault_auth_backend.people[0]": {{Name: "description", State: `""`, Live: `"staff"`, Config: "null"}},
		"vault_generic_secret.password": {{
			Name: "data_json", State: "(sensitive)", Live: "(sensitive)", Config: "(sensitive)",
		}},
		"vault_identity_entity.expression": {{
			Name: "metadata.team", State: `"core"`, Live: `"other"`, Config: `"core"`,
		}},
		`vault_identity_entity.shared["a"]`: {{Name: "disabled", State: "false", Live: "true", Config: "false"}},
		"vault_policy.reader": {{
			Name: "policy", State: policy(`"read"`), Live: policy(`"read", "list"`), Config: policy(`"read"`),
			WidensAccess: true,
		}},
		"vault_identity_entity.literal": {
			{Name: "metadata.cost/centre", State: "null", Live: `"7"`, Config: "null"},
			{Name: "metadata.old", State: `"yes"`, Live: "null", Config: `"yes"`},
			{Name: "metadata.owner", State: `"ann"`, Live: `"bob ${x}"`, Config: `"ann"`},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("attributes (-want +got):\n%s", diff)
	}
}

func TestACreateThatHasClashedIsNotOfferedAgain(t *testing.T) {
	pass := detecttest.Replay(t, "drift")
	got := detecttest.Offers(detecttest.Run(t, driftRule, pass)["local_file.note"])
	if got != "review: terraform apply -target=local_file.note" {
		t.Errorf("without a log the offer is %q", got)
	}
	var err error
	pass.Log, err = runlog.Read(strings.NewReader("Error: note already exists\n\n  with local_file.note,\n"))
	if err != nil {
		t.Fatal(err)
	}
	f := detecttest.Run(t, driftRule, pass)["local_file.note"]
	if len(f.Fixes) > 0 || !strings.Contains(f.Advice, "terraform state rm local_file.note") {
		t.Errorf("after a clash the offer is %q, with the advice %q", detecttest.Offers(f), f.Advice)
	}
}

// A driftCase is one aws_s3_bucket.b, for shapes that the cheap providers lack.
type driftCase struct {
	name, body            string
	stored, live, planned string
	change                string // further fields of the planned change
	want                  string // the fixes, or "" for no finding
}

// pass puts the rest of the configuration in a separate file.
func (c driftCase) pass(t *testing.T, rest ...string) *detect.Pass {
	t.Helper()
	entry := func(before, after, more string) string {
		return fmt.Sprintf(`[{"mode":"managed","type":"aws_s3_bucket","name":"b",`+
			`"change":{"actions":["update"],"before":%s,"after":%s%s}}]`, before, after, more)
	}
	plan := fmt.Sprintf(`{"format_version":"1.2","planned_values":{},"resource_drift":%s,"resource_changes":%s}`,
		entry(c.stored, c.live, ""), entry(c.live, c.planned, c.change))
	dir := t.TempDir()
	detecttest.Write(t, dir, "rest.tf", strings.Join(rest, ""))
	if json.Valid([]byte(c.body)) {
		detecttest.Write(t, dir, "main.tf.json", `{"resource":{"aws_s3_bucket":{"b":`+c.body+"}}}")
	} else {
		detecttest.Write(t, dir, "main.tf", "resource \"aws_s3_bucket\" \"b\" {\n"+c.body+"\n}\n")
	}
	return detecttest.PassOf(t, dir, runner.Recording{Plan: []byte(plan)})
}

func TestDriftShapes(t *testing.T) {
	const (
		apply    = "review: terraform apply -target=aws_s3_bucket.b"
		replaced = `,"actions":["delete","create"],"replace_paths":[["v"]]`
		v1, v2   = `{"v":1}`, `{"v":2}`
		n1, n2   = `{"n":[{"v":1}]}`, `{"n":[{"v":2}]}`
	)
	edit := func(change string) string { return "review: # edit main.tf: " + change + " in aws_s3_bucket.b" }
	ignore := func(entry string) string { return "\n" + edit("ignore changes to "+entry) }
	all := func(change, entry string) string { return apply + "\n" + edit(change) + ignore(entry) }
	for _, c := range []driftCase{
		{"null against empty", "v = 1", `{"l":null,"b":null,"v":0}`, `{"l":[],"b":false,"v":0}`, v1, "", ""},
		{
			"reordered JSON", "v = 1", `{"p":"{\"a\":1,\"b\":2}"}`,
			`{"p":"{\"b\":2, \"a\":1}"}`, `{"p":"{\"a\":1,\"b\":2}","v":1}`, "", "",
		},
		{"computed and kept", "v = 1", `{"c":1}`, `{"c":2}`, `{"c":2,"v":1}`, "", ""},
		{"computed again", "v = 1", `{"c":1}`, `{"c":2}`, v1, `,"after_unknown":{"c":true}`, ""},
		{"already in the configuration", "v = 2", v1, v2, `{"v":2,"w":1}`, "", ""},
		{"a default that the user now sets", "v = 1", `{}`, v2, v1, "", ""},
		{"ignored, in a replacement", "v = 1\nlifecycle { ignore_changes = [v] }", v1, v2, v1, replaced, ""},

		{"nested block", "n {\nv = 1\n}", n1, n2, n1, "", all("set n.0.v to 2", "n")},
		{
			"dynamic block", "dynamic \"n\" {\nfor_each = [1]\ncontent { v = 1 }\n}", n1,
			n2, n1, "", apply + ignore("n"),
		},
		{"block added outside", "", `{"n":[]}`, n2, `{"n":[]}`, "", all("add a block to n", "n")},
		{
			"merged tags", "tags = merge({ a = 1 })", `{"tags":{"a":1}}`, `{"tags":{"a":2}}`,
			`{"tags":{"a":1}}`, "", all(`ignore changes to tags["a"]`, `tags["a"]`),
		},
		{
			"first tag, and its mirror", "", `{"tags":{},"tags_all":{}}`,
			`{"tags":{"a":2},"tags_all":{"a":2}}`, `{}`, "", all(`set tags to {"a":2}`, `tags["a"]`),
		},
		{"default tag", "", `{"tags_all":{"a":1}}`, `{"tags_all":{}}`, `{"tags_all":{"a":1}}`, "", apply},
		{
			"sensitive only in the plan", "v = 1", v1, v2, v1,
			`,"after_sensitive":{"v":true}`, all("ignore changes to v", "v"),
		},
		{"edited on both sides", "v = 3", v1, v2, `{"v":3}`, "", apply},
		{"JSON file", v1, v1, v2, v1, "", apply},
		{
			"forces a replacement", "v = 1", v1, v2, v1, replaced,
			edit("set v to 2") + "\n" + strings.Replace(apply, "review", "destructive", 1) + ignore("v"),
		},
		{
			"replaced for another reason", "w = 1", `{"w":1}`, `{"w":2}`, `{"w":1,"v":1}`, replaced,
			edit("set w to 2") + ignore("w"),
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			want := map[string]string{}
			if c.want != "" {
				want["aws_s3_bucket.b"] = c.want
			}
			detecttest.WantOffers(t, detecttest.Run(t, driftRule, c.pass(t)), want)
		})
	}
}

func TestUndoingDriftNamesPendingEdits(t *testing.T) {
	c := driftCase{body: "v = 1\nw = 5", stored: `{"v":1,"w":1}`, live: `{"v":2,"w":1}`, planned: `{"v":1,"w":5}`}
	got := detecttest.Run(t, driftRule, c.pass(t))["aws_s3_bucket.b"].Fixes[0].Title
	if want := "Undo the change, and apply your change to w"; got != want {
		t.Errorf("the title is %q, want %q", got, want)
	}
}
