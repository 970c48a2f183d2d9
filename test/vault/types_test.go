package vault_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// everyType returns a stack of all twenty types, and their addresses.
func everyType(t *testing.T) (*lab.Vault, *lab.Stack, []string) {
	t.Helper()
	hcl := fixture(t, "types.tf")
	v, s := start(t, lab.Main(hcl))
	s.Setenv("TF_VAR_here", v.Addr)
	var addresses []string
	for _, match := range regexp.MustCompile(`resource "(\w+)"`).FindAllStringSubmatch(hcl, -1) {
		addresses = append(addresses, match[1]+".m")
	}
	if len(addresses) != 20 {
		t.Fatalf("the fixture has %d types", len(addresses))
	}
	return v, s, addresses
}

// Enabling an audit device concurrently with other calls makes some of them fail.
const oneAtATime = "-parallelism=1"

func loseState(s *lab.Stack) {
	for _, file := range lab.LocalState {
		if s.Exists(file) {
			s.Remove(file)
		}
	}
}

func TestEveryTypeIsAdoptedWithWhatIsInIt(t *testing.T) {
	v, s, addresses := everyType(t)
	for _, path := range []string{"auth/approle", "auth/kubernetes", "auth/aws", "pki", "ssh", "kv"} {
		v.Mount(path, strings.TrimPrefix(path, "auth/"))
	}
	v.Mount("kv2", "kv-v2")
	s.Apply(oneAtATime)
	s.Write("objects.tf", fixture(t, "objects.tf"))
	s.Apply()
	all := s.State().Addresses()
	loseState(s)
	defer keepsMounts(t, v)()

	report := s.Fix("--allow", "review").Want(0)
	for _, address := range addresses {
		report.WantFixed(orphaned+address, "import")
	}
	state := s.State()
	for _, address := range all {
		if !state.Has(address) {
			t.Errorf("%s was not adopted", address)
		}
	}
	wantOnlyUpdates(t, s)
}

func TestEveryTypeRecoversFromARefusedConfig(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	v, s, _ := everyType(t)
	// This token may mount and read, but write no config.
	weak := v.Token(`
		path "*"                 { capabilities = ["read", "list"] }
		path "sys/*"             { capabilities = ["create", "read", "update", "sudo"] }
		path "auth/token/create" { capabilities = ["update"] }`)
	s.With(lab.Env{"VAULT_TOKEN": weak}).ApplyFails("permission denied", oneAtATime)
	kept := keepsMounts(t, v)

	// Finishing is safe wherever tfrepair can show that the mount is half made. Vault does not say whether a rabbitmq
	// or terraform mount has a config, and the gcp auth mount is configured without one. The other types are left
	// tainted and empty.
	safe := s.Fix("--only", "vault-*")
	safe.Want(2, atRisk+"vault_rabbitmq_secret_backend.m", orphaned+"vault_terraform_cloud_secret_backend.m",
		orphaned+"vault_gcp_auth_backend.m")
	if got := len(safe.Findings()); got != 14 {
		t.Errorf("got %d findings, want those 3 and 11 finished mounts", got)
	}
	s.Fix("--only", "vault-*", "--allow", "review").Want(0)
	kept()
	s.Apply(oneAtATime)
	s.WantPlan(nil)
}

func TestEveryTypeRecoversFromBeingDeleted(t *testing.T) {
	v, s, addresses := everyType(t)
	s.Write("witness.tf", mount("witness", "witness", "kv"))
	s.Apply(oneAtATime)
	for path := range v.Mounts() {
		if !slices.Contains([]string{"sys", "identity", "cubbyhole", "auth/token", "witness"}, path) {
			v.Unmount(path)
		}
	}
	v.Delete("sys/audit/file")

	report := s.Fix().Want(0)
	for _, address := range addresses {
		report.WantFixed(missing+address, "forget")
	}
	s.Apply(oneAtATime)
}

func TestFiftyOrphansShareOnePlanAndOneApply(t *testing.T) {
	v, s := start(t, lab.Main(`
		resource "vault_mount" "team" {
		  count = 50
		  path  = "teams/${count.index}"
		  type  = "kv"
		}
		resource "vault_aws_secret_backend" "unreadable" {}`))
	for i := range 50 {
		v.Write(fmt.Sprint("sys/mounts/teams/", i), lab.Data{"type": "kv"})
	}
	v.Mount("aws", "aws")
	defer keepsMounts(t, v)()
	s.Setenv("VAULT_TOKEN", v.Token(`
		path "*"                 { capabilities = ["read", "list", "sudo"] }
		path "aws/config/*"      { capabilities = ["deny"] }
		path "auth/token/create" { capabilities = ["update"] }`))
	s.ClearCalls()

	report := s.Fix("--allow", "review")
	for i := range 50 {
		report.WantFixed(fmt.Sprintf("%svault_mount.team[%d]", orphaned, i), "import")
	}
	// Two scans, one import plan, and one attempt at the bad import in each round.
	if applies, plans := len(s.Calls("apply")), len(s.Calls("plan")); applies != 1 || plans > 5 {
		t.Errorf("took %d plans and %d applies", plans, applies)
	}
	s.WantPlan(lab.Changes{"vault_aws_secret_backend.unreadable": "create"})
}
