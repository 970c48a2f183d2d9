package config

import (
	"strings"
	"testing"
	"time"

	"tfrepair/internal/attr"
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

func TestAnAcceptedValueIsIgnoredUntilItChanges(t *testing.T) {
	file := mustParse(t, `
ignore {
  rule       = "drift"
  attributes = ["tags", "replicas"]
  live       = { replicas = 5, policies = ["read", "debug"], "tags.Old" = null }
  reason     = "known"
}`)
	for document, want := range map[string]string{
		`{"replicas":"5","policies":["debug","read"],"tags.Old":null,"tags.Any":"x"}`: "ignored",
		`{"replicas":"6"}`:                      "replicas",
		`{"policies":["admin","debug","read"]}`: "policies",
		`{"replicas":5,"tags.Old":"back"}`:      "tags.Old",
		`{"replicas":5,"image":"web:2"}`:        "",
		`{}`:                                    "",
	} {
		live, _ := attr.Parse([]byte(document))
		now := file.WithLive(func(_, _, attribute string) (attr.Value, bool) { return live.Get(attribute), true })
		got := strings.Join(now.Outdated("drift", "a.b", live.Keys(), time.Now()), " ")
		if _, ignored := now.Ignored("drift", "a.b", live.Keys(), time.Now()); ignored {
			got += "ignored"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", document, got, want)
		}
	}
	for _, live := range []string{"{}", "5", `["a"]`, "null"} {
		source := "ignore {\nrule = \"drift\"\nreason = \"r\"\nlive = " + live + "\n}"
		if _, err := Parse("f", []byte(source), []string{"drift"}); err == nil {
			t.Errorf("live = %s was taken", live)
		}
	}
}
