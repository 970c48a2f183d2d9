package adopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/pki"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// This file decides whether the state entry of a Vault CA is recovered. authority_parts.go finds the candidates.

// A caPart is a certificate or key in a PKI mount that a create may have made.
type caPart struct {
	create *plannedCreate
	name   string // its path in Vault
	entry  attr.Value
	// differences lists the arguments that do not describe it.
	differences []string
	// doubt, if set, says why the entry may be wrong although the arguments describe the part.
	doubt error
}

// recoverAuthorities rebuilds the entries of the CA resources whose arguments are known by now. Each link of
// a chain (request, signature, issuer) makes the arguments of the next link known, and so takes one plan.
func (x *search) recoverAuthorities(ctx context.Context) {
	var chosen []caPart
	for _, s := range x.creates {
		if x.awaitsAuthority(s) {
			if part, ok := x.choosePart(ctx, s); ok {
				chosen = append(chosen, part)
			}
		}
	}
	fingerprints := func(part caPart) []string { return pki.Fingerprints(part.create.addr.Type, part.entry) }
	for _, rivals := range lists.Connected(chosen, fingerprints) {
		for i, part := range rivals {
			s, other := part.create, rivals[(i+1)%len(rivals)].create
			if other != s {
				s.conclude(because(refused, "%s fits %s too", other.addr, part.name).
					advising("Give each resource the issuer_name or key_name that Vault has for it."))
			} else if entry, err := x.entryFor(ctx, s.change, part.entry); err != nil {
				s.conclude(searchResult{reason: err})
			} else {
				x.addRecovery(&recovery{Entry: entry, origin: part, parents: x.valueParents(s.change)})
			}
		}
	}
}

// awaitsAuthority reports whether a create is part of a CA, and can be compared with its mount now.
func (x *search) awaitsAuthority(s *plannedCreate) bool {
	if !x.Recovers() || !pki.Supports(s.addr.Type) || s.conclusion != nil || len(x.State.Instance(s.addr)) > 0 ||
		len(x.unsettled(s)) > 0 {
		return false
	}
	return !slices.ContainsFunc(s.flows, func(flow eval.Flow) bool {
		source := x.Plan.Change(flow.From)
		losesMount := flow.Argument[0] == "backend" && source != nil && source.Action.Destroys()
		return losesMount || s.planned.Get(flow.Argument[0]).HasUnknown()
	})
}

const adviseNewAuthority = "To keep the existing CA, restore an earlier state: `tfrepair versions` lists them."

// choosePart returns the only part that fits the create and has no owner. Otherwise it records the result.
func (x *search) choosePart(ctx context.Context, s *plannedCreate) (caPart, bool) {
	mount, err := x.mountOf(ctx, s.addr, s.planned)
	var parts []caPart
	if err == nil {
		parts, err = x.partsFor(ctx, s, mount)
	}
	if err != nil {
		s.conclude(because(untried, "reading its issuers failed: %w", err))
		return caPart{}, false
	}
	taken := takenName(s, mount)
	if taken != "" {
		s.entry.SecondCreate = config.CreateFails
	}
	var fitting, differing []caPart
	var rival detect.Owner
	for _, part := range parts {
		switch owner, owned := x.partOwner(ctx, part); {
		case owned && owner.Root != "" && len(part.differences) == 0:
			rival = owner
		case owned:
		case len(part.differences) == 0:
			fitting = append(fitting, part)
		default:
			differing = append(differing, part)
		}
	}
	switch {
	case len(fitting) == 1:
		if err := cmp.Or(x.disproved[s.addr], x.unrecoverable(fitting[0])); err != nil {
			s.conclude(because(refused, "%w", err).advising(adviseNewAuthority))
			break
		}
		return fitting[0], true
	case len(fitting) > 1:
		s.equalMatches = lists.Map(fitting, func(part caPart) string { return "it fits " + part.name })
		s.conclude(because(refused, "several issuers fit it").
			advising("Name the right one in Vault, set that issuer_name or key_name, and run tfrepair again."))
	case rival.Root != "":
		s.conclude(because(refused, "%s already manages it", rival).advising("%s", rival.WorkspaceAdvice()))
	case len(differing) > 0:
		closest := slices.MinFunc(differing, func(a, b caPart) int { return len(a.differences) - len(b.differences) })
		s.conclude(because(similar, "%s differs in its %s", closest.name, strings.Join(closest.differences, ", ")).
			advising(adviseAgreement))
	case s.addr.Type == pki.Sign && s.planned.Get("csr").Text() == "":
		s.entry.SecondCreate = config.CreateFails
		s.conclude(because(refused, "no certificate fits it, and its csr is empty").
			advising("To make a new request and a new key, apply with -replace for its request."))
	case taken != "":
		s.conclude(because(refused, "its %s is taken", taken).advising("To create a second one, change %s.", taken))
	default:
		s.conclude(because(notFound, "no issuer in %s fits it and is free", s.planned.Get("backend").Text()))
	}
	return caPart{}, false
}

// mountOf reads the PKI mount of a resource, once for all resources in that mount.
func (x *search) mountOf(ctx context.Context, addr addrs.Address, values attr.Value) (vaultapi.PKI, error) {
	type key struct {
		provider         addrs.ProviderConfig
		namespace, mount string
	}
	type answer struct {
		pki vaultapi.PKI
		err error
	}
	at := key{x.ProviderOf(addr), values.Get("namespace").Text(), values.Get("backend").Text()}
	a := detect.Memo(x.Pass, at, func() answer {
		client, err := x.Vault(ctx, at.provider)
		if err != nil {
			return answer{err: err}
		}
		mount, err := client.In(at.namespace).PKI(ctx, at.mount)
		return answer{mount, err}
	})
	return a.pki, a.err
}

