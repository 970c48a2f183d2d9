package config

import (
	"slices"
	"testing"

	"tfrepair/internal/attr"
)

func TestALookUpIsNotWidenedByAValueThatIsMissing(t *testing.T) {
	for _, tt := range []struct {
		resourceType, planned string
		want                  bool
	}{
		{"aws_eip", `{"tags": {"Name": "nat"}}`, true},
		{"aws_eip", `{"tags": {}}`, false},
		{"aws_eip", `{}`, false},
		{"vault_pki_secret_backend_key", `{"backend": "pki", "key_name": "spare"}`, true},
		{"vault_pki_secret_backend_key", `{"backend": "pki", "key_name": ""}`, false},
		{"aws_internet_gateway", `{}`, false},
		{"aws_vpc_ipv4_cidr_block_association", `{"vpc_id": "vpc-1", "cidr_block": "10.1.0.0/16"}`, true},
		{"aws_vpc_ipv4_cidr_block_association", `{"vpc_id": "vpc-1"}`, false},
	} {
		lookUps := new(File).LookUps(tt.resourceType)
		if got, ok := lookUps[len(lookUps)-1].Arguments(plannedObject(t, tt.planned)); ok != tt.want {
			t.Errorf("%s with %s: got %v, %t", tt.resourceType, tt.planned, got, ok)
		}
	}
}

func TestALookUpReadsIDsThatTheProviderCallsSensitive(t *testing.T) {
	found := attr.At(attr.Path{"names"}, attr.List(attr.String("m-1")).AsSensitive())
	ids, err := new(File).LookUps("vault_identity_mfa_totp")[0].IDs(plannedObject(t, `{}`), found)
	if err != nil || !slices.Equal(ids, []string{"m-1"}) {
		t.Errorf("got %v, %v", ids, err)
	}
}

func TestTheUsersBlockReplacesTheBuiltInLookUps(t *testing.T) {
	file, err := Parse(Name, []byte(`import_id "aws_eip" { look_up = { public_ip = address } }`), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := file.LookUps("aws_eip"); len(got) != 1 || got[0].DataSource != "aws_eip" {
		t.Errorf("got %v", got)
	}
}

func TestASecurityGroupRulesIDNamesAllItsSources(t *testing.T) {
	entry, _ := new(File).ImportID("aws_security_group_rule")
	for sources, want := range map[string]string{
		`"cidr_blocks": ["a", "b"], "ipv6_cidr_blocks": ["c"], "self": false`: "a_b_c",
		`"cidr_blocks": [], "prefix_list_ids": ["pl-1"]`:                      "pl-1",
		`"source_security_group_id": "sg-2"`:                                  "sg-2",
		`"self": true`:                                                        "self",
	} {
		const rule = `{"security_group_id": "sg-1", "type": "egress", "protocol": "tcp", "from_port": 1, "to_port": 2, `
		got := entry.Candidates(plannedObject(t, rule+sources+"}"))
		if !slices.Equal(got, []string{"sg-1_egress_tcp_1_2_" + want}) {
			t.Errorf("%s: got %q", sources, got)
		}
	}
}

func TestAUsersBlockMeansWhatItDidInTheRelease(t *testing.T) {
	file := mustParse(t, `
import_id "a" {
  ids     = ["${try(provider.site, "eu")}/${name}"]
  look_up = { name = name, zones = [], match = [{ key = "k", value = null }] }
}`)
	planned := plannedObject(t, `{"name": "n", "provider": {}}`)
	if entry, _ := file.ImportID("a"); !slices.Equal(entry.Candidates(planned), []string{"eu/n"}) {
		t.Errorf("the IDs are %q", entry.Candidates(planned))
	}
	lookUp := file.LookUps("a")[0]
	if arguments, ok := lookUp.Arguments(planned); !ok || lookUp.Filters {
		t.Errorf("got %s, %t, as blocks: %t", arguments, ok, lookUp.Filters)
	}
}
