package graph

import (
	"strings"
	"testing"

	"tfrepair/internal/detect/detecttest"
)

func TestAnImportBlockForATypeWithNoImporterIsNamed(t *testing.T) {
	pass := failing(t, `import {
  to = vault_policy.a
  id = "a"
}
import {
  to = vault_pki_secret_backend_cert.a
  id = "a"
}`, "resource vault_pki_secret_backend_cert doesn't support import", "")
	findings := detecttest.Run(t, moveRule, pass)
	detecttest.WantOffers(t, findings, map[string]string{"vault_pki_secret_backend_cert.a": ""})
	detecttest.WantSaid(t, findings["vault_pki_secret_backend_cert.a"], "makes a second object")
}

func TestAMoveToAnotherTypeBecomesAnImportOnlyIfThereIsAnImporter(t *testing.T) {
	for to, wantImport := range map[string]bool{"vault_policy.a": true, "vault_identity_oidc_client.a": false} {
		pass := failing(t, "moved {\n  from = vault_generic_endpoint.a\n  to = "+to+"\n}", "Resource type mismatch", "")
		advice := detecttest.Run(t, moveRule, pass)["vault_generic_endpoint.a"].Advice
		if advice == "" || strings.Contains(advice, "import block") != wantImport {
			t.Errorf("the advice for %s is %q", to, advice)
		}
	}
}
