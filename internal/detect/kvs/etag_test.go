package kvs

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/lab/fakekvs"
	"tfrepair/internal/service/awsapi"
)

const preconditionFailed = "operation error CloudFront: Update, StatusCode: 412, PreconditionFailed: The request failed"

func TestKeyWritesMakeNoETagStale(t *testing.T) {
	s := load(t, "race")
	s.PutKeys("edge", map[string]string{"other": "1"})
	s.want(Rules())
}

func TestStaleETag(t *testing.T) {
	s := load(t, "race")
	s.Touch("edge")
	before := s.wantOne(Rules(), "kvs-etag-stale store.edge warning refresh safe", s.Store("edge").ControlETag)
	s.SetComment("edge", "by hand")
	after := s.wantOne(Rules(), "kvs-etag-stale store.edge warning refresh review", `comment: "redirects" → "by hand"`)
	if before.Fixes[0].Same(after.Fixes[0]) {
		t.Error("an edit between preview and run would go unnoticed")
	}
}

func TestSavedPlan(t *testing.T) {
	s := load(t, "stale")
	s.saved = true
	// The plan has the live etag.
	s.wantOne(Rules(), "kvs-etag-stale store.edge warning refresh review", "edited in the console")
	s.Touch("edge")
	s.wantOne(Rules(), "kvs-etag-stale store.edge error refresh review", "412", "Discard the saved plan")
	s.Deny(awsapi.ActionDescribeStore)
	s.want(Rules(), "kvs-etag-stale store.edge warning refresh review", "unchecked store.edge/live warning")
	s.Allow()
	s.DeleteStore("edge")
	s.wantOne(Rules(), "kvs-etag-stale store.edge error", "deleted after the plan")
}

func TestOtherCloudFrontResources(t *testing.T) {
	const function = "aws_cloudfront_function.edge"
	s := load(t, "stale")
	s.rewrite(storeType, "aws_cloudfront_function")
	s.wantOne(Rules(), "kvs-etag-stale "+function+" warning refresh review", "edited in the console")

	s.logged("", "deleting CloudFront Function (edge)", preconditionFailed)
	s.saved = true
	s.wantOne(Rules(), "kvs-etag-stale "+function+" error refresh review", "relies on the log")
	s.wantCalls("*", 0)
}

func TestADistributionsETagMovesOnItsOwn(t *testing.T) {
	const stale = "kvs-etag-stale " + distributionType + ".edge "
	s := load(t, "stale")
	s.rewrite(storeType, distributionType)
	s.wantOne(Rules(), stale+"warning refresh review", "outside Terraform")
	_, rest, _ := strings.Cut(string(s.recording.State), `"comment": "`)
	stored, _, _ := strings.Cut(rest, `"`)
	s.rewrite("edited in the console", stored)
	s.wantOne(Rules(), stale+"info refresh safe", "functions or policies")
}

func TestRefusedETagThatIsFreshNow(t *testing.T) {
	s := load(t, "stale")
	s.logged(storeType+".edge", "updating CloudFront Key Value Store (edge)", preconditionFailed)
	_, rest, _ := strings.Cut(string(s.recording.State), `"etag": "`)
	stale, _, _ := strings.Cut(rest, `"`)
	s.rewrite(stale, s.Store("edge").ControlETag)
	s.wantOne(Rules(), "kvs-etag-stale store.edge/log info", "Apply again")

	applied := load(t, "race")
	applied.Log = s.Log
	applied.want(Rules())
}

// lostKey returns the key whose write lost the recorded race.
func (s *scene) lostKey() string {
	for _, key := range []string{"a", "b"} {
		if _, ok := s.Store("edge").Keys[key]; !ok {
			return key
		}
	}
	return "c"
}

func (s *scene) loser() string { return fmt.Sprintf("%s.flag[%q]", keyType, s.lostKey()) }

func TestLostWrite(t *testing.T) {
	s := load(t, "race")
	key, loser, arn := s.lostKey(), s.loser(), s.Store("edge").ARN
	line := "kvs-write-conflict " + shorten.Replace(loser) + " error"
	summary := func(verb, arn, key string) string {
		return fmt.Sprintf("%s CloudFront KeyValueStore (%s) Key (%s)", verb, arn, key)
	}
	for name, tt := range map[string]struct {
		address, summary string
		found            bool
	}{
		"as logged":           {loser, summary("creating", arn, key), true},
		"with no address":     {"", summary("creating", arn, key), true},
		"with the key masked": {loser, summary("creating", arn, "***"), true},
		"in another store":    {loser, summary("creating", arn+"0", key), false},
		"of another key":      {loser, summary("creating", arn, "z"), false},
		"of another kind":     {loser, summary("updating", arn, key), false},
		"at another address":  {"module.m." + loser, summary("creating", arn, key), false},
	} {
		t.Run(name, func(t *testing.T) {
			s := load(t, "race")
			s.logged(tt.address, tt.summary, saysLostWrite)
			if tt.found {
				s.want(Rules(), line+" apply safe")
			} else {
				s.want(Rules())
			}
		})
	}

	s.logged(loser, summary("creating", arn, key), saysLostWrite)
	safe := s.wantOne(Rules(), line+" apply safe")
	s.PutKeys("edge", map[string]string{"unrelated": "1"})
	if !s.wantOne(Rules(), line+" apply safe").Fixes[0].Same(safe.Fixes[0]) {
		t.Error("a write to another key calls the retry off")
	}
	s.PutKeys("edge", map[string]string{key: "MARKER"})
	if s.wantOne(only(writeConflict), line+" apply review").Fixes[0].Same(safe.Fixes[0]) {
		t.Error("a write to this key does not call the retry off")
	}
	s.Fail(fakekvs.Fault{Action: awsapi.ActionDescribeContents})
	s.want(only(writeConflict), line)
}

func TestWrongPlane(t *testing.T) {
	s := load(t, "provisioner")
	if f := s.wantOne(Rules(), "kvs-write-conflict terraform_data.put error", "no retry helps"); f.Location.Line == 0 {
		t.Error("the finding does not point at the provisioner")
	}
}
