package adopt_test

import (
	"crypto/rand"
	"crypto/rsa"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/crypto/ssh"

	"tfrepair/internal/lab"
)

func TestLostValuesAreRecoveredFromTheObjectThatHasThem(t *testing.T) {
	t.Parallel()
	vault := lab.StartVault(t)
	vault.Mount("kv", "kv")
	s := lab.NewStack(t, fixture(t, "recovered.tf"), vault)
	s.Write("app.tftpl", "password = ${jsonencode(password)}\n")
	s.Apply()
	applied := s.State()
	loseState(s)

	if lab.Exhaustive() {
		// With another certificate in the configuration, the apply would overwrite the secret after all.
		s.Replace("recovered.tf", `"server_auth"`, `"client_auth"`)
		report := s.Fix(adoptAll...).WantExit(2)
		if state := s.State(); state.Has("vault_generic_secret.app") || state.Has("tls_locally_signed_cert.server") {
			t.Errorf("adopted %v in\n%s", state.Addresses(), report)
		}
		loseState(s)
		s.Replace("recovered.tf", `"client_auth"`, `"server_auth"`)
	}

	report := s.Fix(adoptAll...).Want(0)
	report.WantNoOutput(applied.Attr("random_password.a", "result"), applied.Attr("random_string.a", "result"),
		strings.Split(applied.Attr("tls_private_key.server", "private_key_pem"), "\n")[3])
	recovered := s.State()
	for address, want := range applied.Instances {
		got := recovered.Instances[address]
		// The provider makes these with a random salt, or from a time with nanoseconds.
		for _, name := range []string{"bcrypt_hash", "private_key_openssh", "validity_start_time", "validity_end_time"} {
			delete(want.Attributes, name)
			delete(got.Attributes, name)
		}
		if diff := cmp.Diff(want.Attributes, got.Attributes); diff != "" && !strings.HasPrefix(address, "vault_") {
			t.Errorf("%s (-applied +recovered):\n%s", address, diff)
		}
	}
	s.Apply().WantOutput("0 added", "0 destroyed")
	s.WantPlan(nil)
}

func TestARecoveredPasswordStaysSecretAndHasOneOwner(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	vault := lab.StartVault(t)
	s := lab.NewStack(t, vault, lab.Main(`
resource "random_password" "a" {
  length  = 20
  special = false
}
resource "vault_identity_oidc_scope" "a" {
  name        = "a"
  description = "ours"
  template    = jsonencode({ key = random_password.a.result })
}`))
	s.Apply()
	password, id := s.State().Attr("random_password.a", "result"), orphan("random_password.a")

	// The object is in no state, but its password is in the state of another workspace.
	s.Terraform("state", "rm", "-backup=removed", "vault_identity_oidc_scope.a").WantExit(0)
	s.Terraform("workspace", "new", "other").WantExit(0)
	s.Fix(adoptAll...).WantExit(2)
	if adopted := s.State().Addresses(); len(adopted) > 0 {
		t.Errorf("adopted %v from another workspace", adopted)
	}

	s.Terraform("workspace", "select", "default").WantExit(0)
	s.Replace("main.tf", `"ours"`, `"copied ${nonsensitive(random_password.a.result)}"`)
	s.Apply()
	s.Replace("main.tf", `"copied ${nonsensitive(random_password.a.result)}"`, `"ours"`)
	loseState(s)
	s.Check("--adopt").WantOffer(id, "import", "review").WantNoOutput(password)
	s.Fix(adoptAll...).WantFixed(id, "import").WantNoOutput(password)
	s.Run("undo").WantExit(0).WantNoOutput(password)
	if left := s.State().Addresses(); len(left) > 0 {
		t.Errorf("undo left %v", left)
	}
}

func TestADeletedSecretIsSeenWithoutALog(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const binned = `resource "aws_secretsmanager_secret" "binned" { name = "binned" }` + "\n"
	account := lab.StartMoto(t)
	s := lab.NewStack(t, lab.Main(binned), account)
	s.Apply()
	s.Apply("-destroy")
	s.Write("main.tf", binned+`resource "aws_secretsmanager_secret" "new" { name = "new" }`)
	loseState(s)

	id := orphan("aws_secretsmanager_secret.binned")
	wantRefused(t, s.Check("--adopt").Want(2, id).Finding(id), "restore-secret --secret-id binned")
}

