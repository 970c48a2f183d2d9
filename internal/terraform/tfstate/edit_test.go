package tfstate_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfstate"
)

func at(t *testing.T, text string) addrs.Address {
	t.Helper()
	addr, err := addrs.ParseAddress(text)
	must(t, err)
	return addr
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// edited returns a state with changes that are written as the engine's commands.
func edited(t *testing.T, text string, commands ...[]string) *tfstate.State {
	t.Helper()
	state, err := tfstate.Parse([]byte(text))
	must(t, err)
	editor, err := state.Edit()
	must(t, err)
	for _, words := range commands {
		must(t, run(t, editor, words))
	}
	result, err := editor.State()
	must(t, err)
	return result
}

func run(t *testing.T, editor *tfstate.Editor, words []string) error {
	last := at(t, words[len(words)-1])
	switch strings.Join(words[:min(2, len(words)-1)], " ") {
	case "state mv":
		return editor.Move(at(t, words[2]), last)
	case "state rm":
		return editor.Forget(last)
	case "taint":
		return editor.Taint(last)
	default:
		return editor.Untaint(last)
	}
}

// decoded keeps large numbers exact, and leaves the serial out.
func decoded(t *testing.T, text string) map[string]any {
	t.Helper()
	var doc map[string]any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	must(t, decoder.Decode(&doc))
	delete(doc, "serial")
	return doc
}

const futureState = `{"version": 4, "serial": 3, "lineage": "l", "novel": {"n": 9007199254740993}, "resources": [
	{"module": "module.m", "mode": "managed", "type": "t", "name": "a", "provider": "p", "novel": "<r>", "instances": [
		{"index_key": 0, "status": "tainted", "attributes": {"id": "0"}, "novel": [1]},
		{"index_key": 0, "deposed": "abcd0123", "attributes": {"id": "old"}}]},
	{"mode": "managed", "type": "t", "name": "b", "provider": "q", "instances": [{"attributes": {"id": "b"}}]}]}`

func TestFieldsThatAreNotKnownSurviveAnEdit(t *testing.T) {
	got := edited(t, futureState,
		[]string{"state", "mv", "module.m.t.a[0]", `t.c["k"]`}, []string{"untaint", `t.c["k"]`},
		[]string{"state", "rm", "t.b"})
	want := `{"version": 4, "lineage": "l", "novel": {"n": 9007199254740993}, "resources": [
		{"mode": "managed", "type": "t", "name": "c", "provider": "p", "novel": "<r>", "instances": [
			{"index_key": "k", "attributes": {"id": "0"}, "novel": [1]},
			{"index_key": "k", "deposed": "abcd0123", "attributes": {"id": "old"}}]}]}`
	if diff := cmp.Diff(decoded(t, want), decoded(t, string(got.Raw))); diff != "" || got.Serial != 4 {
		t.Errorf("serial %d (-want +got):\n%s", got.Serial, diff)
	}
}

func TestARefusedEditChangesNothing(t *testing.T) {
	state, err := tfstate.Parse([]byte(futureState))
	must(t, err)
	editor, err := state.Edit()
	must(t, err)
	for command, want := range map[string]error{
		"state rm t.a": tfstate.ErrAbsent, "state rm module.m.t.a": tfstate.ErrAbsent, "taint t.z": tfstate.ErrAbsent,
		"state mv t.z t.y": tfstate.ErrAbsent, "state mv t.b module.m.t.a[0]": tfstate.ErrTaken,
		"state mv t.b u.b": tfstate.ErrOtherType, "state mv t.b data.t.b": tfstate.ErrOtherType,
		"untaint t.b": tfstate.ErrNotTainted, "untaint t.z": tfstate.ErrNotTainted,
	} {
		if err := run(t, editor, strings.Fields(command)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", command, err, want)
		}
	}
	got, err := editor.State()
	must(t, err)
	if diff := cmp.Diff(decoded(t, futureState), decoded(t, string(got.Raw))); diff != "" {
		t.Error(diff)
	}
}

func TestCopyingBackReversesAnyEdit(t *testing.T) {
	original, err := tfstate.Parse([]byte(futureState))
	must(t, err)
	changed := edited(t, futureState, []string{"state", "mv", "module.m.t.a[0]", "t.c"}, []string{"taint", "t.b"})
	editor, err := changed.Edit()
	must(t, err)
	must(t, editor.Copy(original, at(t, "module.m.t.a[0]"), at(t, "t.b"), at(t, "t.c")))
	got, err := editor.State()
	must(t, err)
	if !got.SameEntries(original) || changed.SameEntries(original) {
		t.Errorf("got %s", got.Raw)
	}
}

const estate = `
variable "generation" { default = "1" }
resource "random_password" "secret" { length = 12 }
resource "null_resource" "counted" {
  count    = 3
  triggers = { secret = random_password.secret.result }
}
resource "null_resource" "other" {}
resource "null_resource" "dropped" {}
resource "null_resource" "dependent" { depends_on = [null_resource.counted, null_resource.other] }
resource "null_resource" "bystander" { depends_on = [null_resource.other, null_resource.dropped] }
resource "null_resource" "replaced" {
  for_each = toset(["a", "b"])
  triggers = { generation = var.generation }
  provisioner "local-exec" { command = "test ${var.generation} = 1" }
  lifecycle { create_before_destroy = true }
}
module "m" { source = "./m" }
output "secret" {
  value     = random_password.secret.result
  sensitive = true
}`

func TestEditsGiveWhatTheEnginesCommandsGive(t *testing.T) {
	t.Parallel()
	commands := [][]string{
		{"state", "mv", "random_password.secret", `module.n["é \"x\""].random_password.moved`},
		{"state", "mv", "null_resource.counted[1]", `null_resource.keyed["one"]`},
		{"state", "mv", "null_resource.counted[2]", "null_resource.counted[1]"},
		{"state", "mv", "module.m.null_resource.inner", "null_resource.counted[10]"},
		{"state", "mv", `null_resource.replaced["a"]`, "null_resource.single"},
		{"state", "rm", `null_resource.replaced["b"]`},
		{"state", "rm", "null_resource.dropped"},
		{"untaint", "null_resource.single"},
		{"taint", "null_resource.other"},
	}
	for _, engine := range []lab.Engine{lab.Current, lab.Old, lab.NoImportBlocks, lab.OpenTofu} {
		t.Run(engine.String(), func(t *testing.T) {
			t.Parallel()
			stack := lab.NewStack(t, engine,
				lab.Files{"main.tf": estate, "m/main.tf": `resource "null_resource" "inner" {}`})
			stack.Apply()
			stack.ApplyFails("provisioner error", "-var=generation=2")
			// None of these providers has identities, so they are put in by hand. An
			// engine that does not know them drops them, as it does the last field.
			stack.Replace("terraform.tfstate", `"attributes":`,
				`"identity_schema_version": 1, "identity": {"id": "i"}, "novel": true, "attributes":`)
			stored, pulled := stack.Read("terraform.tfstate"), stack.State().Text
			features := []string{`"deposed"`, `"dependencies"`, `"get_attr"`, `"create_before_destroy"`}
			if engine.Tool == lab.Current.Tool {
				features = append(features, `"identity"`)
			}
			for _, feature := range features {
				if !strings.Contains(pulled, feature) {
					t.Fatalf("the state has no %s to test with", feature)
				}
			}

			for _, words := range commands {
				stack.Terraform(words...).WantExit(0)
			}
			want := stack.State().Text

			stack.Write("terraform.tfstate", stored)
			ours := edited(t, pulled, commands...)
			stack.Write("edited", string(ours.Raw))
			stack.Terraform("state", "push", "edited").WantExit(0)
			got := stack.State().Text
			if diff := cmp.Diff(decoded(t, want), decoded(t, got)); diff != "" {
				t.Errorf("(-commands +edits):\n%s", diff)
			}
			if served, err := tfstate.Parse([]byte(got)); err != nil || !served.SameEntries(ours) {
				t.Errorf("what was read back differs from what was pushed: %v", err)
			}
		})
	}
}

func TestContentDigestIgnoresOnlyWhatAReversedWriteLeaves(t *testing.T) {
	const text = `{"version": 4, "serial": 3, "lineage": "one", "outputs": {"url": {"value": "here", "type": "string"}},
		"resources": [{"mode": "managed", "type": "t", "name": "a", "provider": "provider[\"example.com/acme/t\"]",
		"instances": [{"attributes": {"id": "first"}, "dependencies": ["t.b"]}]}]}`
	digest := func(old, replacement string) string {
		return edited(t, strings.Replace(text, old, replacement, 1)).ContentDigest()
	}
	for _, test := range []struct {
		old, replacement string
		same             bool
	}{
		{`"serial": 3`, `"serial": 9`, true},
		{`["t.b"]`, `[]`, true},
		{`"one"`, `"two"`, false},
		{`"here"`, `"there"`, false},
		{`"a"`, `"c"`, false},
		{"acme", "other", false},
		{`"first"`, `"second"`, false},
		{`{"attributes"`, `{"status": "tainted", "attributes"`, false},
	} {
		if same := digest(test.old, test.replacement) == digest("", ""); same != test.same {
			t.Errorf("with %s in place of %s, the digest is the same: %t", test.replacement, test.old, same)
		}
	}
}
