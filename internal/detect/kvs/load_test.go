package kvs

import (
	"net/http"
	"strings"
	"testing"

	"tfrepair/internal/lab/fakekvs"
	"tfrepair/internal/service/awsapi"
)

// losses lists the findings of the rules in the scene named "losses".
var losses = []string{
	"kvs-key-overwrite key.differs error import review",
	"kvs-key-overwrite key.same warning import review",
	"kvs-key-overwrite key.reborn error import review",
	"kvs-key-overwrite list.all error import review",
	"kvs-etag-stale store.reborn warning refresh review",
	"kvs-etag-stale store.emptied warning refresh review",
}

func TestKeysAreReadInPages(t *testing.T) {
	s := load(t, "losses")
	s.PutKeys("shared", manyKeys(197))
	s.want(Rules(), losses...)
	s.wantCalls(awsapi.ActionDescribeStore, 4)
	s.wantCalls(awsapi.ActionDescribeContents, 3+1) // the stores with keys, and after the long listing
	s.wantCalls(awsapi.ActionListKeys, 4+1+1)
	s.wantCalls(awsapi.ActionGetKey, 0)
}

func TestKeysAreReadByName(t *testing.T) {
	for name, tt := range map[string]struct {
		arrange  func(*scene)
		listings int
	}{
		"where listing is denied": {func(s *scene) { s.Deny(awsapi.ActionListKeys) }, 1},
		"in a huge store":         {func(s *scene) { s.PutKeys("edge", manyKeys(1100)) }, 0},
		"in a store that keeps changing": {func(s *scene) {
			s.PutKeys("edge", manyKeys(60))
			s.OnCall(func(fakekvs.Call) { s.PutKeys("edge", nil) })
		}, 2 * maxListings},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "orphan")
			tt.arrange(s)
			s.wantOne(Rules(), "kvs-store-orphaned store.edge error import review",
				`another value for 1 key: "/sale,eu"`)
			s.wantCalls(awsapi.ActionListKeys, tt.listings)
			s.wantCalls(awsapi.ActionGetKey, 2)
		})
	}
}

func TestARefusedReadIsNotAnAbsence(t *testing.T) {
	const (
		unimportable = "kvs-store-orphaned store.edge error"
		unchecked    = "unchecked store.edge/live warning"
		denied       = `kvs-access-denied key.route["/home"] error`
	)
	for name, tt := range map[string]struct {
		fault fakekvs.Fault
		want  []string
	}{
		"the control plane denied": {
			fakekvs.Fault{Action: awsapi.ActionDescribeStore}, []string{unchecked, "unchecked store.edge info"},
		},
		"the data plane denied":    {fakekvs.Fault{Action: fakekvs.Data + "*"}, []string{unimportable, denied}},
		"both ways to read denied": {fakekvs.Fault{Action: fakekvs.Data + "*tKey*"}, []string{unimportable, denied}},
		"a failing listing": {
			fakekvs.Fault{Action: awsapi.ActionListKeys, Status: 503, Code: "ServiceUnavailable"},
			[]string{unimportable, unchecked},
		},
		"throttled once": {
			fakekvs.Fault{Action: awsapi.ActionListKeys, Status: 429, Code: "ThrottlingException", Times: 1},
			[]string{unimportable + " import review"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := load(t, "orphan")
			s.Fail(tt.fault)
			s.want(Rules(), tt.want...)
		})
	}
}

func TestBlockedHostIsOneFinding(t *testing.T) {
	faults := map[string]fakekvs.Fault{"reset": {Action: fakekvs.Data + "*", Drop: true}}
	if !testing.Short() { // it waits out every attempt
		faults["silent"] = fakekvs.Fault{Action: fakekvs.Data + "*", Hang: true}
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := load(t, "losses")
			s.Fail(fault)
			host := fakekvs.Account + "." + strings.TrimPrefix(s.URL, "http://")
			s.wantOne(only(storeMissing, accessDenied, keyOverwrite), "unchecked "+host+" warning",
				"firewall", "Still creating")
		})
	}
}

func TestNoProbeAsAnotherIdentity(t *testing.T) {
	s := load(t, "race")
	s.env = append(s.env, "AWS_ACCESS_KEY_ID=", "AWS_WEB_IDENTITY_TOKEN_FILE=token")
	s.wantOne(Rules(), "unchecked kvs/aws warning", "differs between")
	s.wantCalls("*", 0)
}

func TestAccessDenied(t *testing.T) {
	const denied = "kvs-access-denied "
	forbidden := func(message string) fakekvs.Fault {
		return fakekvs.Fault{
			Action: awsapi.ActionDescribeContents, Status: http.StatusForbidden,
			Code: "AccessDeniedException", Message: message,
		}
	}
	for name, tt := range map[string]struct {
		fault fakekvs.Fault
		says  []string
	}{
		"by omission": {
			fakekvs.Fault{Action: awsapi.ActionDescribeContents},
			[]string{fakekvs.Caller, `"Resource": "arn:aws:cloudfront::`, awsapi.ActionPutKey},
		},
		"without a principal": {forbidden("no"), []string{fakekvs.Caller + " may not call"}},
		"by the organization": {
			forbidden("with an explicit deny in a service control policy"), []string{"overrides any grant"},
		},
		"for a global session": {forbidden(saysBadToken), []string{fakekvs.Caller, "regional STS endpoint"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "race")
			s.Fail(tt.fault)
			s.wantOne(Rules(), denied+shorten.Replace(s.loser())+" error", tt.says...)
		})
	}
}

func TestOldDenialInALog(t *testing.T) {
	s := load(t, "race")
	s.logged(s.loser(), "reading CloudFront KeyValueStore ETag ("+s.Store("edge").ARN+")",
		"User: arn:x "+saysDenied+": "+awsapi.ActionDescribeContents)
	s.want(Rules())
}

func TestStoreMissingOrProvisioning(t *testing.T) {
	s := load(t, "race")
	s.Edit("edge", func(store *fakekvs.Store) { store.Provisioning = 5 })
	s.wantOne(Rules(), "unchecked store.edge/live warning", "not ready")
	s.Deny(awsapi.ActionDescribeStore)
	s.wantOne(Rules(), "unchecked store.edge/live warning", "not ready")
	s.Allow()

	s.DeleteStore("edge")
	s.saved = true
	s.wantOne(Rules(), `kvs-store-missing key.flag["a"] error`, "3 resources", "plan again")
}
