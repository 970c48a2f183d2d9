package drift

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/terraform/runner"
)

func entry(address, action, before, after string, more ...string) string {
	resourceType, name, _ := strings.Cut(address, ".")
	return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"change":{"actions":[%q],"before":%s,"after":%s%s}}`,
		resourceType, name, action, before, after, strings.Join(more, ""))
}

func planOf(drifts, changes []string) []byte {
	return fmt.Appendf(nil,
		`{"format_version":"1.2","planned_values":{},"resource_drift":[%s],"resource_changes":[%s]}`,
		strings.Join(drifts, ","), strings.Join(changes, ","))
}

func passOf(t *testing.T, config string, drifts []string, changes ...string) *detect.Pass {
	t.Helper()
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", config)
	return detecttest.PassOf(t, dir, runner.Recording{Plan: planOf(drifts, changes)})
}

func TestTheSpellingThatConverges(t *testing.T) {
	const none, recommended, onRequest = "no finding", "recommended", "on request"
	for _, c := range []struct{ name, configured, live, want string }{
		{"v", `"24h"`, `"86400"`, recommended},
		{"v", `"1d"`, `"24h0m0s"`, recommended},
		{"v", `"2030-01-01T01:00:00+01:00"`, `"2030-01-01 00:00:00+00"`, recommended},
		{"v", `"{ \"b\": 1, \"a\": 2 }"`, `"{\"a\":2,\"b\":1}"`, recommended},
		{"v", `"Example.COM"`, `"example.com"`, onRequest},
		{"v", `["b", "a"]`, `["a", "b"]`, onRequest},
		{"v", `"25h"`, `"86400"`, none},
		{"v", `"86400"`, `"24h"`, none},
		{"v", `"007"`, `"7"`, none},
		{"v", `"2030-01-02"`, `"2030-01-01 00:00:00+00"`, none},
		{"v", `"example.com"`, `"Example.com"`, none},
		{"v", `["a", "b"]`, `["b", "a"]`, none},
		{"description", `"Ours"`, `"ours"`, none},
	} {
		object := func(value string) string { return fmt.Sprintf(`{%q:%s}`, c.name, value) }
		config := func(value string) string {
			return fmt.Sprintf("resource \"a_b\" \"c\" {\n  %s = %s\n}\n", c.name, value)
		}
		// The state has the server's format, or gets it from the next refresh.
		for _, drifts := range [][]string{nil, {entry("a_b.c", "update", object(c.configured), object(c.live))}} {
			pass := passOf(t, config(c.configured), drifts,
				entry("a_b.c", "update", object(c.live), object(c.configured)))
			got := none
			if f, found := detecttest.Run(t, perpetualRule, pass)["a_b.c"]; found {
				got = map[bool]string{false: recommended, true: onRequest}[f.Fixes[0].OnRequest]
				wantEqual(t, "main.tf", edited(t, pass, f.Fixes[0], "main.tf"), config(c.live))
				wantEqual(t, "the findings of drift", len(detecttest.Run(t, driftRule, pass)), 0)
			}
			wantEqual(t, c.configured+" as "+c.live, got, c.want)
		}
	}
}

func TestAFunctionThatChangesAtEachRunIsNamedAtItsLine(t *testing.T) {
	for body, want := range map[string]string{
		"v = uuid()":                                     "v: uuid() at main.tf:5",
		`v = "a-${formatdate("D", local.now)}"`:          "v: timestamp() at main.tf:2",
		"tags = { a = 1, at = local.now }":               "tags.at: timestamp() at main.tf:2",
		"n {\nv = uuid()\n}":                             "n.0.v: uuid() at main.tf:6",
		"v = a_b.other.id":                               "",
		"known = true ? 1 : uuid()":                      "",
		"triggers = { at = timestamp() }":                "",
		"v = uuid()\nlifecycle { ignore_changes = [v] }": "",
	} {
		config := "locals {\n  now = timestamp()\n}\nresource \"a_b\" \"c\" {\n" + body + "\n}\n"
		pass := passOf(t, config, nil, entry("a_b.c", "update", `{"known":1}`, `{"known":1}`,
			`,"after_unknown":{"v":true,"tags":true,"n":true,"triggers":true}`))
		got, _, _ := strings.Cut(strings.Join(detecttest.Run(t, perpetualRule, pass)["a_b.c"].Evidence, ""), " gives")
		wantEqual(t, body, got, want)
	}
}

func TestFights(t *testing.T) {
	const owner, config = "aws_security_group.g", `resource "aws_security_group" "g" {}
