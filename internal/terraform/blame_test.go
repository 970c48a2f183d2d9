package terraform

import (
	"os"
	"path/filepath"
	"testing"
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
	snapshot, err := Replay(Options{Dir: dir}, Engine{}, Recording{})
	if err != nil {
		t.Fatal(err)
	}
	for d, want := range map[Diagnostic]string{
		{Address: Address{Type: "vault_policy", Name: "own"}}:   "vault.app",
		{Address: Address{Type: "vault_policy", Name: "plain"}}: "vault",
		{Location: Location{"main.tf", 1}}:                      "vault.app",
		{Location: Location{"main.tf", 4}}:                      "vault.app",
		{Location: Location{"main.tf", 7}}:                      "",
		{}:                                                      "",
	} {
		if got := snapshot.Blamed(d).String(); got != want {
			t.Errorf("%+v blames %q, want %q", d, got, want)
		}
	}
}
