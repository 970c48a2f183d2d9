package config

import (
	"strings"
	"testing"
	"time"
)

func TestIgnored(t *testing.T) {
	file := mustParse(t, `
ignore {
  rule       = "drift"
  address    = "aws_instance.web"
  attributes = ["tags.Scan*"]
  reason     = "scanner"
}
ignore {
  rule       = "drift"
  attributes = ["scaling"]
  reason     = "autoscaler"
}
ignore {
  rule    = "token-*"
  address = "module.old"
  reason  = "retiring"
  until   = "2027-03-31"
}
ignore {
  rule   = "vault-mount-unmanaged"
  reason = "another team's"
}`)
	lastSecond := time.Date(2027, 3, 31, 23, 59, 59, 0, time.UTC)
	for _, tt := range []struct {
		name, rule, address, attributes string
		later                           time.Duration
		want                            string
	}{
		{"attribute", "drift", "aws_instance.web", "tags.Scanned", 0, "scanner"},
		{"instance", "drift", `aws_instance.web["a"]`, "tags.Scanned", 0, "scanner"},
		{"longer name", "drift", "aws_instance.web2", "tags.Scanned", 0, ""},
		{"blocks add up", "drift", "aws_instance.web", "scaling.0.size tags.Scanned", 0, "scanner; autoscaler"},
		{"one attribute uncovered", "drift", "aws_instance.web", "tags.Scanned ami", 0, ""},
		{"wider attribute", "drift", "aws_instance.web", "tags", 0, ""},
		{"whole object", "drift", "aws_instance.web", "", 0, ""},
		{"last day", "token-expired", "module.old.vault_token.a", "", 0, "retiring"},
		{"ended", "token-expired", "module.old.vault_token.a", "", time.Second, ""},
		{"other rule", "drift", "module.old.vault_token.a", "ttl", 0, ""},
		{"no address", "vault-mount-unmanaged", "", "", 0, "another team's"},
	} {
		reason, ok := file.Ignored(tt.rule, tt.address, strings.Fields(tt.attributes), lastSecond.Add(tt.later))
		if reason != tt.want || ok != (tt.want != "") {
			t.Errorf("%s: got %q, %v; want %q", tt.name, reason, ok, tt.want)
		}
	}
}
