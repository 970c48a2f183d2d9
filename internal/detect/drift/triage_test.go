package drift

import (
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
)

func TestRanks(t *testing.T) {
	for _, c := range []struct {
		resourceType, path, configured, live string
		want                                 int
	}{
		{"postgresql_role", "superuser", `false`, `true`, rankAccess},
		{"postgresql_role", "superuser", `true`, `false`, 0},
		{"postgresql_role", "connection_limit", `1`, `2`, 0},
		{"postgresql_grant", "privileges", `["SELECT"]`, `["DELETE","SELECT"]`, rankAccess},
		{"postgresql_grant", "privileges", `["DELETE","SELECT"]`, `["SELECT"]`, 0},
		{"aws_db_instance", "publicly_accessible", `false`, `true`, rankAccess},
		{"aws_s3_bucket_public_access_block", "block_public_acls", `true`, `false`, rankAccess},
		{"aws_s3_bucket_acl", "acl", `"private"`, `"public-read"`, rankAccess},
		{"aws_security_group", "ingress", `[]`, `[{"from_port":22}]`, rankAccess},
		{"aws_security_group", "ingress.0.to_port", `22`, `65535`, rankAccess},
		{"aws_vpc_security_group_ingress_rule", "cidr_ipv4", `"10.0.0.0/8"`, `"0.0.0.0/0"`, rankAccess},
		{"aws_iam_policy", "policy", `"{\"Action\":\"s3:Get\"}"`, `"{\"Action\":\"*\"}"`, rankAccess},
		{"aws_iam_policy", "policy", `"{\"Action\":[\"a\",\"b\"]}"`, `"{\"Action\":[\"a\"]}"`, 0},
		{"vault_policy", "policy", `"path \"a\" { c = [\"deny\"] }"`, `"path \"a\" { c = [] }"`, rankAccess},
		{"kubernetes_role_v1", "rule.0.verbs", `["get"]`, `["get","delete"]`, rankAccess},
		{"kubernetes_pod_v1", "spec.0.restart_policy", `"Always"`, `"Never"`, 0},
		{"grafana_service_account", "role", `"Viewer"`, `"Admin"`, rankAccess},
		{"kubernetes_namespace_v1", "metadata.0.labels.role", `"a"`, `"admin"`, rankLabels},
		{"kubernetes_network_policy_v1", "spec.0.ingress.0.from.0.match_labels.app", `"a"`, `"b"`, rankAccess},
		{"aws_instance", "tags.Name", `"a"`, `"b"`, rankLabels},
	} {
		d := driftedAttribute{
			path: strings.Split(c.path, "."), configured: detecttest.Value(t, c.configured),
			live: detecttest.Value(t, c.live),
		}
		if got := rankOf(c.resourceType, d); got != c.want {
			t.Errorf("%s.%s from %s to %s has rank %d, want %d", c.resourceType,
				c.path, c.configured, c.live, got, c.want)
		}
	}
}

func TestAccessComesFirstAndTagsLast(t *testing.T) {
	const stored = `{"labels":{"a":"1"},"size":1,"users":["a","b"]}`
	c := driftCase{stored: stored, live: `{"labels":{"a":"2"},"size":2,"users":["b","c"]}`, planned: stored}
	f := detecttest.Run(t, driftRule, c.pass(t))["aws_s3_bucket.b"]
	wantEqual(t, "the order", lists.Map(f.Attributes, func(a detect.Attribute) string { return a.Name }),
		[]string{"users", "size", "labels.a"})
	wantEqual(t, "the list", f.Evidence[0], `users: gained "c"; lost "a"; this may widen access`)
	wantEqual(t, "the rank", f.Rank, rankAccess)
}

func TestADeletedObjectIsAnErrorOnlyIfItsDataIsGone(t *testing.T) {
	for address, want := range map[string]detect.Severity{
		"postgresql_database.a": detect.Error, "vault_kv_secret_v2.a": detect.Warning, "local_file.a": detect.Warning,
	} {
		f := detecttest.Run(t, driftRule, passOf(t, "",
			[]string{entry(address, "delete", `{}`, "null")}, entry(address, "create", "null", `{}`)))[address]
		wantEqual(t, address, []any{f.Severity, f.Fixes[0].OnRequest}, []any{want, want == detect.Error})
	}
}
