package adopt

import (
	"context"
	"crypto/md5" //nolint:gosec // AWS makes the fingerprint of an RSA key with MD5
	"crypto/x509"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
)

// completeKeyPairs rebuilds the entry of each matched aws_key_pair whose fingerprint proves that it has the
// configured public_key. An import omits that argument, so the next apply would replace an imported key pair.
// From then on, the plans have the entry in their state, and the search no longer treats it as a create.
func (x *search) completeKeyPairs(ctx context.Context) {
	pairs := lists.Where(x.creates, func(s *plannedCreate) bool {
		return s.addr.Type == "aws_key_pair" && x.Remote == nil && x.disproved[s.addr] == nil && x.isCredible(s) &&
			s.match.change.Action.Destroys() && len(x.State.Instance(s.addr)) == 0
	})
	if len(pairs) == 0 {
		return
	}
	b := x.classifier()
	for _, s := range pairs {
		live, key := s.match.live(), s.match.change.After().Get("public_key")
		_, owned := b.ownedAlready(s)
		_, shared := s.otherOwner(b.matches, live)
		if owned || shared || !hasFingerprint(key.Text(), live.Get("fingerprint").Text()) {
			continue
		}
		entry, err := x.entryFor(ctx, s.change, live.With("public_key", key))
		if err != nil {
			continue // the key pair is then refused, with the advice to import it by hand
		}
		x.recovered[s.addr], x.stale = &recovery{Entry: entry, parents: x.valueParents(s.change), keyPair: s}, true
		x.creates = slices.DeleteFunc(x.creates, func(other *plannedCreate) bool { return other == s })
		delete(x.at, s.addr)
	}
}

// hasFingerprint reports whether EC2 gives that fingerprint to an imported OpenSSH public key.
func hasFingerprint(publicKey, fingerprint string) bool {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(publicKey))
	if err != nil {
		return false
	}
	rsaKey, ok := key.(ssh.CryptoPublicKey)
	if !ok || key.Type() != ssh.KeyAlgoRSA {
		return ssh.FingerprintSHA256(key) == "SHA256:"+strings.TrimRight(fingerprint, "=")
	}
	der, err := x509.MarshalPKIXPublicKey(rsaKey.CryptoPublicKey())
	sum := fmt.Sprintf("%x", md5.Sum(der)) //nolint:gosec // see the import
	return err == nil && sum == strings.ReplaceAll(fingerprint, ":", "")
}

func (r *recovery) keyPairFinding() detect.Finding {
	s := r.keyPair
	return detect.Finding{
		Address: s.addr, Explains: s.logged.explains,
		Summary: fmt.Sprintf("%s exists but is missing from state, so apply %s", s.addr, s.consequence()),
		Evidence: slices.Concat([]string{"the plan creates it"}, s.logged.evidence(), []string{
			fmt.Sprintf("the key pair %s has the fingerprint of the configured public_key", s.match.name()),
			"a plain import would omit public_key, and the next apply would then replace the key pair",
		}),
		Sides:  detect.Sides{Config: "declared", State: "missing", Live: s.match.name()},
		Advice: adviseOtherOwner,
		Fixes: []fix.Fix{{
			Kind: fix.KindImport, Risk: fix.Review, Title: "Add it to the state, with its public key",
			Steps: []fix.Step{fix.AddEntry{Entry: r.Entry}}, Basis: s.match.name(), Needs: r.parents,
		}},
	}
}
