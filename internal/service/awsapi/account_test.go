package awsapi

import (
	"errors"
	"testing"
)

func TestAForbiddenAccountIsNotRead(t *testing.T) {
	const ours, blind = `["123456789012"]`, `,"skip_credentials_validation":true,"skip_requesting_account_id":true`
	for lists, want := range map[string]struct {
		forbidden  bool
		sts, reads int
	}{
		`"allowed_account_ids":[]`:                {false, 0, 2},
		`"allowed_account_ids":` + ours:           {false, 1, 2},
		`"allowed_account_ids":["1"]`:             {true, 1, 0},
		`"forbidden_account_ids":["1"]`:           {false, 1, 2},
		`"forbidden_account_ids":` + ours:         {true, 1, 0},
		`"forbidden_account_ids":` + ours + blind: {false, 0, 2},
		`"allowed_account_ids":` + ours + blind:   {true, 0, 0},
	} {
		sts, s := newService(t, nil), newService(t, refuse(404, "ResourceNotFoundException", ""))
		s.setUp(t, envKeys)
		client, err := sts.connect(t, `{"endpoints":[{"sts":"URL"}],`+lists+`}`, nil)
		if err != nil {
			t.Fatal(err)
		}
		_, storeErr := client.Store(t.Context(), "edge")
		_, keysErr := client.Contents(t.Context(), storeARN)
		for _, err := range []error{storeErr, keysErr} {
			if errors.Is(err, ErrAccountForbidden) != want.forbidden {
				t.Errorf("%s: got %v", lists, err)
			}
		}
		if len(sts.calls) != want.sts || len(s.calls) != want.reads {
			t.Errorf("%s: STS got %q, and the others %q", lists, sts.calls, s.calls)
		}
	}
}

func TestAFailedCheckOfTheAccountIsNoAnswerAboutTheStore(t *testing.T) {
	s := newService(t, refuse(403, "AccessDenied", "no"))
	s.setUp(t, envKeys)
	client, err := s.connect(t, `{"allowed_account_ids":["1"]}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Store(t.Context(), "edge"); !errors.Is(err, ErrFailed) || len(s.calls) != 1 {
		t.Errorf("got %v after the calls %q", err, s.calls)
	}
}

func TestKeysForAnotherIAMDoNotGoToTheRealSTS(t *testing.T) {
	s := newService(t, nil)
	s.setUp(t, variables{"AWS_ENDPOINT_URL": ""})
	client, err := s.connect(t, `{"profile":"file","allowed_account_ids":["1"],"skip_credentials_validation":true,
		"endpoints":[{"iam":"URL"}]}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The test calls the check directly, so that no request is made even if the check is wrong.
	if _, ok := errors.AsType[*UnreproducibleError](client.withoutSTS()); !ok {
		t.Error("STS would be asked")
	}
}
