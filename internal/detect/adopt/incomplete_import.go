package adopt

import (
	"context"
	"crypto/md5" //nolint:gosec // AWS makes the fingerprint of an RSA key with MD5
	"crypto/x509"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
)

// An omission describes the arguments that an import omits or gets wrong, so that the next apply would replace the
// object.
type omission struct {
	arguments []string
	// proof names the attribute of the imported object that shows the value of the first argument. It is empty if only
	// Terraform keeps the argument.
	proof string
	// proves reports whether that attribute belongs to the configured value.
	proves func(configured, proof string) bool
}

var omissions = map[string]omission{
	"aws_api_gateway_deployment": {arguments: []string{"triggers"}},
	"aws_cognito_user_pool_client": {[]string{"generate_secret"}, "client_secret", func(generate, secret string) bool {
		return (generate == "true") == (secret != "")
	}},
	"aws_key_pair": {[]string{"public_key"}, "fingerprint", hasFingerprint},
	"aws_lambda_layer_version": {
		[]string{"source_code_hash", "filename", "s3_bucket", "s3_key", "s3_object_version", "skip_destroy"},
		"code_sha256", func(configured, hash string) bool { return hash != "" && configured == hash },
	},
	// The provider cuts the letters of "/config/crl" from the end of the path, so "pki" becomes "pk".
	"vault_pki_secret_backend_crl_config": {[]string{"backend"}, "id", func(backend, id string) bool {
		return id == backend+"/config/crl"
	}},
}

// complete returns the imported object with the configured values of the omitted arguments. It fails if the object
// does not prove those values.
func (o omission) complete(m *match) (object attr.Value, ok bool) {
	object, configured := m.live(), m.change.After()
	for _, name := range o.arguments {
		object = object.With(name, configured.Get(name))
	}
	proved := o.proof == "" || o.proves(configured.Get(o.arguments[0]).Text(), object.Get(o.proof).Text())
	return object, proved && !object.HasUnknown()
}

// confirms reports whether the imported object has proved the value of the argument.
func (o omission) confirms(argument string) bool { return o.proof != "" && o.arguments[0] == argument }

// A completedImport is the origin of an entry that is an imported object with its omitted argument.
type completedImport struct {
	create *plannedCreate
	omission
}

// completeImports rebuilds the entry of each match that is proved to have the configured value of its omitted
// argument.
func (x *search) completeImports(ctx context.Context) {
	incomplete := lists.Where(x.creates, func(s *plannedCreate) bool {
		return omissions[s.addr.Type].arguments != nil && x.Remote == nil && x.disproved[s.addr] == nil &&
			s.match != nil && s.match.change != nil && s.match.change.Action.Destroys() &&
			len(x.State.Instance(s.addr)) == 0
	})
	if len(incomplete) == 0 {
		return
	}
	// The classifier leaves out a match that differs, so it does not see two creates of such an object.
	byObject := lists.GroupBy(incomplete, func(s *plannedCreate) string {
		return fmt.Sprint(x.ProviderOf(s.addr), s.addr.Type, s.match.name())
	})
	b := x.classifier()
	for _, creates := range byObject {
		s := creates[0]
		o, live := omissions[s.addr.Type], s.match.live()
		object, proved := o.complete(s.match)
		_, owned := b.ownedAlready(s)
		_, shared := s.otherOwner(b.matches, live)
		if owned || shared || len(creates) > 1 || !proved {
			continue
		}
		// After an error the object is refused, with the advice to import it by hand.
		if entry, err := x.entryFor(ctx, s.change, object); err == nil {
			x.addRecovery(&recovery{Entry: entry, origin: completedImport{s, o}, parents: x.valueParents(s.change)})
		}
	}
}

func (completedImport) contradiction(classifier) error { return nil }

func (c completedImport) describe(*recovery) (detect.Finding, fix.Fix) {
	name, argument := c.create.match.name(), c.arguments[0]
	offer := fix.Fix{Risk: fix.Review, Title: "Add it to the state, with its " + argument, Basis: name}
	proof := fmt.Sprintf("the %s of %s shows that it has the configured %s", c.proof, name, argument)
	if c.proof == "" {
		proof = fmt.Sprintf("only the state had its %s, so the new entry gets the configured value", argument)
		offer.Afterwards = fmt.Sprintf("If the %s of %s have changed since the last apply, apply with -replace "+
			"for that address.", argument, c.create.addr)
	}
	reason := "a plain import would not read " + argument + ", and the next apply would then replace the object"
	return c.create.describeRecovered(name, proof, reason), offer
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
