package vault

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
)

// uniqueInPKI lists the arguments that name something which a PKI mount can have only one of.
var uniqueInPKI = []struct{ argument, folder, noun string }{
	{"issuer_name", "issuers", "an issuer"}, {"key_name", "keys", "a key"},
}

// judgeSecondIssuer fills in the finding for a root certificate whose mount has an issuer already.
func (s *scan) judgeSecondIssuer(ctx context.Context, c plannedObject, f *detect.Finding) {
	f.Severity, f.Summary = detect.Warning, name(c.mount)+" already has an issuer, and apply would add another"
	f.Evidence = []string{"no resource in this state made the one that is there"}
	f.Advice = "It cannot be imported. To keep the certificate that is there, restore its entry from an earlier " +
		"state, or read it with the data source vault_pki_secret_backend_issuer in place of this resource."
	for _, unique := range uniqueInPKI {
		planned := c.values.Get(unique.argument)
		if planned.Text() == "" {
			continue
		}
		folder := c.mount.FullPath() + "/" + unique.folder
		type key location
		held, err := remember(s, key{c.scope, folder}, func() (attr.Value, error) {
			client, _ := s.client(ctx, c.scope)
			return client.ListDetails(ctx, folder)
		})
		if err != nil {
			s.notChecked(c.scope, folder, "what is in "+folder, err)
		}
		if slices.ContainsFunc(held.Keys(), func(id string) bool {
			return held.Get(id, unique.argument).Text() == planned.Text()
		}) {
			f.Severity = detect.Error
			f.Summary = fmt.Sprintf("%s already has %s named %s, so apply will fail",
				name(c.mount), unique.noun, planned)
			f.Advice += fmt.Sprintf(" To make a new one beside it, change %s.", unique.argument)
			return
		}
	}
}
