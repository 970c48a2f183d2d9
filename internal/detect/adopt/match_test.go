package adopt

import (
	"slices"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/addrs"
)

func TestAgreesAndIdentical(t *testing.T) {
	for _, tt := range []struct {
		planned, live     string
		agrees, identical bool
	}{
		{`{"name": "a.test"}`, `{"name": "a.test.", "id": "1"}`, true, true},
		{`{"name": "a"}`, `{"name": "ab"}`, false, false},
		{`{"description": "a"}`, `{"description": ""}`, false, false},
		{`{"window": 7}`, `{"window": null}`, true, true},
		{`{"port": 443}`, `{"port": 80}`, false, false},
		{`{"zones": ["a", "b"]}`, `{"zones": ["b", "a"]}`, true, true},
		{`{"zones": ["a", "b"]}`, `{"zones": ["a"]}`, false, false},
		{`{"policy": "{\"a\":1,\"b\":2}"}`, `{"policy": "{\"b\": 2, \"a\": 1}"}`, true, true},
		{`{"tags": {"Name": "a"}}`, `{"tags": {"Name": "a", "Team": "b"}}`, true, false},
		{`{"tags": null, "dns": null}`, `{"tags": {}, "dns": false}`, true, true},
		{`{"tags": null}`, `{"tags": {"Name": "a"}}`, true, false},
	} {
		planned, live := detecttest.Value(t, tt.planned), detecttest.Value(t, tt.live)
		a, i := detect.Describes(planned, live), detect.DescribesFully(planned, live)
		if a != tt.agrees || i != tt.identical {
			t.Errorf("%s against %s: agrees %t, identical %t", tt.planned, tt.live, a, i)
		}
	}
}

func TestForeignTags(t *testing.T) {
	for _, tt := range []struct {
		live, planned string
		want          []string
	}{
		{`{"tags": {"Owner": "a"}, "tags_all": {"Owner": "a"}}`, `{}`, []string{`Owner = "a"`}},
		{
			`{"tags": {"Env": "prod"}, "tags_all": {"Env": "prod"}}`,
			`{"tags_all": {"Env": "dev"}}`, []string{`Env = "prod"`},
		},
		{
			`{"metadata": [{"labels": {"app.kubernetes.io/managed-by": "Helm"}}]}`,
			`{"metadata": [{}]}`, []string{`app.kubernetes.io/managed-by = "Helm"`},
		},
		{
			`{"tags": {"Env": "prod", "Version": "1", "Team": "A"}}`,
			`{"tags": {"Version": "2", "Team": "a", "Owner": "b"}}`, nil,
		},
		{`{"owner": "a"}`, `{"owner": "b"}`, nil},
	} {
		got := foreignTags(attr.Diff(detecttest.Value(t, tt.live), detecttest.Value(t, tt.planned)))
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s against %s: got %q, want %q", tt.live, tt.planned, got, tt.want)
		}
	}
}

func TestOtherOwner(t *testing.T) {
	for _, tt := range []struct {
		resourceType, held, live string
		same                     bool
	}{
		{"aws_cloudwatch_log_group", `{"id": "a", "arn": "east"}`, `{"id": "a", "arn": "east"}`, true},
		{"aws_cloudwatch_log_group", `{"id": "a", "arn": "east"}`, `{"id": "a", "arn": "west"}`, false},
		{
			"aws_iam_role_policy_attachment", `{"id": "r-2024", "role": "r", "policy_arn": "p"}`,
			`{"id": "r/p", "role": "r", "policy_arn": "p"}`, true,
		},
		{"a_b", `{"key": "k"}`, `{"key": "k"}`, true},
		{"a_b", `{"key": "k"}`, `{"key": "l"}`, false},
	} {
		s := &plannedCreate{addr: addrs.Address{Type: tt.resourceType, Name: "new"}}
		s.entry, _ = new(config.File).ImportID(tt.resourceType)
		held, owners := detecttest.Value(t, tt.held), detect.Owners[string]{}
		other := detect.Owner{Root: "other", Address: s.addr, Attributes: func() attr.Value { return held }}
		owners.Add(other, fingerprints(s.addr, s.entry, held)...)
		if _, same := s.otherOwner(owners, detecttest.Value(t, tt.live)); same != tt.same {
			t.Errorf("%s and %s: same is %t", tt.held, tt.live, same)
		}
	}
}

func TestASecretDocumentIsNotTakenApart(t *testing.T) {
	before, after := attr.String(`{"key": "old"}`), attr.String(`{"key": "new"}`)
	got := differs(attr.Difference{Path: attr.Path{"doc"}, Before: before, After: after})
	if !slices.Equal(got, []string{`differs: doc.key is "old", and would become "new"`}) {
		t.Errorf("got %q", got)
	}
	doc := attr.Path{"doc"}
	secret := attr.Diff(attr.At(doc, before), attr.At(doc, after.AsSensitive()))[0]
	got = differs(secret)
	if !slices.Equal(got, []string{"differs: doc is (sensitive), and would become (sensitive)"}) {
		t.Errorf("got %q", got)
	}
}
