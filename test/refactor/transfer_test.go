package refactor_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const (
	stays = `resource "terraform_data" "stays" { input = "stays" }` + "\n"
	goes  = `
resource "vault_mount" "kv" {
  path = "orders"
  type = "kv"
}
resource "vault_policy" "reader" {
  name   = "reader"
  policy = "# ${vault_mount.kv.accessor}"
}
resource "tls_private_key" "ca" { algorithm = "ED25519" }
resource "terraform_data" "pin" { input = tls_private_key.ca.public_key_pem }
`
)

var gone = []string{"terraform_data.pin", "tls_private_key.ca", "vault_mount.kv", "vault_policy.reader"}

func idsOf(addresses ...string) (ids []string) {
	for _, address := range addresses {
		ids = append(ids, renamed+address)
	}
	return ids
}

// A split is a root whose code has moved, in part, to a new root with no state.
type split struct {
	top, a, b *lab.Stack
	vault     *lab.Vault
	before    lab.State
}

func newSplit(t *testing.T, engine lab.Engine, backendOfB ...lab.Option) split {
	t.Helper()
	s := split{vault: lab.StartVault(t)}
	s.top = lab.NewStack(t, engine, s.vault)
	s.a = s.top.Root("a", lab.Main(stays+goes))
	s.a.Apply()
	s.vault.Write("orders/key", lab.Data{"value": "kept"})
	s.before = s.a.State()
	s.a.Write("main.tf", stays)
	s.b = s.top.Root("b", append(backendOfB, lab.Main(goes))...)
	return s
}

func (s split) wantHeld(t *testing.T, inA, inB []string) {
	t.Helper()
	for root, want := range map[*lab.Stack][]string{s.a: append(slices.Clone(inA), "terraform_data.stays"), s.b: inB} {
		state := root.State()
		lab.WantEqual(t, "what "+root.Dir+" holds", fmt.Sprint(state.Addresses()),
			fmt.Sprint(slices.Sorted(slices.Values(want))))
		for _, address := range state.Addresses() {
			wantKept(t, s.before, state, "id", map[string]string{address: address})
		}
		if state.Has("tls_private_key.ca") {
			wantKept(t, s.before, state, "private_key_pem",
				map[string]string{"tls_private_key.ca": "tls_private_key.ca"})
		}
	}
}

func TestASplitIsOneRepair(t *testing.T) {
	t.Parallel()
	s := newSplit(t, lab.Current)
	shown := s.top.Run("check", "--recursive").WantExit(2).
		WantOutput("in the root b", "before anyone else applies", "for all 4")
	lab.WantEqual(t, "the number of entries", strings.Count(shown.Stdout, "[resource-renamed]"), 1)
	lab.WantEqual(t, "the number of recommended fixes", strings.Count(shown.Stdout, "  fix (review)"), 1)

	s.top.ClearCalls()
	report := s.top.Fix("--recursive", "--allow", "review").Want(0)
	for _, id := range idsOf(gone...) {
		report.WantFixed(id, "transfer")
	}
	lab.WantEqual(t, "the number of writes", len(s.top.Calls("state", "push", "-lock=true")), 2)
	report.WantNoOutput(strings.Split(s.before.Attr("tls_private_key.ca", "private_key_pem"), "\n")[1])
	for _, root := range report.Roots {
		lab.WantEqual(t, "what is pending in "+root.Dir, root.Pending.Add+root.Pending.Destroy, 0)
	}
	s.wantHeld(t, nil, gone)

	s.top.Run("undo", "--chdir", "a").WantExit(0)
	s.wantHeld(t, gone, nil)
}

func TestATransferCrossesBackends(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	pg := lab.StartPostgres(t)
	for i, engine := range []lab.Engine{lab.Current, lab.OpenTofu} {
		s := newSplit(t, engine, pg.Backend(fmt.Sprint("b", i)))
		s.top.Fix("--recursive", "--allow", "review").Want(0)
		s.wantHeld(t, nil, gone)
		s.a.Apply()
		s.b.Apply()
		lab.WantEqual(t, "the secret", s.vault.Read("orders/key")["value"], any("kept"))
		s.wantHeld(t, nil, gone)
	}
}

func TestAKillBetweenTheTwoWritesLosesNothing(t *testing.T) {
	t.Parallel()
	s := newSplit(t, lab.Current)
	// The write in root a is stopped before it begins, and tfrepair is killed too.
	s.top.Intercept(`case "$PWD $*" in */a\ state\ push*-lock=true*) kill -9 $PPID; exit 1;; esac`)
	if result := s.top.Run("--fix", "--recursive", "--allow", "review"); strings.Contains(result.Stdout, "fixed") {
		t.Fatalf("it was not killed:\n%s", result)
	}
	s.top.Intercept("")
	s.wantHeld(t, gone, gone)

	report := s.top.Fix("--recursive", "--allow", "review").Want(0)
	for _, id := range idsOf(gone...) {
		report.WantFixed(id, "transfer")
	}
	s.wantHeld(t, nil, gone)
	if !lab.Exhaustive() {
		return
	}

	s.a.Run("undo").WantExit(0)
	s.wantHeld(t, gone, nil)
	s.a.Run("undo").WantOutput("no repair to undo")
}

func TestASplitByBlocksNamesWhatTheyCannotMove(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	for _, engine := range []lab.Engine{lab.Current, lab.OpenTofu} {
		s := newSplit(t, engine)
		s.b.Replace("main.tf", `resource "terraform_data" "pin"`, "# ")

		const key = renamed + "tls_private_key.ca"
		report := s.top.Fix("--recursive", "--allow", "review", "--use", "edit").Want(2, key)
		lab.WantSaid(t, report.Finding(key), "cannot move it", "private_key_pem")
		lab.WantSaid(t, report.WantFixed(renamed+"vault_mount.kv", "edit").Finding(renamed+"vault_mount.kv"),
			"cannot move tls_private_key.ca")
		s.a.Apply()
		s.b.Apply()
		lab.WantEqual(t, "the secret", s.vault.Read("orders/key")["value"], any("kept"))
		wantKept(t, s.before, s.b.State(), "accessor", map[string]string{"vault_mount.kv": "vault_mount.kv"})
	}
}

func TestARootOnAnotherServerGetsNoObject(t *testing.T) {
	t.Parallel()
	lab.SkipUnlessExhaustive(t)
	other := lab.StartVault(t)
	s := newSplit(t, lab.Current, lab.Files{"provider.tf": fmt.Sprintf(
		"provider \"vault\" {\n  address = %q\n  token = %q\n}\n", other.Addr, other.Token(
			`path "*" { capabilities = ["read", "update"] }`))})
	report := s.top.Check("--recursive", "--verbose")
	lab.WantSaid(t, report.Finding(renamed+"near/vault_mount.kv"), "providers")

	s.top.Fix("--recursive", "--allow", "review", "--only", "vault_mount.kv",
		"--pair", "vault_mount.kv=vault_mount.kv").
		Want(2, renamed+"vault_mount.kv").WantOutput("does not find the object")
	s.wantHeld(t, gone, nil)
}
