package draw

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestDistinguishKeepsThePartThatDiffers(t *testing.T) {
	for _, list := range []map[string][]string{
		{
			`module.db["catalog"].postgresql_database.db`: {"catalog"},
			`module.db["orders"].postgresql_database.db`:  {"orders"},
		},
		{
			`module.db["catalog"].postgresql_database.main`: {"catalog", "database"},
			`module.db["catalog"].postgresql_role.main`:     {"catalog", "role"},
			`module.db["orders"].postgresql_role.main`:      {"orders", "role"},
		},
		{
			`module.platform.aws_route53_record.site["customer-production-eu-1.example.com"]`: {"eu"},
			`module.platform.aws_route53_record.site["customer-production-us-1.example.com"]`: {"us"},
		},
		{"module.日本語の名前.vault_policy.a_rather_long_name": {"日本語"}, "module.b.vault_policy.a_rather_long_name": {".b"}},
	} {
		var all []string
		for text := range list {
			all = append(all, text)
		}
		for text, wants := range list {
			got := Distinguish(text, all, 26)
			for _, want := range wants {
				if !strings.Contains(got, want) || ansi.StringWidth(got) > 26 {
					t.Errorf("%s became %s; want %s in 26 cells", text, got, want)
				}
			}
		}
	}
}

func TestTheInstancesOfAModuleStayApart(t *testing.T) {
	var all []string
	for _, object := range []string{"postgresql_database.db", "random_password.owner", "postgresql_role.owner"} {
		for _, key := range []string{"billing", "orders", "search"} {
			all = append(all, `module.database["customer_`+key+`"].`+object)
		}
	}
	seen := map[string]bool{}
	for _, text := range all {
		got := Distinguish(text, all, 26)
		if seen[got] || !strings.HasSuffix(got, text[strings.LastIndex(text, "."):]) {
			t.Errorf("%s became %s; want it unlike the others, and with its name", text, got)
		}
		seen[got] = true
	}
}
