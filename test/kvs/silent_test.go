package kvs_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

// Each store has one of the failures in which a plain apply exits 0.
func TestLossesThatExitZero(t *testing.T) {
	const (
		differs  = "kvs-key-overwrite:" + keyType + ".differs"
		same     = "kvs-key-overwrite:" + keyType + ".same"
		list     = "kvs-key-overwrite:" + exclusiveType + ".all"
		reborn   = "kvs-key-overwrite:" + keyType + ".reborn"
		emptied  = "kvs-etag-stale:" + storeType + ".emptied"
		changed  = "drift:" + keyType + ".changed"
		vanished = "drift:" + keyType + ".vanished"
	)
	stack, kvs := newStack(t, lab.Main(provider("")+store("shared")+store("listed")+store("reborn")+store("emptied")+
		key("changed", arnOf("shared"), "changed", "ours")+key("vanished", arnOf("shared"), "vanished", "ours")+
		key("reborn", arnOf("reborn"), "k", "ours")))
	stack.Apply()
	stack.Write(
		"new.tf", key("differs", arnOf("shared"), "/a b/é", "MARKER-planned")+key("same", arnOf("shared"), "same", "1")+
			key("fresh", arnOf("shared"), "fresh", "1")+exclusive("all", arnOf("listed"), "kept", "1"))
	kvs.PutKeys("shared", pairs{"/a b/é": "MARKER-live", "same": "1", "changed": "MARKER-edited"})
	kvs.DeleteKey("shared", "vanished")
	kvs.PutKeys("listed", pairs{"kept": "1", "app-owned": "MARKER-app"})
	for name, keys := range map[string]pairs{"reborn": {"k": "MARKER-theirs"}, "emptied": nil} {
		kvs.DeleteStore(name)
		kvs.CreateStore(name, "", keys)
	}
	record(t, stack, kvs, "losses", "shared", "listed", "reborn", "emptied")
	kvs.ClearCalls()

	report := stack.Fix().Want(2, differs, same, list, reborn, emptied, changed, vanished).
		WantOffer(differs, "import", "review")
	report.WantNoOutput("MARKER")
	wantSays(t, report.Finding(differs), `"/a b/é"`)
	wantSays(t, report.Finding(list), "delete 1 live key", `"app-owned"`)
	wantSays(t, report.Finding(reborn), "created again")
	wantSays(t, report.Finding(emptied), "created again")
	if got := report.Finding(same).Severity; got != "warning" {
		t.Errorf("equal values are an %s", got)
	}

	stack.Fix("--allow", "review", "--only", "kvs-*").
		WantFixed(differs, "import").WantFixed(same, "import").WantFixed(list, "import").
		WantFixed(reborn, "import").WantFixed(emptied, "refresh").
		WantNoOutput("MARKER")
	wantCalls(t, kvs.Writes(), 0)
	stack.WantPlan(lab.Changes{
		keyType + ".differs": "update", exclusiveType + ".all": "update", keyType + ".reborn": "update",
		keyType + ".changed": "update", keyType + ".vanished": "create", keyType + ".fresh": "create",
	})

	stack.Fix("--allow", "review", "--only", changed, "--only", vanished).
		WantFixed(changed, "apply").WantFixed(vanished, "apply")
	wantKeys(t, kvs, "shared", pairs{"/a b/é": "MARKER-live", "same": "1", "changed": "ours", "vanished": "ours"})
}

