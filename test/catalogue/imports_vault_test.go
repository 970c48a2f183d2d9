package catalogue_test

import (
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt"
	"tfrepair/internal/lab"
	"tfrepair/internal/lab/tools"
	"tfrepair/internal/terraform/runner"
)

func TestVaultImportIDs(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault, postgres := lab.StartVault(t, lab.VaultPlugins), lab.StartPostgres(t)
	postgres.Query("CREATE ROLE reports LOGIN")
	if err := os.WriteFile(filepath.Join(vault.Plugins, "shop"), []byte("shop"), 0o600); err != nil {
		t.Fatal(err)
	}
	p := newImportProof(t, "vault", vault, lab.Env{"TF_VAR_postgres_url": postgres.URL})
	p.add("objects.tf")

	p.setState(p.given)
	p.wantIDsFromCatalogue(adoptionRuleAlone(t, p.Stack))
	p.adopt(nil, func(string, any, any) bool { return false })
	p.wantSecondCreates()
}

// adoptionRuleAlone is needed because in the binary the Vault rules answer first for many types.
func adoptionRuleAlone(t *testing.T, s *lab.Stack) []lab.Finding {
	t.Helper()
	root, err := runner.Open(t.Context(),
		runner.Options{Dir: s.Dir, Binary: lab.Tool(t, tools.Terraform), Env: s.Environ()})
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	snapshot, err := root.Scan(t.Context(), runner.ScanOptions{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := adopt.Rules()[0].Run(t.Context(),
		detect.NewPass(snapshot, root.Planner(snapshot), detect.Options{Adopt: true}))
	if err != nil {
		t.Fatal(err)
	}
	findings := make([]lab.Finding, len(found))
	for i, f := range found {
		findings[i] = lab.Finding{Address: f.Address.String(), Evidence: f.Evidence}
	}
	return findings
}
