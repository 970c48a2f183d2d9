package state_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// halfReplaced fails a create_before_destroy replacement in its provisioner,
// which leaves the new object tainted and the old one deposed.
const halfReplaced = `
variable "generation" { default = 1 }
resource "null_resource" "server" {
  triggers = { generation = var.generation }
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "test ! -e broken" }
}
`

func failReplacement(s *lab.Stack) {
	s.Apply()
	s.Write("broken", "")
	s.Setenv("TF_VAR_generation", "2")
	s.ApplyFails("local-exec provisioner error")
	s.Remove("broken")
}

func TestTaintedAndDeposed(t *testing.T) {
	t.Parallel()
	const server, cache = "resource-tainted:null_resource.server", "resource-tainted:terraform_data.cache"
	s := lab.NewStack(t, lab.Main(halfReplaced+objects("cache")))
	failReplacement(s)
	s.Terraform("taint", "terraform_data.cache").WantExit(0)
	s.Write("pending.tf", objects("pending"))
	record(t, s, "resource", "tainted")
	before := s.State()
	s.Fix().Want(0, server, cache).WantOffer(cache, "untaint", "review")

	s.Fix("--allow", "review", "--use", "apply", "--only", cache).Want(0).WantFixed(cache, "apply")
	if s.State().Attr("terraform_data.cache", "id") == before.Attr("terraform_data.cache", "id") {
		t.Error("the tainted object was not replaced")
	}

	// Untainting leaves the deposed object, which is then a separate finding.
	const deposed = server + "/deposed"
	s.Fix("--allow", "review").Want(0).WantFixed(server, "untaint").WantFixed(deposed, "apply")
	after := s.State()
	lab.WantEqual(t, "the server's ID", after.Attr("null_resource.server", "id"), before.Attr("null_resource.server", "id"))
	lab.WantEqual(t, "a deposed object's presence", strings.Contains(after.Text, "deposed"), false)
	s.WantPlan(lab.Changes{"terraform_data.pending": "create"})
}

func TestProviderConfigurationGone(t *testing.T) {
	t.Parallel()
	const orphan, server = `resource-unreadable:null_resource.orphan["a (b)"]`,
		"resource-unreadable:null_resource.server"
	s := lab.NewStack(t, lab.Files{"main.tf": objects("kept"), "old.tf": `
provider "null" { alias = "old" }
resource "null_resource" "orphan" {
  for_each = toset(["a (b)"])
  provider = null.old
}` + strings.Replace(halfReplaced, "  triggers", "  provider = null.old\n  triggers", 1)})
	failReplacement(s)
	s.Remove("old.tf")
	record(t, s, "resource", "provider-gone")

	report := s.Check().Want(2, orphan, server).WantOffer(orphan, "rebind", "review")
	lab.WantEqual(t, "the fixes where there is a deposed object", len(report.Finding(server).Fixes), 1)
	lab.WantSaid(t, report.Finding(server), "1 deposed object", "put the provider block back")

	s.Fix("--allow", "destructive", "--use", "forget", "--only", orphan).Want(2, server).WantFixed(orphan, "forget")
	state := s.State()
	lab.WantEqual(t, "the state", strings.Join(state.Addresses(), " "), "null_resource.server terraform_data.kept")
	lab.WantEqual(t, "the deposed object's presence", strings.Contains(state.Text, "deposed"), true)

	s.Fix("--allow", "review").WantFixed(server, "rebind")
	s.Apply()
	lab.WantEqual(t, "the deposed object's presence after the apply", strings.Contains(s.State().Text, "deposed"), false)
}

func TestRefreshFailsOnADeletedObject(t *testing.T) {
	t.Parallel()
	const crl = "vault_pki_secret_backend_crl_config.this"
	vault := lab.StartVault(t)
	proxy := vault.Proxy()
	vault.Mount("pki", "pki")
	s := lab.NewStack(t, proxy, lab.Main(`
resource "vault_pki_secret_backend_crl_config" "this" {
  backend = "pki"
  expiry  = "48h"
}`))
	s.Apply()

	proxy.Fail("GET /v1/pki/config/crl", lab.Fault{Status: 403, Body: `{"errors":["permission denied: not found"]}`})
	lab.WantEqual(t, "the findings on a refusal", len(s.Check().Rule("resource-unreadable")), 0)
	proxy.Heal()

	vault.Unmount("pki")
	const id = "resource-unreadable:" + crl
	s.Check().Want(2, id).WantOffer(id, "forget", "destructive")
	s.Fix("--allow", "destructive", "--only", id).Want(0).WantFixed(id, "forget")
	s.WantPlan(lab.Changes{crl: "create"})
	s.Run("undo").WantExit(0)
	lab.WantEqual(t, "the entry's presence after undo", s.State().Has(crl), true)
}