func TestKeyAgainstExclusive(t *testing.T) {
	const conflict = "kvs-key-conflict:" + exclusiveType + ".all"
	stack, kvs := newStack(t, lab.Case("kvs/key-vs-exclusive"))
	// Each plan shows only one side of the conflict.
	for range 2 {
		stack.Apply()
		kvs.ClearCalls()
		found := stack.Fix("--allow", "review").Want(2, conflict).Finding(conflict)
		wantSays(t, found, keyType+".single", `"single"`, "removed block")
		wantNoFix(t, found)
		wantCalls(t, kvs.Writes(), 0)
	}

	both := provider("") + strings.Replace(store("edge"), "}", `comment = "redirects"`+"\n}", 1) +
		exclusive("all", arnOf("edge"), "listed", "1", "single", "1")
	stack.Write("main.tf", both)
	wantSays(t, stack.Check().Want(2, conflict).Finding(conflict), "the plan deletes with a _key")

	stack.Write("main.tf", both+"removed {\n  from = "+keyType+".single\n  lifecycle { destroy = false }\n}\n")
	stack.Check().Want(0)
	stack.Apply()
	wantKeys(t, kvs, "edge", pairs{"listed": "1", "single": "1"})
}

func TestKeysThatChangeHands(t *testing.T) {
	const counted = `
resource "aws_cloudfrontkeyvaluestore_key" "counted" {
  count               = length(local.names)
  key_value_store_arn = aws_cloudfront_key_value_store.edge.arn
  key                 = local.names[count.index]
  value               = "1"
}
locals { names = ["a", "b"] }
`
	stack, kvs := newStack(t, lab.Main(provider("")+store("edge")+counted+key("old", arnOf("edge"),
		"renamed", "1")+key("first", arnOf("edge"), "twice", "1")))
	stack.Apply()
	stack.Replace("main.tf", `["a", "b"]`, `["b"]`)
	stack.Replace("main.tf", `"old"`, `"new"`)
	stack.Write("more.tf",
		key("second", arnOf("edge"), "twice", "2")+key("long", arnOf("edge"), "long", strings.Repeat("é", 513)))
	record(t, stack, kvs, "hands", "edge")

	stack.Check().Want(2, "resource-renamed:"+keyType+".counted[1]", "kvs-key-conflict:"+keyType+".first",
		"resource-renamed:"+keyType+".old", "kvs-key-invalid:"+keyType+".long")
	stack.ApplyFails("ServiceQuotaExceededException", "-target="+keyType+".long")
}

func TestHealthyStoreOf200Keys(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	const keys = 200
	stack, kvs := newStack(t, lab.Main(provider("")+store("edge")+fmt.Sprintf(`
resource "aws_cloudfrontkeyvaluestore_key" "k" {
  count               = %d
  key_value_store_arn = aws_cloudfront_key_value_store.edge.arn
  key                 = count.index
  value               = "on"
}`, keys)))
	unborn := stack.Check().Want(0).Findings()
	if len(unborn) != 1 || unborn[0].Severity != "info" {
		t.Fatalf("before the store exists: %v", unborn)
	}
	wantSays(t, unborn[0], fakekvs.Data+"DescribeKeyValueStore", fakekvs.Data+"PutKey")

	stack.Apply()
	kvs.ClearCalls()
	if found := stack.Check().Want(0).Findings(); len(found) > 0 {
		t.Errorf("a healthy store gives %v", found)
	}
	// The provider reads the store and each key; tfrepair adds one call to each plane.
	wantCalls(t, kvs.Calls("cloudfront*"), 1+keys+2)
	if got := kvs.Store("edge").Keys[strconv.Itoa(keys-1)]; got != "on" {
		t.Errorf("the last key is %q", got)
	}

	kvs.DeleteStore("edge")
	stack.Check().Want(2, "drift:"+lab.Store) // and not one for each key
}

func TestNoAWSResourcesNoAWS(t *testing.T) {
	stack, kvs := newStack(t, lab.Main(`resource "terraform_data" "x" {}`),
		lab.Files{"aws-config": "[default]\ncredential_process = touch logged-in\n"},
		lab.Env{"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": "", "AWS_CONFIG_FILE": "aws-config"})
	stack.Check().Want(0)
	wantCalls(t, kvs.Calls("*"), 0)
	if stack.Exists("logged-in") {
		t.Error("credentials were loaded")
	}
}