resource "aws_security_group_rule" "r" {}
resource "aws_instance" "i" {}`
	const web = `{"cidr_blocks":["10.0.0.0/8"],"protocol":"tcp","to_port":443}`
	const ssh = `{"cidr_blocks":["0.0.0.0/0"],"protocol":"tcp"}`
	otherPort := strings.Replace(web, "443", "22", 1)
	group := func(rules string) string { return `{"id":"sg-1","ingress":[` + rules + `]}` }
	rule := func(group string) string {
		return `{"id":"r","security_group_id":"` + group + `",` + web[1:]
	}
	for name, c := range map[string]struct {
		live, other, values string
		want                string
	}{
		"a rule adds to its group": {web, "aws_security_group_rule.r", rule("sg-1"), "diff-perpetual: ignore"},
		"and so has someone else": {
			web + "," + ssh, "aws_security_group_rule.r", rule("sg-1"), "diff-perpetual: none, drift: none",
		},
		"someone else has opened another port": {
			web + "," + otherPort, "aws_security_group_rule.r", rule("sg-1"), "diff-perpetual: none, drift: none",
		},
		"the rule is another group's": {web, "aws_security_group_rule.r", rule("sg-2"), "drift: apply"},
		"a user has the same values":  {web, "aws_instance.i", rule("sg-1"), "drift: apply"},
	} {
		pass := passOf(t, config, []string{entry(owner, "update", group(""), group(c.live))},
			entry(owner, "update", group(c.live), group("")), entry(c.other, "no-op", c.values, c.values))
		var got []string
		for _, f := range detecttest.RunAll(t, pass, perpetualRule, driftRule) {
			recommended := f.Fixes[0].Kind
			if f.Fixes[0].OnRequest {
				recommended = "none"
			}
			got = append(got, fmt.Sprintf("%s: %s", f.Rule, recommended))
			if f.Rule == perpetualRule.ID {
				detecttest.WantSaid(t, f, c.other)
			} else if len(got) > 1 && fixOf(f, fix.KindApply).Title != "" {
				t.Errorf("%s: an apply would revoke the declared rule", name)
			}
		}
		wantEqual(t, name, strings.Join(got, ", "), c.want)
	}
}

func TestIgnoringAVolatileValueSaysWhatElseIsIgnored(t *testing.T) {
	for expression, input := range map[string]string{
		"bcrypt(var.x)": "var.x", "local.hash": "var.x", `"${local.name}-${local.now}"`: "local.name",
		`formatdate("D", local.now)`: "", `"${terraform.workspace}-${uuid()}"`: "",
	} {
		config := `locals {
  hash = bcrypt(var.x)
  name = lower(var.x)
  now  = timestamp()
}
resource "a_b" "c" { v = ` + expression + " }"
		pass := passOf(t, config, nil, entry("a_b.c", "update", `{}`, `{}`, `,"after_unknown":{"v":true}`))
		ignore := detecttest.Run(t, perpetualRule, pass)["a_b.c"].Fixes[0]
		wantEqual(t, "whether ignoring "+expression+" is on request", ignore.OnRequest, input != "")
		if !strings.Contains(ignore.Caveats[0], input) {
			t.Errorf("the caveat for %s is %q", expression, ignore.Caveats)
		}
	}
}

func TestAConflictIsFoundAfterEitherApply(t *testing.T) {
	const meta, routes = `"metadata":[{"name":"n","namespace":"default"`, `{"id":"t","route":[{"cidr_block":"a"}`
	const manifest = `{"manifest":{"apiVersion":"v1","kind":"Secret","metadata":{"name":"n"}}}`
	const route = `{"route_table_id":"t","destination_cidr_block":"b"}`
	for _, c := range []struct {
		owner, body, configured, added string
		contributor, set, undone       string // undone is "" if the contributor is then gone
		want                           string // the entry of ignore_changes, or "" for no conflict
	}{
		{
			"aws_route_table", "route {}", routes + "]}", routes + `,{"cidr_block":"b"}]}`,
			"aws_route", route, "", "route",
		},
		{"aws_route_table", "", routes + "]}", "", "aws_route", route, "", ""},
		{"aws_route_table", "route = null", routes + "]}", "", "aws_route", route, "", ""},
		{"aws_route_table", "route {}", `{"id":"other"}`, "", "aws_route", route, "", ""},
		{
			"aws_security_group", "egress {}", `{"id":"g"}`, "",
			"aws_security_group_rule", `{"security_group_id":"g","type":"ingress"}`, "", "",
		},
		{
			"aws_iam_role_policy_attachments_exclusive", "policy_arns = []", `{"role_name":"r","policy_arns":[]}`,
			`{"role_name":"r","policy_arns":["p"]}`,
			"aws_iam_role_policy_attachment", `{"role":"r","policy_arn":"p"}`, "", "policy_arns",
		},
		{
			"aws_vpc", "", `{"id":"v","tags":{}}`, `{"id":"v","tags":{"k":"1"}}`,
			"aws_ec2_tag", `{"resource_id":"v","key":"k","value":"1"}`, "", `tags["k"]`,
		},
		{
			"aws_sqs_queue", `policy = "a"`, `{"id":"q","policy":"a"}`, `{"id":"q","policy":"b"}`,
			"aws_sqs_queue_policy", `{"queue_url":"q","policy":"b"}`, `{"queue_url":"q","policy":"a"}`, "policy",
		},
		{
			"kubernetes_config_map_v1", "", "{" + meta + `}],"data":{}}`, "{" + meta + `}],"data":{"k":"1"}}`,
			"kubernetes_config_map_v1_data", "{" + meta + `}],"data":{"k":"1"}}`, "{" + meta + `}]}`, `data["k"]`,
		},
		{
			"kubernetes_horizontal_pod_autoscaler_v2", "", "{" + meta + `}]}`, "", "kubernetes_labels",
			"{" + meta + `}],"kind":"HorizontalPodAutoscaler","labels":{"k":"1"}}`,
			"{" + meta + `}],"kind":"HorizontalPodAutoscaler"}`, `metadata`,
		},
		{
			"kubernetes_manifest", "", manifest, "", "kubernetes_labels",
			"{" + meta + `}],"kind":"Secret","labels":{"k":"1"}}`, "{" + meta + `}],"kind":"Secret"}`, "",
		},
		{
			"kubernetes_service_v1", "", "{" + meta + `}]}`, "", "kubernetes_labels",
			"{" + meta + `}],"kind":"Deployment","labels":{"k":"1"}}`, "{" + meta + `}],"kind":"Deployment"}`, "",
		},
	} {
		owner, contributor := c.owner+".o", c.contributor+".r"
		config := fmt.Sprintf("resource %q \"o\" {\n%s\n}\nresource %q \"r\" {}\n", c.owner, c.body, c.contributor)
		lost, back := entry(contributor, "delete", c.set, "null"), entry(contributor, "create", "null", c.set)
		if c.undone != "" {
			lost, back = entry(contributor, "update", c.set, c.undone), entry(contributor, "update", c.undone, c.set)
		}
		passes := []*detect.Pass{
			passOf(t, config, []string{lost}, entry(owner, "no-op", c.configured, c.configured), back),
		}
		if c.added != "" {
			passes = append(passes, passOf(t, config, []string{entry(owner, "update", c.configured, c.added)},
				entry(owner, "update", c.added, c.configured), entry(contributor, "no-op", c.set, c.set)))
		}
		for i, pass := range passes {
			f, found := detecttest.Run(t, perpetualRule, pass)[owner]
			wantEqual(t, fmt.Sprintf("a conflict of %s {%s} in plan %d", owner, c.body, i), found, c.want != "")
			if found {
				detecttest.WantSaid(t, f, contributor)
				wantEqual(t, "the fix", strings.Split(f.Fixes[0].Title, ",")[0], "Ignore changes to "+c.want)
				wantEqual(t, "the drift of "+owner, detecttest.Run(t, driftRule, pass)[owner].Summary, "")
			}
		}
	}
}
