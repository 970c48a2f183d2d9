package vault

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/tfplan"
)

// uniqueInPKI lists the arguments whose value must be unique in a PKI mount.
var uniqueInPKI = []struct{ argument, folder, noun string }{
	{"issuer_name", "issuers", "an issuer"}, {"key_name", "keys", "a key"},
}

// judgeSecondIssuer fills in the finding for a root certificate whose mount has an issuer already.
func (s *scan) judgeSecondIssuer(ctx context.Context, c plannedObject, f *detect.Finding) {
	f.Severity, f.Summary = detect.Warning, name(c.mount)+" already has an issuer, and apply would add another"
	f.Evidence = []string{"no resource in this state created the existing issuer"}
	f.Advice = "The issuer cannot be imported. If this resource created it, run tfrepair with --adopt, or restore " +
		"an earlier state. Otherwise replace this resource with the data source vault_pki_secret_backend_issuer."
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

// allSignatures lists the changes that have a root CA sign an intermediate CA, as the items of a rule.
func allSignatures(_ context.Context, pass *detect.Pass) []*tfplan.Change {
	return slices.DeleteFunc(pass.Plan.Active(), func(change *tfplan.Change) bool {
		return change.Address.Type != "vault_pki_secret_backend_root_sign_intermediate" ||
			change.Action != tfplan.Create && change.Action != tfplan.Replace
	})
}

// findEmptyRequest reports a signature for a request whose entry was recovered, and so has no csr.
func findEmptyRequest(_ context.Context, s *scan, change *tfplan.Change) {
	if csr := change.After().Get("csr"); csr.Kind() != attr.KindString || csr.Text() != "" {
		return
	}
	f := detect.Finding{
		Address: change.Address, Summary: fmt.Sprintf("%s has an empty csr, so apply will fail", change.Address),
		Evidence: []string{"the plan signs a new certificate", "a request that was recovered has no csr"},
		Advice:   "Give the resource a certificate request.",
	}
	for _, flow := range s.Configured(change.Address).Flows {
		if flow.Argument[0] == "csr" {
			f.Advice = "To make a new request and a new key, add this option to the plan: " +
				fix.Shell("-replace="+flow.From.String())
		}
	}
	if change.Action == tfplan.Create {
		if s.Recovers() {
			return // resource-orphaned may recover this entry too
		}
		f.Advice = "If the certificate exists already, run tfrepair with --adopt. " + f.Advice
	}
	s.add(f)
}
