// Package unwrapped_test repairs stacks on the AWS provider as it was released. The
// other tests put quickschema in front of it, which hides the validation of the
// provider block and the size of the real schema.
package unwrapped_test

import (
	"testing"

	"tfrepair/internal/lab"
)

// The tests are not parallel, since each Terraform takes about a gigabyte with this provider.

// fix skips the plans that Stack.Fix uses to detect harm. Here each plan takes 13 seconds, and the other test packages
// check the same repairs with those plans.
func fix(stack *lab.Stack, args ...string) lab.Report {
	return stack.Run(append([]string{"--fix", "--format", "json"}, args...)...).Report()
}

func TestStaleETagIsRefreshed(t *testing.T) {
	const id = "kvs-etag-stale:" + lab.Store
	kvs := lab.StartKVS(t)
	stack := lab.NewStack(t, lab.ReleasedProviders, lab.Case(lab.StaleETagCase), kvs)
	lab.StaleETag(stack, kvs, lab.StoreComment)

	fix(stack).Want(0).WantFixed(id, "refresh")
	if got, want := stack.State().Attr(lab.Store, "etag"), kvs.Store(lab.StoreName).ControlETag; got != want {
		t.Errorf("the state has the etag %s, want %s", got, want)
	}
	if writes := kvs.Writes(); len(writes) > 0 {
		t.Errorf("the store got the writes %v", writes)
	}
}

// A VPC's ID is assigned by the server, so finding it takes the provider's schema and a query.
func TestLostObjectsAreAdopted(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	moto := lab.StartMoto(t)
	config := lab.Main(`
provider "aws" { region = "us-east-1" }
resource "aws_vpc" "main" {
  cidr_block = "10.7.0.0/16"
  tags       = { Name = "shop" }
}
resource "aws_cloudwatch_log_group" "app" { name = "shop-app" }
`)
	lost := lab.NewStack(t, config, moto)
	lost.Apply()
	applied := lost.State()
	stack := lab.NewStack(t, lab.ReleasedProviders, config, moto)

	report := fix(stack, "--adopt", "--allow", "review").Want(0)
	adopted := stack.State()
	for _, address := range applied.Addresses() {
		report.WantFixed("resource-orphaned:"+address, "import")
		if got, want := adopted.Attr(address, "arn"), applied.Attr(address, "arn"); got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
	if len(stack.Calls("providers", "schema")) == 0 {
		t.Error("the adoption did not read the provider's schema, which is what this test is for")
	}
	if pending := report.Roots[0].Pending; pending == nil || *pending != (lab.Pending{}) {
		t.Errorf("the next plan is %+v", pending)
	}
}
