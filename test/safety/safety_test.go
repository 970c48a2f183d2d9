// Package safety_test checks that the built binary keeps the promises of docs/safety.md, on real engines, backends and
// servers.
package safety_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const orphan = "vault-mount-orphaned:" + lab.JWTMount

const jwtMount = `
variable "jwks_url" {}
resource "vault_jwt_auth_backend" "backend" {
  path     = "k8s/backend-1"
  jwks_url = var.jwks_url
}`

// halfMade returns a stack with the half-made mount, reached through a proxy.
func halfMade(t *testing.T, options ...lab.Option) (*lab.Stack, *lab.Vault, *lab.Proxy) {
	t.Helper()
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	stack := lab.NewStack(t, append([]lab.Option{lab.Files{"jwt.tf": jwtMount}, proxy}, options...)...)
	vault.Mount(lab.JWTMountPath, "jwt")
	return stack, vault, proxy
}

func configured(vault *lab.Vault) bool { return vault.Read(lab.JWTMountPath+"/config") != nil }

// withBystander adds a resource and applies it, so that there is a state to lose.
func withBystander(stack *lab.Stack) (id string) {
	stack.Write("bystander.tf", `resource "null_resource" "bystander" {}`)
	stack.Apply("-target=null_resource.bystander")
	return stack.State().Attr("null_resource.bystander", "id")
}

// stateDirFiles returns the journal's files and directories by their paths.
func stateDirFiles(t *testing.T, stack *lab.Stack) map[string]fs.FileInfo {
	t.Helper()
	found := map[string]fs.FileInfo{}
	err := filepath.Walk(filepath.Join(stack.Getenv("XDG_STATE_HOME"), "tfrepair"),
		func(path string, info fs.FileInfo, err error) error {
			if err == nil {
				found[path] = info
			}
			return err
		})
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	return found
}

func journalFiles(t *testing.T, stack *lab.Stack, name string) []string {
	t.Helper()
	var paths []string
	for path := range stateDirFiles(t, stack) {
		if filepath.Base(path) == name {
			paths = append(paths, path)
		}
	}
	return paths
}

func wantNoScratch(t *testing.T, stack *lab.Stack) {
	t.Helper()
	entries, err := os.ReadDir(stack.Tmp)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "tfrepair") {
			t.Errorf("%s is left in the temporary directory", entry.Name())
		}
	}
}
