package kvs_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

const lostWrite = "Pre-Condition failed"

func TestSavedPlanGoneStale(t *testing.T) {
	const stale = "kvs-etag-stale:" + lab.Store
	for _, engine := range lab.Sample(lab.Old, lab.Current) {
		t.Run(engine.String(), func(t *testing.T) {
			stack, kvs := newStack(t, lab.Case(lab.StaleETagCase), engine)
			stack.Apply("-var", "comment=old")
			stack.Plan("-out=saved")
			stack.Check("--plan", "saved").Want(0)

			kvs.SetComment("edge", "edited in the console")
			if engine.Tool == lab.Current.Tool {
				record(t, stack, kvs, "stale", "edge")
			}
			wantSays(t, stack.Check("--plan", "saved").Want(2, stale).Finding(stale),
				"412", "plan again", "edited in the console")
			stack.Write("apply.log", stack.ApplyFails("PreconditionFailed", "saved").Output())

			stack.Fix("--log", "apply.log", "--allow", "review").Want(0).WantFixed(stale, "refresh")
			stack.Apply("-refresh=false")
			if got := kvs.Store("edge").Comment; got != lab.StoreComment {
				t.Errorf("the comment is %q", got)
			}
		})
	}
}

// loseRace fails an apply of the write-race case, and returns its output and the key that lost.
func loseRace(t *testing.T, stack *lab.Stack, kvs *lab.KVS, args ...string) (log, key string) {
	t.Helper()
	stack.Apply("-target=" + lab.Store)
	kvs.Race("edge", 1)
	log = stack.Terraform(append([]string{"apply", "-auto-approve"}, args...)...).WantExit(1).Output()
	for _, call := range kvs.Calls(fakekvs.Data + "PutKey") {
		if call.Status != http.StatusOK {
			key = call.Key
		}
	}
	stack.Write("apply.log", log)
	kvs.ClearCalls()
	return log, key
}

func raceAt(key string) string { return fmt.Sprintf("kvs-write-conflict:%s.flag[%q]", keyType, key) }

func TestLostRace(t *testing.T) {
	stack, kvs := newStack(t, lab.Case("kvs/write-race"))
	log, key := loseRace(t, stack, kvs)
	record(t, stack, kvs, "race", "edge")
	stack.Check().Want(0) // only the log shows it

	fromCI := "2026-05-26T18:49:47.0558700Z " + strings.ReplaceAll(log, "\n", "\r\n2026-05-26T18:49:47.0558700Z ")
	fromCI, _ = unicode.UTF16(unicode.LittleEndian,
		unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(fromCI, fakekvs.Account, "***"))
	stack.Write("ci.log", fromCI)
	stack.Check("--log", "ci.log").Want(2, raceAt(key)).WantOffer(raceAt(key), "apply", "safe")

	stack.Write("other.tf", `resource "terraform_data" "unrelated" {}`)
	kvs.Race("edge", 1)
	stack.Fix("--log", "apply.log").Want(0).WantFixed(raceAt(key), "apply")
	wantCalls(t, kvs.Writes(), 2)
	wantKeys(t, kvs, "edge", pairs{"a": "on", "b": "on", "c": "on"})

	// The log is old now, and says nothing about a later change to that key.
	stack.Replace("main.tf", `"on"`, `"off"`)
	if report := stack.Fix("--log", "apply.log", "--allow", "review").Want(0); report.Roots[0].Pending.Add != 1 ||
		report.Roots[0].Pending.Change != 3 {
		t.Errorf("pending: %+v", report.Roots[0].Pending)
	}
	wantCalls(t, kvs.Writes(), 2)
}

func TestRetriesAreBounded(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	stack, kvs := newStack(t, lab.Case("kvs/write-race"), lab.Old)
	_, key := loseRace(t, stack, kvs, "-json")
	kvs.Race("edge", 100)
	stack.Fix("--log", "apply.log").Want(1, raceAt(key)).WantOutput("gave up after 4 attempts")
	wantCalls(t, kvs.Writes(), 4)
}

