package eval_test

import (
	"os"
	"path/filepath"
	"testing"

	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
)

func TestBlamed(t *testing.T) {
	dir := t.TempDir()
	const main = `provider "vault" {
  alias = "app"
  auth_login {
    path = "auth/approle/login"
  }
}
resource "vault_policy" "own" { provider = vault.app }
resource "vault_policy" "plain" {}`
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(main), 0o600); err != nil {
		t.Fatal(err)
	}
	snapshot, err := runner.Replay(runner.Options{Dir: dir}, terraform.Engine{}, runner.Recording{})
	if err != nil {
		t.Fatal(err)
	}
	for d, want := range map[tfdiags.Diagnostic]string{
		{Address: addrs.Address{Type: "vault_policy", Name: "own"}}:   "vault.app",
		{Address: addrs.Address{Type: "vault_policy", Name: "plain"}}: "vault",
		{Location: addrs.Location{File: "main.tf", Line: 1}}:          "vault.app",
		{Location: addrs.Location{File: "main.tf", Line: 4}}:          "vault.app",
		{Location: addrs.Location{File: "main.tf", Line: 7}}:          "",
		{}: "",
	} {
		if got := snapshot.Blamed(d).String(); got != want {
			t.Errorf("%+v blames %q, want %q", d, got, want)
		}
	}
}
