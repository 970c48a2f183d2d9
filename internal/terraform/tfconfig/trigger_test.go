package tfconfig_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/terraform/tfconfig"
)

func TestReplaceTriggers(t *testing.T) {
	references := []string{
		`a_x.s`, `a_x.s.id`, `a_x.s["k"].tags["n"]`, `a_x.s[each.key].id`, `a_x.s[count.index]`,
		`a_x.s[count.index + 1].id`, `a_x.s.tags[each.key]`,
	}
	whole := address(t, "a_x.s")
	want := []tfconfig.ReplaceTrigger{
		{Resource: whole},
		{Resource: whole, Attribute: "id"},
		{Resource: address(t, `a_x.s["k"]`), Attribute: "tags"},
		{Resource: whole, OwnKey: true, Attribute: "id"},
		{Resource: whole, OwnKey: true},
		{Resource: whole, Attribute: "id"},
		{Resource: whole, Attribute: "tags"},
	}
	quoted, err := json.Marshal(references)
	if err != nil {
		t.Fatal(err)
	}
	for name, config := range map[string]string{
		"main.tf": "resource \"a_x\" \"r\" {\nlifecycle { replace_triggered_by = [" +
			strings.Join(references, ", ") + "] }\n}",
		"main.tf.json": `{"resource": {"a_x": {"r": {"lifecycle": {"replace_triggered_by": ` + string(quoted) + `}}}}}`,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		got := tfconfig.Load(dir, dir, false).Resource(address(t, "a_x.r")).ReplaceTriggers()
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}