func TestAKeyPairIsAdoptedOnlyWithItsOwnPublicKey(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	newKey := func() string {
		key, err := rsa.GenerateKey(rand.Reader, 2048)
		if err != nil {
			t.Fatal(err)
		}
		public, err := ssh.NewPublicKey(key.Public())
		if err != nil {
			t.Fatal(err)
		}
		return string(ssh.MarshalAuthorizedKey(public))
	}
	s := lab.NewStack(t, lab.StartMoto(t), lab.Files{"same.pub": newKey(), "other.pub": newKey(), "main.tf": `
resource "aws_key_pair" "it" {
  for_each   = toset(["same", "other"])
  key_name   = each.key
  public_key = file("${each.key}.pub")
}`})
	s.Setenv("QUICKSCHEMA_TYPES", "aws_key_pair")
	s.Apply()
	s.Write("other.pub", newKey())
	loseState(s)

	report := s.Fix(adoptAll...).WantFixed(orphan(`aws_key_pair.it["same"]`), "import")
	wantRefused(t, report.Finding(orphan(`aws_key_pair.it["other"]`)), "would replace it")
	s.Terraform("plan", "-detailed-exitcode", `-target=aws_key_pair.it["same"]`).WantExit(0)
}

func TestAKeyIsReadFromItsFileOnlyIfAnObjectConfirmsIt(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(`
locals { names = toset(["same", "other"]) }
resource "tls_private_key" "it" {
  for_each  = local.names
  algorithm = "RSA"
}
resource "local_sensitive_file" "it" {
  for_each = local.names
  filename = "${each.key}.pem"
  content  = tls_private_key.it[each.key].private_key_pem
}
resource "aws_key_pair" "it" {
  for_each   = local.names
  key_name   = each.key
  public_key = tls_private_key.it[each.key].public_key_openssh
}`))
	s.Setenv("QUICKSCHEMA_TYPES", "aws_key_pair")
	s.Apply()
	key := s.Read("same.pem")
	s.Apply(`-replace=tls_private_key.it["other"]`, `-target=local_sensitive_file.it["other"]`)
	loseState(s)

	s.Fix(adoptAll...).WantNoOutput(strings.Split(key, "\n")[3])
	state := s.State()
	if len(state.Addresses()) != 2 || state.Attr(`tls_private_key.it["same"]`, "private_key_pem") != key {
		t.Errorf("adopted %v, want the key that its key pair confirms, and that key pair", state.Addresses())
	}
	s.Apply(`-target=aws_key_pair.it["same"]`).WantOutput("0 changed", "0 destroyed")
}

func TestAWriteOnlySecretThatTheObjectHasIsNoOverwrite(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(`
resource "aws_ssm_parameter" "it" {
  for_each         = { same = "made-up-1", other = "made-up-2" }
  name             = each.key
  type             = "SecureString"
  value_wo         = coalesce(each.value, "none")
  value_wo_version = 1
}`))
	s.Apply()
	s.Replace("main.tf", "made-up-2", "made-up-3")
	loseState(s)

	report := s.Fix(adoptAll...).WantFixed(orphan(`aws_ssm_parameter.it["same"]`), "import")
	wantRefused(t, report.Finding(orphan(`aws_ssm_parameter.it["other"]`)), "overwrite the secret")
}

// Every name has the suffix, so nothing can be found without it.
func TestASuffixIsRecoveredFromMostOfTheObjectsThatHaveIt(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	const stack = `
resource "random_id" "run" { byte_length = 8 }
variable "exact" { default = false }
locals {
  name = "shop-${random_id.run.hex}-${basename("/envs/dev")}"
  tags = { "cluster/${local.name}" = "shared" }
}
resource "aws_vpc" "it" {
  cidr_block = "10.0.0.0/16"
  tags       = merge(local.tags, { Name = local.name })
}
resource "aws_cloudwatch_log_group" "whole" { name = local.name }
resource "aws_cloudwatch_log_group" "cut" { name = "short/${substr(local.name, 0, 21)}" }
resource "aws_cloudwatch_log_group" "prefixed" {
  name        = var.exact ? basename(local.name) : null
  name_prefix = var.exact ? null : "${local.name}-"
}`
	s := lab.NewStack(t, lab.StartMoto(t), lab.Main(stack))
	s.Apply()
	applied := s.State()
	loseState(s)
	s.Write("main.tf", stack+`
resource "aws_cloudwatch_log_group" "new" { name = "new/${local.name}" }`)

	s.Fix(adoptAll...).Want(0)
	if got := wantOnly(t, s.State(), applied); got != 5 {
		t.Errorf("adopted %d of 5", got)
	}
	s.Apply().WantOutput("1 added", "0 destroyed")
}
