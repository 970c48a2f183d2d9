package adopt

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
)

const aliasConfig = `
resource "vault_identity_entity" "kim" { name = "kim" }
resource "vault_identity_entity_alias" "kim" {
  name           = "kim"
  mount_accessor = "auth_a"
  canonical_id   = vault_identity_entity.kim.id
}`

// A login has made the alias, and an entity of its own. The configuration's entity is new.
func TestAnExactLookUpDoesNotWaitForANewParent(t *testing.T) {
	const alias = "vault_identity_entity_alias.kim"
	for name, tt := range map[string]struct{ found, refusal, want string }{
		"among the entity's aliases": {want: "import a-1", found: `{"aliases": [
			{"id": "a-0", "name": "kim", "mount_accessor": "auth_b"},
			{"id": "a-1", "name": "Kim", "mount_accessor": "auth_a"}]}`},
		"absent":              {refusal: "no Identity Entity found 'map[alias_name:kim]'"},
		"denied":              {refusal: "Code: 403. permission denied", want: "warning"},
		"of an unknown shape": {found: `{"id": "e-9"}`, want: "warning"},
	} {
		s := &script{t: t, resources: []scripted{
			{address: "vault_identity_entity.kim", values: fields{"name": "kim"}},
			{
				address: alias, id: "a-1", values: fields{"name": "kim", "mount_accessor": "auth_a"},
				takes: map[string]string{"canonical_id": "vault_identity_entity.kim"},
				live:  fields{"canonical_id": "e-9"},
			},
		}}
		s.read = func(_ string, arguments attr.Value) (string, string) {
			if arguments.Get("alias_name").IsNull() {
				return "", "no Identity Entity found"
			}
			return tt.found, tt.refusal
		}
		findings := s.findings(aliasConfig, detect.Options{})
		if got := verdicts(findings)[alias]; got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
		if strings.HasPrefix(tt.want, "import") {
			detecttest.WantSaid(t, findings[alias], `differs: canonical_id is "e-9"`)
		}
	}
}

func TestATakenNameIsFoundAlthoughAnotherInputNeverComes(t *testing.T) {
	const secret, group = "aws_secretsmanager_secret.s", "vault_identity_group.g"
	for _, tt := range []struct{ address, parent, want string }{
		{secret, "aws_kms_key.k", "error"},               // a key that cannot be looked for
		{group, "vault_identity_entity.e", "import old"}, // a new member
	} {
		resources := []scripted{
			{address: tt.parent, values: fields{"name": "new"}},
			{address: tt.address, id: "old", values: fields{"name": "n"}, takes: map[string]string{"input": tt.parent}},
		}
		s := &script{t: t, resources: resources}
		s.read = func(dataSource string, _ attr.Value) (string, string) {
			if strings.HasPrefix(tt.parent, dataSource) {
				return "", "no Identity Entity found"
			}
			return `{"id": "old"}`, ""
		}
		if got := verdicts(s.findings(configOf(resources), detect.Options{}))[tt.address]; got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.address, got, tt.want)
		}
	}
}

