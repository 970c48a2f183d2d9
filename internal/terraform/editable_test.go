package terraform

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWhatCanBeEditedInTerragruntsCopy(t *testing.T) {
	const copied = ".terragrunt-cache/a/b/"
	unit := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(unit, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"main.tf", "m/main.tf", "stale.tf", ".terraform/modules/m/main.tf"} {
		write(name, "")
		write(copied+name, "")
	}
	write("stale.tf", "# newer")
	write("excluded.tf", "")
	write(copied+"generated.tf", "")
	write(copied+TerragruntManifest, "")
	dir := filepath.Join(unit, copied)
	s := Snapshot{Root: Root{Dir: dir, DataDir: filepath.Join(dir, ".terraform"), TerragruntUnit: unit}}
	s.Backend.StateFile = filepath.Join(dir, "terraform.tfstate")

	for file, want := range map[string]bool{
		"main.tf": true, "m/main.tf": true, "new.tf": true, filepath.Join(unit, ".tfrepair.hcl"): true,
		"stale.tf": false, "excluded.tf": false, "generated.tf": false, ".terraform/modules/m/main.tf": false,
		"../other/main.tf": false, ".tfrepair.hcl": false,
	} {
		if err := s.Editable(file); (err == nil) != want {
			t.Errorf("%s: got %v", file, err)
		}
	}
	if got := s.Original("errored.tfstate"); filepath.Dir(got) != dir {
		t.Errorf("the engine's own file is looked for at %s", got)
	}
	withSource := s
	withSource.TerragruntUnit = ""
	if withSource.Editable("main.tf") == nil {
		t.Error("the copy of a source can be edited")
	}
	write("terraform.tfstate", "{}")
	if s.Editable("main.tf") == nil {
		t.Error("an edit is allowed that would make Terragrunt overwrite the state")
	}
}
