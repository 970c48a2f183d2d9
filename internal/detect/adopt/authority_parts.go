package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect/adopt/pki"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// partsFor returns the parts that a create of that type could have made, each with its differences.
func (x *search) partsFor(ctx context.Context, s *plannedCreate, mount vaultapi.PKI) ([]caPart, error) {
	switch s.addr.Type {
	case pki.RootCert:
		return x.rootParts(s, mount), nil
	case pki.CertRequest:
		return x.keyParts(s, mount), nil
	case pki.Sign:
		return x.signatureParts(ctx, s, mount)
	}
	return x.bundleParts(s, mount), nil
}

// bundleParts returns the issuers that a bundle of certificates has added to the mount, as one part.
func (x *search) bundleParts(s *plannedCreate, mount vaultapi.PKI) []caPart {
	issuers, certain := pki.Imported(pki.IssuersIn(s.planned.Get("certificate").Text(), mount.Issuers))
	if len(issuers) == 0 {
		return nil
	}
	part := caPart{
		create: s, name: pathIn(s.planned, "issuer", issuers[0].ID), entry: pki.SetSignedEntry(s.planned, issuers),
	}
	if consumer, used := x.consumerOf(s.addr, "imported_issuers"); used && !certain {
		part.doubt = fmt.Errorf("nothing records which of its certificates were new in the mount, "+
			"so its imported_issuers could point %s at another CA", nameOf(consumer))
	}
	return []caPart{part}
}

func pathIn(block attr.Value, folder, id string) string {
	return vaultapi.CleanPath(block.Get("backend").Text()) + "/" + folder + "/" + id
}

// usable returns the root or the intermediate CAs that can still sign. After a revocation or an expiry, a new CA
// is what the user needs.
func (x *search) usable(mount vaultapi.PKI, roots bool) []vaultapi.Issuer {
	return lists.Where(mount.Issuers, func(issuer vaultapi.Issuer) bool {
		return issuer.KeyID != "" && !issuer.Revoked && issuer.Certificate.NotAfter.After(x.Now) &&
			pki.Signed(issuer.Certificate, issuer.Certificate) == roots
	})
}

func (x *search) rootParts(s *plannedCreate, mount vaultapi.PKI) []caPart {
	// A vault_pki_secret_backend_issuer may have renamed the issuer since.
	names := []string{s.planned.Get("issuer_name").Text()}
	for _, consumer := range x.consumersOf(s.addr) {
		if addr := consumer.Resource; addr.Type == "vault_pki_secret_backend_issuer" && !addr.Data {
			names = append(names, x.valuesOf(addr).Get("issuer_name").Text())
		}
	}
	return lists.Map(x.usable(mount, true), func(issuer vaultapi.Issuer) caPart {
		differences := slices.Concat(pki.Differences(issuer.Certificate, s.planned, s.planned),
			pki.KeyDifferences(issuer.Certificate, issuer.KeyID, mount.KeyNames[issuer.KeyID], s.planned))
		if names[0] != "" && (issuer.Name == "" || !slices.Contains(names, issuer.Name)) {
			differences = append(differences, "issuer_name")
		}
		part := caPart{
			create: s, name: pathIn(s.planned, "issuer", issuer.ID), entry: pki.RootCertEntry(s.planned, issuer),
			differences: differences,
		}
		// This is no difference, because a difference would make an issuer without a name the only one that fits.
		if issuer.Name != "" && !slices.Contains(names, issuer.Name) {
			part.doubt = fmt.Errorf("%s has the name %q, and the configuration does not set that issuer_name, "+
				"so the issuer may belong to someone else", part.name, issuer.Name)
		}
		return part
	})
}

