package vault

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
)

// uniqueInPKI lists the arguments whose value must be unique in a PKI mount.
var uniqueInPKI = []struct{ argument, folder, noun string }{
	{"issuer_name", "issuers", "an issuer"}, {"key_name", "keys", "a key"},
}

// judgeSecondIssuer fills in the finding for a root certificate whose mount has an issuer already.
func (s *scan) judgeSecondIssuer(ctx context.Context, c plannedObject, f *detect.Finding) {
	f.Severity, f.Summary = detect.Warning, name(c.mount)+" already has an issuer, and apply would add another"
	f.Evidence = []string{"no resource in this state created the existing issuer"}
	f.Advice = "The issuer cannot be imported. To keep the existing certificate, restore its entry from an earlier " +
		"state, or replace this resource with the data source vault_pki_secret_backend_issuer."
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
			s.notChecked(c.scope, folder, "the contents of "+folder, err)
		}
		if slices.ContainsFunc(held.Keys(), func(id string) bool {
			return held.Get(id, unique.argument).Text() == planned.Text()
		}) {
			f.Severity = detect.Error
			f.Summary = fmt.Sprintf("%s already has %s named %s, so apply will fail",
				name(c.mount), unique.noun, planned)
			f.Advice += fmt.Sprintf(" To create a second one, change %s.", unique.argument)
			return
		}
	}
}
