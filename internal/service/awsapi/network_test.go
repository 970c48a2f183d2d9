package awsapi

import (
	"errors"
	"net/http"
	"testing"
)

func TestACustomEndpointOutranksFIPSAndDualStack(t *testing.T) {
	for name, tt := range map[string]struct {
		settings string
		env      variables
	}{
		"FIPS":        {`,"use_fips_endpoint":true`, nil},
		"dual-stack":  {`,"use_dualstack_endpoint":true`, nil},
		"by variable": {"", variables{"AWS_USE_FIPS_ENDPOINT": "true", "AWS_USE_DUALSTACK_ENDPOINT": "true"}},
	} {
		t.Run(name, func(t *testing.T) {
			// Only roles are granted. Any other request has shown where it goes by arriving.
			roles, s := newService(t, nil), newService(t, http.NotFound)
			s.setUp(t, tt.env)
			login := `,"profile":"chained","assume_role":{"role_arn":"r"}` + tt.settings
			client, err := roles.connect(t, `{"endpoints":[{"sts":"URL"}]`+login+`}`, nil)
			if err != nil {
				t.Fatal(err)
			}
			_, identityErr := client.Identity(t.Context())
			_, storeErr := client.Store(t.Context(), "edge")
			_, keysErr := client.Contents(t.Context(), storeARN)
			_, lockErr := s.backend(t, Engine{}, `,"profile":"file","dynamodb_table":"t"`+tt.settings).Lock(t.Context())
			if identityErr != nil || len(roles.calls) != 3 || len(s.calls) != 4 {
				t.Errorf("STS got %q and the others %q: %v", roles.calls, s.calls,
					errors.Join(identityErr, storeErr, keysErr, lockErr))
			}
		})
	}
}
