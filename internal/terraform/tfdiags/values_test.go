package tfdiags_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/lab"
	"tfrepair/internal/terraform/tfdiags"
)

func TestValuesAreKeptAndNeverPrinted(t *testing.T) {
	const recording = "testdata/invalid-index.json"
	if lab.Updating() {
		stack := lab.NewStack(t, lab.Main(`locals {
  key   = "made-up-secret"
  sizes = { a = 1 }
}
output "size" { value = local.sizes[local.key] }`))
		output := stack.Terraform("validate", "-json").WantExit(1).Stdout
		stack.Write(lab.Checkout(t, "internal", "terraform", "tfdiags", recording), output)
	}
	var output tfjson.ValidateOutput
	if data, err := os.ReadFile(recording); err != nil || json.Unmarshal(data, &output) != nil {
		t.Fatalf("%s cannot be read: %v", recording, err)
	}
	d := tfdiags.FromJSON(output.Diagnostics[0])
	want := tfdiags.Value{Reference: "local.key", Statement: `is "made-up-secret"`}
	if values := d.Values.Reveal(); len(values) != 2 || !slices.Contains(values, want) {
		t.Errorf("the values are %q", values)
	}
	if seen := map[tfdiags.Diagnostic]bool{d: true}; !seen[tfdiags.FromJSON(output.Diagnostics[0])] {
		t.Error("a diagnostic differs from its copy")
	}
	encoded, _ := json.Marshal(d)
	printed := fmt.Sprintf("%s %s %v %+v %#v %s", d.Text(), tfdiags.Diagnostics{d}, d, d, d, encoded)
	if strings.Contains(printed, "made-up-secret") {
		t.Errorf("a value is printed: %s", printed)
	}
}
