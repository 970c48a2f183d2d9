package awsapi

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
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
			// Only AssumeRole succeeds. For any other request, the test only needs to see where it arrives.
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

func TestAFIPSHostIsCalledOnlyIfItHasADNSRecord(t *testing.T) {
	for want, answer := range map[string]error{
		"cloudfront-fips.amazonaws.com:443": nil,
		"cloudfront.amazonaws.com:443":      &net.DNSError{IsNotFound: true},
		"":                                  &net.DNSError{IsTimeout: true},
	} {
		var called atomic.Value
		called.Store("")
		proxy := newService(t, func(w http.ResponseWriter, r *http.Request) {
			called.Store(r.Host)
			w.WriteHeader(http.StatusForbidden)
		})
		proxy.setUp(t, variables{"AWS_ENDPOINT_URL": ""})
		client, err := proxy.connect(t, `{"profile":"file","use_fips_endpoint":true}`, nil)
		if err != nil {
			t.Fatal(err)
		}
		client.lookupHost = func(context.Context, string) ([]string, error) { return nil, answer }
		if _, err := client.Store(t.Context(), "edge"); err == nil || called.Load() != want {
			t.Errorf("with the answer %v, the proxy was asked for %q, want %q: %v", answer, called.Load(), want, err)
		}
	}
}
