package tfstate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/tfstate"
)

const patchable = `{"version": 4, "serial": 3, "lineage": "l", "resources": [
	{"mode": "managed", "type": "t", "name": "a", "provider": "p", "instances": [
		{"attributes": {"n": 9007199254740993, "keepers": "", "rule": [{"port": "x"}, {"port": 2}]},
			"identity": {"name": null}, "dependencies": ["t.b", "t.c"], "novel": [1]},
		{"deposed": "abcd0123", "attributes": {"id": "old"}, "dependencies": ["t.b"]}]}]}`

func editorOf(t *testing.T, text string) (*tfstate.State, *tfstate.Editor) {
	t.Helper()
	state, err := tfstate.Parse([]byte(text))
	must(t, err)
	editor, err := state.Edit()
	must(t, err)
	return state, editor
}

func wantDocument(t *testing.T, editor *tfstate.Editor, want string) {
	t.Helper()
	got, err := editor.State()
	must(t, err)
	if diff := cmp.Diff(decoded(t, want), decoded(t, string(got.Raw))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAPatchChangesOnlyTheNamedFields(t *testing.T) {
	state, editor := editorOf(t, patchable)
	must(t, editor.Patch(at(t, "t.a"),
		tfstate.Correction{Path: attr.Path{"attributes", "keepers"}},
		tfstate.Correction{Path: attr.Path{"attributes", "rule", "0", "port"}, Value: attr.Int(1).AsSensitive()},
		tfstate.Correction{Path: attr.Path{"attributes", "rule", "1"}, Remove: true},
		tfstate.Correction{Path: attr.Path{"identity"}, Remove: true},
		state.Objects[0].WithoutDependencies("t.b"), state.Objects[1].WithoutDependencies("t.b")))
	wantDocument(t, editor, `{"version": 4, "lineage": "l", "resources": [
		{"mode": "managed", "type": "t", "name": "a", "provider": "p", "instances": [
			{"attributes": {"n": 9007199254740993, "keepers": null, "rule": [{"port": 1}]},
				"dependencies": ["t.c"], "novel": [1]},
			{"deposed": "abcd0123", "attributes": {"id": "old"}}]}]}`)
}

func TestARefusedPatchChangesNothing(t *testing.T) {
	_, editor := editorOf(t, patchable)
	fitting := tfstate.Correction{Path: attr.Path{"identity"}, Remove: true}
	for _, path := range []string{
		"", "status", "attributes", "attributes absent", "attributes absent x", "attributes rule 2", "attributes n x",
	} {
		err := editor.Patch(at(t, "t.a"), fitting, tfstate.Correction{Path: strings.Fields(path), Remove: true})
		if !errors.Is(err, tfstate.ErrNoField) {
			t.Errorf("%q: got %v", path, err)
		}
	}
	if err := editor.Patch(at(t, "t.z"), fitting); !errors.Is(err, tfstate.ErrAbsent) {
		t.Errorf("an absent instance: got %v", err)
	}
	wantDocument(t, editor, patchable)
}