// takenName returns the argument, if any, whose value must be unique in the mount and is in use there.
func takenName(s *plannedCreate, mount vaultapi.PKI) string {
	issuerName, keyName := s.planned.Get("issuer_name").Text(), s.planned.Get("key_name").Text()
	switch {
	case issuerName != "" &&
		slices.ContainsFunc(mount.Issuers, func(issuer vaultapi.Issuer) bool { return issuer.Name == issuerName }):
		return "issuer_name"
	case keyName != "" && slices.Contains(slices.Collect(maps.Values(mount.KeyNames)), keyName):
		return "key_name"
	}
	return ""
}

// partOwner returns a resource that has the part, in any readable state or among the recovered entries.
func (x *search) partOwner(ctx context.Context, part caPart) (detect.Owner, bool) {
	keys := pki.Fingerprints(part.create.addr.Type, part.entry)
	for addr, r := range x.recovered {
		if len(keys) > 0 && slices.Equal(pki.Fingerprints(addr.Type, r.Attributes), keys) {
			return detect.Owner{Address: addr}, true
		}
	}
	return x.entryOwner(ctx, keys)
}

// unrecoverable returns why the entry may be wrong, or would lack a value that something needs.
func (x *search) unrecoverable(part caPart) error {
	s := part.create
	format, exported := s.planned.Get("format").Text(), s.planned.Get("type").Text() == "exported"
	switch {
	case part.doubt != nil:
		return part.doubt
	case len(pki.Fingerprints(s.addr.Type, part.entry)) == 0:
		return errors.New("this version of the provider does not record which certificate or key it has made, " +
			"so tfrepair cannot look for another owner")
	case format == "der" && s.addr.Type != pki.CertRequest:
		return fmt.Errorf("tfrepair does not rebuild a certificate in the format %s", format)
	case s.addr.Type == pki.RootCert && exported && format == "pem_bundle":
		return fmt.Errorf("its certificate includes the private key in the format %s, "+
			"and Vault does not return that key again", format)
	case s.addr.Type == pki.Sign && s.planned.Get("revoke").True() && s.planned.Get("csr").Text() == "":
		return errors.New("its csr is lost and it sets revoke, so a replacement would revoke the CA and then fail")
	}
	for _, name := range part.lost() {
		if consumer, used := x.consumerOf(s.addr, name); used {
			return fmt.Errorf("its %s cannot be read back, and the next apply would pass an empty value to %s",
				name, nameOf(consumer))
		}
	}
	return nil
}

// consumerOf returns a block that uses the attribute. The csr argument of a signature does not count, because
// contradiction checks that use.
func (x *search) consumerOf(addr addrs.Address, attribute string) (eval.Consumer, bool) {
	for _, consumer := range x.consumersOf(addr) {
		if slices.ContainsFunc(consumer.Flows, func(flow eval.Flow) bool {
			signs := consumer.Resource.Type == pki.Sign && flow.Argument[0] == "csr"
			return !signs && (flow.Attribute == "" || strings.HasPrefix(flow.Attribute, attribute))
		}) {
			return consumer, true
		}
	}
	return eval.Consumer{}, false
}

// lost lists the attributes that only a create returns, and that are therefore empty in the entry.
func (part caPart) lost() (names []string) {
	if part.create.addr.Type != pki.CertRequest {
		return nil
	}
	if part.entry.Get("csr").Text() == "" {
		names = append(names, "csr")
	}
	if part.entry.Get("type").Text() == "exported" {
		names = append(names, "private_key")
	}
	return names
}

func nameOf(consumer eval.Consumer) string {
	if consumer.Output != "" {
		return "the output " + consumer.Output
	}
	return cmp.Or(consumer.Resource.String(), "a provider")
}

// contradiction withdraws a request that has no csr unless all its signatures are recovered too, because the next
// apply would otherwise try to sign an empty request.
func (part caPart) contradiction(b classifier) error {
	if !slices.Contains(part.lost(), "csr") {
		return nil
	}
	for _, signer := range b.signersOf(part.create.addr) {
		if s := b.at[signer]; s != nil {
			return fmt.Errorf("its csr cannot be read back, and %s is not adopted: %w", signer, b.classify(s).reason)
		} else if change := b.latest.Change(signer); change == nil || change.Action.Destroys() {
			return fmt.Errorf("its csr cannot be read back, and the next apply would replace %s", signer)
		}
	}
	return nil
}

func (part caPart) describe(*recovery) (detect.Finding, fix.Fix) {
	s := part.create
	f := s.describeRecovered(part.name,
		part.name+" agrees with its arguments, and is the only one in the mount that does",
		"the provider has no importer for "+s.addr.Type)
	offer := fix.Fix{Risk: fix.Review, Title: "Write its entry to the state, and keep the CA", Basis: part.name}
	if lost := part.lost(); len(lost) > 0 {
		f.Evidence = append(f.Evidence, "returned only by a create, so empty in the entry: "+strings.Join(lost, ", "))
		offer.Afterwards = fmt.Sprintf("The state has no %s for %s.", strings.Join(lost, " or "), s.addr)
		if lost[0] == "csr" {
			offer.Afterwards += " To sign the intermediate CA again, replace that resource too."
		}
	}
	return f, offer
}