func TestRetrySparesTheWinnersValue(t *testing.T) {
	stack, kvs := newStack(t, lab.Case("kvs/write-race"), lab.OpenTofu)
	_, key := loseRace(t, stack, kvs, "-no-color")
	var once sync.Once
	kvs.OnCall(func(call fakekvs.Call) {
		if call.Write {
			once.Do(func() { kvs.PutKeys("edge", pairs{key: "theirs"}) })
		}
	})
	report := stack.Fix("--log", "apply.log")
	if got := kvs.Store("edge").Keys[key]; got != "theirs" || report.Exit == 0 {
		t.Errorf("the key is %q after\n%s", got, report)
	}
}

// The error of a delete has no address, and the error of a _keys_exclusive has another format.
func TestOtherWritesLoseRaces(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	const (
		deleted = "kvs-write-conflict:" + keyType + ".deleted"
		updated = "kvs-write-conflict:" + keyType + ".updated"
		listed  = "kvs-write-conflict:" + exclusiveType + ".all"
	)
	stores := provider("") + store("a") + store("b") + store("c")
	stack, kvs := newStack(t, lab.Main(stores+key("deleted", arnOf("a"), "k", "1")+key("updated",
		arnOf("b"), "k", "1")+exclusive("all", arnOf("c"), "k", "1")))
	stack.Apply()
	stack.Write("main.tf",
		stores+key("updated", arnOf("b"), "k", "2")+exclusive("all", arnOf("c"), "k", "1", "new", "1"))
	for _, name := range []string{"a", "b", "c"} {
		kvs.Race(name, 1)
	}
	stack.Write("apply.log", stack.ApplyFails(lostWrite).Output())

	stack.Fix("--log", "apply.log").Want(2, deleted, updated).WantFixed(listed, "apply").
		WantOffer(deleted, "apply", "review").WantOffer(updated, "apply", "review")
	stack.Fix("--log", "apply.log", "--allow", "review").Want(0).WantFixed(deleted, "apply").WantFixed(updated, "apply")
	wantKeys(t, kvs, "a", pairs{})
	wantKeys(t, kvs, "b", pairs{"k": "2"})
	wantKeys(t, kvs, "c", pairs{"k": "1", "new": "1"})
}

func TestProvisionerWithTheStoresETag(t *testing.T) {
	const wrong = "kvs-write-conflict:terraform_data.put"
	stack, kvs := newStack(t, lab.Main(provider("")+store("edge")+`
locals { etag = aws_cloudfront_key_value_store.edge.etag }

resource "terraform_data" "put" {
  provisioner "local-exec" {
    command = "aws cloudfront-keyvaluestore put-key --kvs-arn ${aws_cloudfront_key_value_store.edge.arn} --key k --if-match ${local.etag}"
  }
}`))
	self, err := os.Executable()
	if err == nil {
		err = os.Symlink(self, filepath.Join(stack.Bin, "aws"))
	}
	if err != nil {
		t.Fatal(err)
	}
	stack.Check().Want(2, wrong)

	stack.Write("apply.log", stack.ApplyFails(lostWrite).Output())
	record(t, stack, kvs, "provisioner", "edge")
	kvs.ClearCalls()
	found := stack.Fix("--log", "apply.log", "--allow", "review").Want(2, wrong).Finding(wrong)
	wantSays(t, found, "no retry helps", lab.Store+".etag", "the log says")
	wantNoFix(t, found)
	wantCalls(t, kvs.Writes(), 0)
}

// awsCLI stands in for `aws cloudfront-keyvaluestore put-key`.
func awsCLI(args []string) int {
	flag := func(name string) string { return args[slices.Index(args, name)+1] }
	target := os.Getenv("AWS_ENDPOINT_URL") + "/key-value-stores/" +
		url.PathEscape(flag("--kvs-arn")) + "/keys/" + flag("--key")
	request, err := http.NewRequest(http.MethodPut, target, strings.NewReader(`{"Value":"v"}`))
	if err != nil {
		panic(err)
	}
	request.Header.Set("If-Match", flag("--if-match"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		panic(err)
	}
	defer response.Body.Close()
	_, _ = io.Copy(os.Stderr, response.Body)
	if response.StatusCode != http.StatusOK {
		return 254
	}
	return 0
}
