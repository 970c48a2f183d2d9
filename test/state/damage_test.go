package state_test

import (
	"crypto/md5" //nolint:gosec // the backend's own checksum
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"

	"tfrepair/internal/lab"
)

func TestDamagedLocalState(t *testing.T) {
	t.Parallel()
	const id, file = "state-corrupt:prod", "terraform.tfstate.d/prod/terraform.tfstate"
	s := lab.NewStack(t, lab.Main(objects("first")))
	s.Terraform("workspace", "new", "prod").WantExit(0)
	s.Apply()
	s.Write("main.tf", objects("first", "last"))
	s.Apply()
	whole, backup := s.Read(file), s.Read(file+".backup")

	for _, damaged := range []string{"", whole[:len(whole)/2]} {
		s.Write(file, damaged)
		s.Fix().Want(2, id).WantOffer(id, "restore", "review")
		lab.WantEqual(t, "the state after a safe run", s.Read(file), damaged)
		s.Run("--fix", "--allow", "review").WantExit(0).WantOutput("--adopt")
		lab.WantEqual(t, "the restored state", s.Read(file), backup)
	}
	lab.WantEqual(t, "the damaged file's presence in the journal", holdsFile(t, s.Home, whole[:len(whole)/2]), true)
	s.WantPlan(lab.Changes{"terraform_data.last": "create"})

	s.Write(file, strings.Replace(whole[:len(whole)/2], `"lineage": "`, `"lineage": "other-`, 1))
	wantNoFix(t, s.Check().Want(2, id).Finding(id))

	s.Write(file, "\ufeff"+whole)
	finding := s.Check().Want(2, id).Finding(id)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "byte-order mark")
}

func TestDamagedEncryptedState(t *testing.T) {
	t.Parallel()
	const id = "state-corrupt:default"
	s := lab.NewStack(t, lab.OpenTofu, lab.Files{"main.tf": objects("first"), "encryption.tf": `
terraform {
  encryption {
    key_provider "pbkdf2" "this" {
      passphrase = "a passphrase for this test"
      iterations = 200000
    }
    method "aes_gcm" "this" { keys = key_provider.pbkdf2.this }
    state { method = method.aes_gcm.this }
  }
}`})
	s.Apply()
	s.Apply("-replace", "terraform_data.first")
	whole := s.Read("terraform.tfstate")
	s.Write("terraform.tfstate", whole[:len(whole)/2])
	finding := s.Check().Want(2, id).Finding(id)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, "copy terraform.tfstate.backup over it")

	s.Write("terraform.tfstate", whole)
	s.Remove("encryption.tf")
	s.Check().Want(2, "plan-failed:state-encryption")
}

func holdsFile(t *testing.T, dir, content string) (found bool) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a directory has no content
		found = found || string(data) == content
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func testLostWrite(t *testing.T, moto *lab.Moto) {
	const id, object = "state-unsaved:errored.tfstate", "/unsaved/terraform.tfstate"
	proxy := moto.Proxy()
	s := lab.NewStack(t, lab.Main(objects("saved")), proxy, moto.Backend("unsaved", lab.S3Lockfile))
	s.Apply()
	saved := moto.S3("GET", object, "")
	s.Write("main.tf", objects("saved", "unsaved"))
	proxy.Fail("PUT "+object, lab.Fault{Status: 403})
	s.ApplyFails("errored.tfstate")
	proxy.Heal()
	errored := s.Read("errored.tfstate")

	refused := func(why string) {
		t.Helper()
		before := moto.S3("GET", object, "")
		finding := s.Fix("--allow", "review").Want(2, id).Finding(id)
		wantNoFix(t, finding)
		lab.WantSaid(t, finding, why)
		lab.WantEqual(t, "the backend's state", moto.S3("GET", object, ""), before)
	}
	s.Replace("errored.tfstate", `"lineage": "`, `"lineage": "other-`)
	refused("lineage is other-")
	s.Write("errored.tfstate", errored)

	s.Write("colleague.tf", objects("theirs"))
	s.Apply("-target", "terraform_data.theirs")
	refused("only the backend has terraform_data.theirs")
	s.Remove("colleague.tf")
	moto.S3("PUT", object, saved)

	lab.WantSaid(t, s.Fix().Want(2, id).WantOffer(id, "restore", "review").Finding(id),
		"only the file has terraform_data.unsaved")
	// The whole file is pushed, because its serial is higher.
	s.Run("--fix", "--allow", "review", "--dry-run").WantOutput("Push errored.tfstate")
	s.Fix("--allow", "review").Want(0).WantFixed(id, "restore")
	lab.WantEqual(t, "the file's presence", s.Exists("errored.tfstate"), false)
	s.WantPlan(nil)

	// A manual push leaves the file behind, and the file then has nothing that the state lacks.
	s.Write("errored.tfstate", errored)
	s.Check().Want(0)

	s.Remove("errored.tfstate")
	moto.S3("PUT", object, saved[:len(saved)/2])
	wantNoFix(t, s.Check().Want(2, "state-corrupt:default").Finding("state-corrupt:default"))
}

func testWrongDigest(t *testing.T, moto *lab.Moto) {
	const id, object = "state-corrupt:default", "/digest/terraform.tfstate"
	s := lab.NewStack(t, lab.Main(objects("a")), moto, moto.Backend("digest", lab.S3DynamoDB))
	s.Apply()
	edited := moto.S3("GET", object, "") + "\n"
	moto.S3("PUT", object, edited)

	finding := s.Check().Want(2, id).Finding(id)
	wantNoFix(t, finding)
	lab.WantSaid(t, finding, fmt.Sprintf("MD5 is %x", md5.Sum([]byte(edited)))) //nolint:gosec // see the import

	_, command, _ := strings.Cut(string(finding.Advice), "aws dynamodb update-item")
	words, err := shellwords.Parse(command)
	if err != nil {
		t.Fatal(err)
	}
	flag := func(name string) string { return words[slices.Index(words, name)+1] }
	moto.DynamoDB("UpdateItem",
		fmt.Sprintf(`{"TableName": %q, "Key": %s, "UpdateExpression": %q, "ExpressionAttributeValues": %s}`,
			flag("--table-name"), flag("--key"), flag("--update-expression"), flag("--expression-attribute-values")))
	s.WantPlan(nil)
}