func TestALookAlikeDoesNotKeepAnObjectFromItsOwner(t *testing.T) {
	resources := []scripted{
		{address: "aws_vpc.ours", id: "vpc-1", values: fields{"cidr_block": "c", "instance_tenancy": "default"}},
		{
			address: "aws_vpc.new", id: "vpc-1", values: fields{"cidr_block": "c", "instance_tenancy": "dedicated"},
			live: fields{"instance_tenancy": "default"},
		},
	}
	s := &script{t: t, resources: resources}
	s.read = func(string, attr.Value) (string, string) { return `{"id": "vpc-1"}`, "" }
	want := map[string]string{"aws_vpc.ours": "import vpc-1", "aws_vpc.new": "warning"}
	if diff := cmp.Diff(want, verdicts(s.findings(configOf(resources), detect.Options{}))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestALookUpNeverPicksOneOfSeveral(t *testing.T) {
	const ours, twin = `{"title": "Ops", "uid": "f1"}`, `{"title": "Ops", "uid": "f2"}`
	held := detect.Options{Others: []detect.OtherRoot{detecttest.OtherRoot(t, "other", `grafana_folder {"id": "f2"}`)}}
	for name, tt := range map[string]struct {
		folders string
		opts    detect.Options
		want    string
	}{
		"one":                       {folders: ours + `, {"title": "Ops 2", "uid": "f3"}`, want: "import f1"},
		"two":                       {folders: ours + "," + twin, want: "error"},
		"two, of which one is held": {folders: ours + "," + twin, opts: held, want: "import f1"},
		"none":                      {},
	} {
		s := &script{t: t, resources: []scripted{
			{address: "grafana_folder.f", id: "f1", values: fields{"title": "Ops"}},
		}}
		s.read = func(string, attr.Value) (string, string) {
			return `{"org_id": "", "folders": [` + tt.folders + `]}`, ""
		}
		findings := s.findings(`resource "grafana_folder" "f" { title = "Ops" }`, tt.opts)
		if got := verdicts(findings)["grafana_folder.f"]; got != tt.want {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
}

// teams scripts a root of n objects: templates, look-ups, and IDs that wait for those
// of others. One team in ten is new, so that imports fail and hide their dependents.
func teams(t *testing.T, n int) (s *script, config string, want map[string]string) {
	s, want = &script{t: t}, map[string]string{"adopt-not-found": "info"}
	ids := map[string]string{}
	for i := range n / 4 {
		name, at := fmt.Sprint("team", i), func(block string) string { return fmt.Sprintf("%s[%d]", block, i) }
		vpc, group := at("aws_vpc.t"), at("aws_default_security_group.t")
		team := []scripted{
			{address: at("aws_iam_role.t"), id: name, values: fields{"name": name}},
			{address: vpc, id: "vpc-" + name, values: fields{"cidr_block": name}},
			{address: group, id: "sg-" + name, takes: map[string]string{"vpc_id": vpc}},
			{
				address: at("aws_iam_role_policy.t"), id: name + ":sg-" + name,
				takes: map[string]string{"role": at("aws_iam_role.t"), "name": group},
			},
		}
		for _, r := range team {
			if i%10 == 0 {
				r.id = ""
			} else {
				want[r.address], ids[name], ids["vpc-"+name] = "import "+r.id, "vpc-"+name, "sg-"+name
			}
			s.resources = append(s.resources, r)
		}
	}
	s.read = func(_ string, arguments attr.Value) (string, string) {
		if id := ids[arguments.Get("cidr_block").Text()+arguments.Get("vpc_id").Text()]; id != "" {
			return fmt.Sprintf(`{"id": %q}`, id), ""
		}
		return "", "no matching object found"
	}
	return s, strings.ReplaceAll(`
resource "aws_iam_role" "t" {
  count = N
  name  = "team${count.index}"
}
resource "aws_vpc" "t" {
  count      = N
  cidr_block = "team${count.index}"
}
resource "aws_default_security_group" "t" {
  count  = N
  vpc_id = aws_vpc.t[count.index].id
}
resource "aws_iam_role_policy" "t" {
  count = N
  role  = aws_iam_role.t[count.index].id
  name  = aws_default_security_group.t[count.index].id
}`, "N", fmt.Sprint(n/4)), want
}

func TestTwoThousandObjectsTakeNoMorePlansThanTwoHundred(t *testing.T) {
	for _, n := range []int{200, 2000} {
		s, config, want := teams(t, n)
		if diff := cmp.Diff(want, verdicts(s.findings(config, detect.Options{}))); diff != "" {
			t.Errorf("%d objects (-want +got):\n%s", n, diff)
		}
		// The chain of IDs has three links, of which two need a look-up.
		if s.plans != 5 {
			t.Errorf("%d objects took %d plans, want 5", n, s.plans)
		}
	}
}
