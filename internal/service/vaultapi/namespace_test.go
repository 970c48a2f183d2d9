package vaultapi_test

import (
	"testing"

	"github.com/hashicorp/go-version"

	"tfrepair/internal/service/vaultapi"
)

const namespaceHeader = "X-Vault-Namespace"

func connectFromAdmin(t *testing.T, settings string) (*server, *vaultapi.Client) {
	t.Helper()
	s := newServer(t).on(lookupSelf, data(`{"namespace_path":"admin/"}`))
	c, err := vaultapi.Connect(t.Context(), parse(t, settings), env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": "t"}.get)
	if err != nil {
		t.Fatal(err)
	}
	return s, c
}

func TestAChildTokenNeedsUpdateInTheTokensNamespace(t *testing.T) {
	const ask = "PUT sys/capabilities-self"
	for granted, want := range map[string]bool{"update": true, "root": true, "create": false} {
		s, c := connectFromAdmin(t, `{"namespace":"admin/team"}`)
		s.on(ask, data(`{"capabilities":["`+granted+`"]}`))
		if may, err := c.MayCreateTokens(t.Context()); may != want || err != nil {
			t.Errorf("with %s, got %t and %v", granted, may, err)
		}
		if got := s.received(ask)[0].header.Get(namespaceHeader); got != "admin" {
			t.Errorf("it asked in %q", got)
		}
	}
}

func TestEachReleaseHasItsOwnWayWithTheTokensNamespace(t *testing.T) {
	_, c := connectFromAdmin(t, `{"set_namespace_from_token":false}`)
	for release, want := range map[string][2]string{
		"4.8.0": {"admin", "team"}, "5.9.0": {"admin", "admin/team"}, "5.11.0": {"", "team"},
	} {
		as := c.AsProvider(version.Must(version.NewVersion(release)))
		if got := [2]string{as.In("").Namespace(), as.In("team").Namespace()}; got != want {
			t.Errorf("%s puts a plain resource and one of namespace team in %q, want %q", release, got, want)
		}
	}
}

func TestTheEnvironmentSkipsVerificationWhateverTheBlockSays(t *testing.T) {
	s := unstartedServer(t)
	s.StartTLS()
	environment := env{"VAULT_ADDR": s.URL, "VAULT_TOKEN": "t", "VAULT_SKIP_VERIFY": "true"}
	if _, err := vaultapi.Connect(t.Context(), parse(t, `{"skip_tls_verify":false}`), environment.get); err != nil {
		t.Error(err)
	}
}
