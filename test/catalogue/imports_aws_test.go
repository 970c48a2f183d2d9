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

// TestAWSImportIDs uses OpenTofu, which has no identities or lists to find what an entry misses.
func TestAWSImportIDs(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	var types []string
	for _, name := range []string{"given.tf", "parents.tf", "objects.tf"} {
		types = append(types, regexp.MustCompile(`aws_\w+`).FindAllString(fixture(t, "aws", name)[name], -1)...)
	}
	slices.Sort(types)
	p := newImportProof(t, "aws", lab.StartMoto(t), lab.OpenTofu,
		lab.Env{"QUICKSCHEMA_TYPES": strings.Join(slices.Compact(types), ",")})
	p.Write("parents.tf", fixture(t, "aws", "parents.tf")["parents.tf"])
	p.apply()
	p.add("objects.tf")

	report := p.adopt(map[string]string{}, func(address string, got, want any) bool {
		if strings.HasPrefix(address, "aws_sqs_") { // moto puts its own host in a queue's URL
			return path.Base(got.(string)) == path.Base(want.(string))
		}
		// An ID that the provider makes up from the time names no object. The arguments of these types do.
		return madeUp(want.(string))
	})
	p.wantIDsFromCatalogue(report.Findings())
}
