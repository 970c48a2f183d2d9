package catalogue_test

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

var madeUp = regexp.MustCompile(`\d{18}[0-9a-f]{8}$`).MatchString

func TestAWSImportIDs(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	p := newAWSProof(t, "aws")
	p.Write("parents.tf", fixture(t, "aws", "parents.tf")["parents.tf"])
	p.apply()
	p.add("objects.tf")

	// Moto adds an argument to the first of these, and leaves one out of the second.
	refused := map[string]string{
		"aws_eks_node_group.it":          "remote_access",
		"aws_lb_listener.it":             "certificate_arn",
		"aws_lb_listener_certificate.it": "aws_lb_listener.it, which must be adopted first",
	}
	p.wantIDsFromCatalogue(p.adopt(refused, sameInMoto).Findings())
}

// TestMoreAWSImportIDs has the types that are used less. Two stacks keep each run short.
func TestMoreAWSImportIDs(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	p := newAWSProof(t, "aws_more")
	p.add("parents.tf")
	p.add("objects.tf")
	p.wantIDsFromCatalogue(p.adopt(nil, sameInMoto).Findings())
}

// newAWSProof uses OpenTofu, which has no identities or lists to find what an entry misses.
func newAWSProof(t *testing.T, dir string) *importProof {
	t.Helper()
	var types []string
	for _, name := range []string{"given.tf", "parents.tf", "objects.tf"} {
		types = append(types, regexp.MustCompile(`aws_\w+`).FindAllString(fixture(t, dir, name)[name], -1)...)
	}
	slices.Sort(types)
	return newImportProof(t, dir, lab.StartMoto(t), lab.OpenTofu,
		lab.Env{"QUICKSCHEMA_TYPES": strings.Join(slices.Compact(types), ",")})
}

// sameInMoto reports whether two different IDs can belong to one object.
func sameInMoto(address string, got, want any) bool {
	if strings.HasPrefix(address, "aws_sqs_") { // moto puts its own host in a queue's URL
		return path.Base(got.(string)) == path.Base(want.(string))
	}
	// An ID that the provider makes up from the time names no object. The arguments of these types do.
	return madeUp(want.(string))
}
