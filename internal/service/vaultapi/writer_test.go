package vaultapi_test

import (
	"errors"
	"testing"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/vaultapi"
)

func mountAt(path string) reply { return data(`{"` + path + `/":{"accessor":"a1","type":"jwt"}}`) }

func TestWriterTouchesOnlyTheMountThatWasExamined(t *testing.T) {
	s := newServer(t).on("GET sys/auth", mountAt("ci")).on("GET sys/mounts", mountAt("teams")).on("DELETE sys/auth/ci",
		reply{204, ""})
	w := vaultapi.NewWriter(s.client(t))
	for _, tc := range []struct{ path, accessor string }{
		{"auth/ci", "a2"}, {"ci", "a1"}, {"teams/payments", "a1"}, {"auth/none", ""},
	} {
		for _, err := range []error{
			w.Disable(t.Context(), tc.path, tc.accessor), w.Remount(t.Context(), tc.path, "x", tc.accessor),
		} {
			if !errors.Is(err, vaultapi.ErrMountChanged) {
				t.Errorf("%v: got %v", tc, err)
			}
		}
	}
	if writes := append(s.received("PUT"), s.received("DELETE")...); len(writes) > 0 {
		t.Fatalf("wrote %v", writes)
	}
	if err := w.Disable(t.Context(), "auth/ci/", "a1"); err != nil || len(s.received("DELETE sys/auth/ci")) != 1 {
		t.Errorf("got %v after %v", err, s.received(""))
	}
}

func TestRemountWaitsForTheMigration(t *testing.T) {
	status := func(s string) reply { return data(`{"migration_info":{"status":"` + s + `"}}`) }
	for name, tc := range map[string]struct {
		statuses, tables []reply
		works            bool
	}{
		"succeeds": {[]reply{status("in-progress"), status("success")}, []reply{mountAt("old"), mountAt("new")},
			true},
		"fails": {[]reply{status("in-progress"), status("failure")}, []reply{mountAt("old")}, false},
		"status denied": {[]reply{refused(403, "permission denied")},
			[]reply{mountAt("old"), mountAt("old"), mountAt("new")}, true},
	} {
		s := newServer(t).on("PUT sys/remount", data(`{"migration_id":"7"}`)).
			on("GET sys/remount/status/7", tc.statuses...).on("GET sys/auth", tc.tables...)
		err := vaultapi.NewWriter(s.client(t)).Remount(t.Context(), "auth/old", "auth/new", "a1")
		if polls := len(s.received("GET sys/remount/status")); (err == nil) != tc.works || polls != 2 {
			t.Errorf("%s: got %v after %d polls", name, err, polls)
		}
	}
}

func TestWriteGivesVaultsReason(t *testing.T) {
	s := newServer(t).on("PUT auth/ci/config", refused(400, `1 error occurred:\n\t* error checking jwks URL\n\n`))
	w := vaultapi.NewWriter(s.client(t))
	err := w.Write(t.Context(), "auth/ci/config", attr.Object(nil).With("secret", attr.String("s").AsSensitive()))
	if err == nil || err.Error() != "write auth/ci/config: error checking jwks URL" {
		t.Errorf("got %v", err)
	}
	if sent := s.received("PUT")[0].body.String(); sent != `{"secret":"s"}` {
		t.Errorf("sent %s", sent)
	}
	if err := w.Write(t.Context(), "x", attr.Object(nil).With("a", attr.Unknown())); !errors.Is(err,
		vaultapi.ErrUnknownData) {
		t.Errorf("unknown value: got %v", err)
	}
}