// keyParts returns the keys of the intermediate CAs. Vault keeps no request, so a key is recognised by the
// certificate that was signed for it.
func (x *search) keyParts(s *plannedCreate, mount vaultapi.PKI) []caPart {
	signers := lists.Map(x.signersOf(s.addr), x.valuesOf)
	byKey := lists.GroupBy(x.usable(mount, false), func(issuer vaultapi.Issuer) string { return issuer.KeyID })
	return lists.Map(byKey, func(issuers []vaultapi.Issuer) caPart {
		var options [][]string
		for _, issuer := range issuers {
			if len(signers) == 0 { // someone has signed the request outside of this configuration
				options = append(options, pki.Differences(issuer.Certificate, s.planned, attr.Value{}))
			}
			for _, signer := range signers {
				options = append(options, signedDifferences(issuer, s.planned, signer))
			}
		}
		id := issuers[0].KeyID
		differences := slices.Concat(slices.MinFunc(options, func(a, b []string) int { return len(a) - len(b) }),
			pki.KeyDifferences(issuers[0].Certificate, id, mount.KeyNames[id], s.planned))
		entry := pki.CertRequestEntry(s.planned, id, x.savedRequest(s, issuers[0]))
		return caPart{create: s, name: pathIn(s.planned, "key", id), entry: entry, differences: differences}
	})
}

// savedRequest returns the request for the issuer's key from a file that the configuration wrote, or else "".
func (x *search) savedRequest(s *plannedCreate, issuer vaultapi.Issuer) string {
	for _, file := range x.filesOf(s.addr) {
		if csr, ok := pki.RequestIn([]byte(file.content), s.planned, issuer.Certificate); ok {
			return csr
		}
	}
	return ""
}

func signedDifferences(issuer vaultapi.Issuer, request, signer attr.Value) []string {
	if signer.Get("use_csr_values").True() {
		return pki.Differences(issuer.Certificate, request, signer)
	}
	return pki.Differences(issuer.Certificate, signer, signer)
}

// signatureParts returns the certificates that a CA of the mount has signed for the key of the create's request.
// They are read from the request's mount, which may be on another server.
func (x *search) signatureParts(ctx context.Context, s *plannedCreate, mount vaultapi.PKI) ([]caPart, error) {
	flows := lists.Where(x.Configured(s.addr).Flows, func(flow eval.Flow) bool { return flow.Argument[0] == "csr" })
	if len(flows) != 1 || flows[0].From.Type != pki.CertRequest {
		return nil, errors.New("its csr does not come from one " + pki.CertRequest + ", so their mount is not known")
	}
	request := x.valuesOf(flows[0].From)
	signed, err := x.mountOf(ctx, flows[0].From, request)
	var parts []caPart
	for _, issuer := range x.usable(signed, false) {
		// Several issuers can have one key and subject, and then each of them verifies the signature.
		cas := lists.Where(mount.Issuers, func(ca vaultapi.Issuer) bool {
			return ca.KeyID != "" && pki.Signed(ca.Certificate, issuer.Certificate)
		})
		if issuer.KeyID != request.Get("key_id").Text() || len(cas) == 0 {
			continue
		}
		differences := signedDifferences(issuer, request, s.planned)
		if ref := s.planned.Get("issuer_ref").Text(); ref != "" && ref != "default" {
			named := lists.Where(cas, func(ca vaultapi.Issuer) bool { return ca.ID == ref || ca.Name == ref })
			if cas = append(named, cas...); len(named) == 0 {
				differences = append(differences, "issuer_ref")
			}
		}
		name, entry := pathIn(request, "issuer", issuer.ID), pki.SignEntry(s.planned, issuer.Certificate, cas[0])
		parts = append(parts, caPart{create: s, name: name, entry: entry, differences: differences})
	}
	return parts, err
}

// signersOf returns the resources that sign a request.
func (x *search) signersOf(request addrs.Address) (signers []addrs.Address) {
	if request.Type != pki.CertRequest {
		return nil
	}
	for _, consumer := range x.consumersOf(request) {
		isRequest := func(flow eval.Flow) bool { return flow.Attribute == "csr" }
		if consumer.Resource.Type == pki.Sign && slices.ContainsFunc(consumer.Flows, isRequest) {
			signers = append(signers, consumer.Resource)
		}
	}
	return signers
}

// valuesOf returns the values that a resource has in the latest plan that reached it.
func (x *search) valuesOf(addr addrs.Address) attr.Value {
	if change := x.latest.Change(addr); change != nil {
		return change.After()
	} else if change := x.Plan.Change(addr); change != nil {
		return change.After()
	}
	return attr.Value{}
}
