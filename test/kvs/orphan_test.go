package kvs_test

import (
	"strconv"
	"testing"

	"tfrepair/internal/lab"
)

const orphaned = "kvs-store-orphaned:" + lab.Store

func TestStoreNotInState(t *testing.T) {
	for _, engine := range lab.Sample(lab.Current, lab.OpenTofu) {
		t.Run(engine.String(), func(t *testing.T) {
			stack, kvs := newStack(t, lab.Case("kvs/store-not-in-state"), engine)
			live := pairs{"/home": "/index.html", "/sale,eu": "/winter", "/app-owned": "keep"}
			kvs.CreateStore("edge", "redirects", live)
			if engine.Tool == lab.Current.Tool {
				record(t, stack, kvs, "orphan", "edge")
			}
			stack.Write("apply.log", stack.ApplyFails("EntityAlreadyExists").Output())
			kvs.ClearCalls()

			report := stack.Fix("--log", "apply.log").Want(2, orphaned).WantOffer(orphaned, "import", "review")
			report.WantNoOutput("/winter", "/spring")
			wantSays(t, report.Finding(orphaned), `another value for 1 key: "/sale,eu"`)
			stack.Fix("--allow", "review").Want(0).WantFixed(orphaned, "import")
			wantCalls(t, kvs.Writes(), 0)
			stack.WantPlan(lab.Changes{keyType + `.route["/sale,eu"]`: "update"})

			stack.Apply()
			wantKeys(t, kvs, "edge", pairs{"/home": "/index.html", "/sale,eu": "/spring", "/app-owned": "keep"})
		})
	}
}

// The keys find their store through a module, and the old provider uses the name as the id.
func TestOrphanWithKeysInAModule(t *testing.T) {
	stack, kvs := newStack(t, lab.Old, lab.Files{
		"main.tf": provider("") + store("edge") + store("other") +
			"module \"keys\" {\n  source = \"./keys\"\n  arn    = " + arnOf("edge") + "\n}\n",
		"other.tf":     key("other", arnOf("other"), "live", "1"),
		"keys/main.tf": `variable "arn" {}` + key("live", "var.arn", "live", "1") + key("new", "var.arn", "new", "1"),
	})
	kvs.CreateStore("edge", "", pairs{"live": "1"})
	stack.Fix("--allow", "review").Want(0).WantFixed(orphaned, "import")
	wantCalls(t, kvs.Writes(), 0)
	stack.WantPlan(lab.Changes{
		storeType + ".other": "create", keyType + ".other": "create", "module.keys." + keyType + ".new": "create",
	})
}

func TestHardCodedARNOfADeletedStore(t *testing.T) {
	const (
		missing = "kvs-store-missing:" + keyType + ".home"
		listed  = "kvs-store-missing:" + exclusiveType + ".all"
	)
	stack, kvs := newStack(t, lab.Main(provider("")))
	arn := strconv.Quote(kvs.CreateStore("edge", "", nil).ARN)
	stack.Write("keys.tf", key("home", arn, "home", "1")+key("sale", arn, "sale", "1")+
		exclusive("all", strconv.Quote(kvs.CreateStore("listed", "", nil).ARN), "k", "1"))
	stack.Apply()
	kvs.DeleteStore("listed")
	kvs.DeleteStore("edge")
	kvs.CreateStore("edge", "", nil)

	stack.Write("apply.log", stack.ApplyFails("reading CloudFront KeyValueStore ETag").Output())
	found := stack.Fix("--allow", "review", "--log", "apply.log").Want(2, missing, listed).Finding(missing)
	wantSays(t, found, keyType+".sale", "key_value_store_arn")
	wantNoFix(t, found)
}

func TestCommaInAKeyOnTheOldProvider(t *testing.T) {
	const invalid = "kvs-key-invalid:" + keyType + ".sale"
	stack, _ := newStack(t, lab.Old, lab.Main(provider("")+store("edge")+key("sale", arnOf("edge"), "/sale,eu", "1")))
	wantSays(t, stack.Check().Want(2, invalid).Finding(invalid), "every later plan will fail")

	stack.Apply()
	found := stack.Fix("--allow", "review").Want(2, invalid).Finding(invalid)
	wantSays(t, found, "every plan fails", "Upgrade")
	wantNoFix(t, found)
}
