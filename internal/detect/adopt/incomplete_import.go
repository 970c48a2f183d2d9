package adopt

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // AWS makes the fingerprint of an RSA key with MD5
	"crypto/x509"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/tfstate"
)

// An omission describes the arguments that an import omits or gets wrong, so that the next apply would replace the
// object.
type omission struct {
	arguments []string
	// proof names the attribute of the imported object that shows the value of the first argument. It is empty if only
	// Terraform keeps the argument.
	proof string
	// proves reports whether that attribute belongs to the configured value. It is nil if the import ID is the proof,
	// because that ID follows from the arguments.
	proves func(configured, proof attr.Value) bool
	// dynamic lists the attributes that can have any type.
	dynamic []string
}

var omissions = map[string]omission{
	"aws_api_gateway_deployment": {arguments: []string{"triggers", "variables"}},
	"aws_cognito_user_pool_client": {
		arguments: []string{"generate_secret"}, proof: "client_secret",
		proves: func(generate, secret attr.Value) bool { return generate.IsZero() == secret.IsZero() },
	},
	"aws_key_pair": {
		arguments: []string{"public_key"}, proof: "fingerprint",
		proves: func(key, fingerprint attr.Value) bool { return hasFingerprint(key.Text(), fingerprint.Text()) },
	},
	"aws_lambda_layer_version": {
		arguments: []string{"source_code_hash", "filename", "s3_bucket", "s3_key", "s3_object_version", "skip_destroy"},
		proof:     "code_sha256",
		proves: func(configured, hash attr.Value) bool {
			return !hash.IsEmpty() && configured.Text() == hash.Text()
		},
	},
	// The provider replaces a custom resource for any change if its definition has no schema.
	kubeapi.ManifestType: {
		arguments: []string{"manifest"}, proof: "object", proves: detect.Identical,
		dynamic: []string{"manifest", "object"},
	},
	"vault_ldap_secret_backend_dynamic_role": {arguments: []string{"role_name", "mount"}, proof: "id"},
	"vault_pki_secret_backend_key":           {arguments: []string{"type", "key_bits"}},
	// For these two types the provider cuts letters from the end of the mount's path, so "pki" becomes "pk".
	"vault_kv_secret_backend_v2":          {arguments: []string{"mount"}, proof: "id"},
	"vault_pki_secret_backend_crl_config": {arguments: []string{"backend"}, proof: "id"},
}

// complete returns the imported object with the configured values of the omitted arguments. It fails if the object
// does not prove those values.
func (o omission) complete(s *plannedCreate) (object attr.Value, ok bool) {
	object, configured := s.match.live(), s.match.change.After()
	for _, name := range o.arguments {
		if computed := configured.Get(name).IsUnknown() && !s.configures(name); !computed {
			object = object.With(name, configured.Get(name))
		}
	}
	proved := s.match.source.derived() || o.proof == ""
	if o.proves != nil {
		proved = o.proves(configured.Get(o.arguments[0]), object.Get(o.proof))
	}
	for _, name := range o.dynamic {
		stored, err := tfstate.Dynamic(object.Get(name))
		object, proved = object.With(name, stored), proved && err == nil
	}
	return object, proved && !object.HasUnknown()
}

// confirms reports whether the imported object has proved the value of the argument.
func (o omission) confirms(argument string) bool { return o.proof != "" && o.arguments[0] == argument }

// besideOmitted returns the differences that a complete entry would still have.
func (s *plannedCreate) besideOmitted(c comparison) []attr.Difference {
	return lists.Where(c.changed(), func(d attr.Difference) bool {
		return !slices.Contains(omissions[s.addr.Type].arguments, d.Path[0])
	})
}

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
		object, proved := o.complete(s)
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
	if c.proof == "" {
		argument = cmp.Or(strings.Join(lists.Where(c.arguments, c.create.configures), " and "), argument)
	}
	offer := fix.Fix{Risk: fix.Review, Title: "Add it to the state, with its " + argument, Basis: name}
	proof := fmt.Sprintf("the %s of %s shows that it has the configured %s", c.proof, name, argument)
	if c.proof == "" {
		proof = fmt.Sprintf("only the state had its %s, so the new entry gets what is configured now", argument)
		offer.Afterwards = fmt.Sprintf("If you have changed the %s of %s since the last apply, apply with -replace "+
			"for that address.", argument, c.create.addr)
	}
	reason := "a plain import would not read " + argument + ", and the next apply would then replace the object"
	return c.create.describeRecovered(name, c.create.match.evidence(), proof, reason), offer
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
