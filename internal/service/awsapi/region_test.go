package awsapi

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
)

// newInstance stands in for an EC2 instance's metadata service.
func newInstance(t *testing.T, region string) *service {
	t.Helper()
	answers := map[string]string{
		"/latest/api/token":                           "token",
		"/latest/meta-data/iam/security-credentials/": "role",
		"/latest/meta-data/iam/security-credentials/role": `{"Code":"Success","AccessKeyId":"instance",
			"SecretAccessKey":"s","Token":"t","Expiration":"2999-01-01T00:00:00Z"}`,
	}
	if region != "" {
		answers["/latest/dynamic/instance-identity/document"] = `{"region":"` + region + `"}`
	}
	return newService(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Aws-Ec2-Metadata-Token-Ttl-Seconds", "300")
		if answers[r.URL.Path] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = fmt.Fprint(w, answers[r.URL.Path])
	})
}

func (s *service) asMetadata() variables {
	return variables{"AWS_EC2_METADATA_SERVICE_ENDPOINT": s.URL, "AWS_EC2_METADATA_DISABLED": ""}
}

func TestRegionOfAnInstance(t *testing.T) {
	for block, want := range map[string]struct{ region, firstCall string }{
		`{}`:                                    {"us-gov-west-1", "instance/us-gov-west-1 GetCallerIdentity"},
		`{"assume_role":[{"role_arn":"r"}]}`:    {"us-gov-west-1", "instance/us-gov-west-1 AssumeRole"},
		`{"region":"eu-west-1"}`:                {"eu-west-1", "instance/eu-west-1 GetCallerIdentity"},
		`{"access_key":"own","secret_key":"s"}`: {"", "own/us-east-1 GetCallerIdentity"},
	} {
		s := newService(t, nil)
		s.setUp(t, newInstance(t, "us-gov-west-1").asMetadata())
		client, err := s.connect(t, block, nil)
		if err != nil {
			t.Fatal(err)
		}
		id, err := client.Identity(t.Context())
		if err != nil || id.Region != want.region || s.calls[0] != want.firstCall {
			t.Errorf("%s works in %q after the calls %q: %v", block, id.Region, s.calls, err)
		}
	}
}

func TestAnInstanceThatNamesNoRegionIsNotTakenToBeInTheDefault(t *testing.T) {
	s := newService(t, nil)
	s.setUp(t, newInstance(t, "").asMetadata())
	if _, err := s.connect(t, `{}`, nil); !errors.Is(err, ErrFailed) {
		t.Errorf("got %v", err)
	}
}
