// Package kvs_test breaks key-value stores under the real AWS provider, and runs
// the built binary on them. With -update it also records the plans on which the
// rules' own tests run.
package kvs_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "aws" {
		os.Exit(awsCLI(os.Args[1:]))
	}
	m.Run()
}

const (
	storeType     = "aws_cloudfront_key_value_store"
	keyType       = "aws_cloudfrontkeyvaluestore_key"
	exclusiveType = "aws_cloudfrontkeyvaluestore_keys_exclusive"
)

type pairs = map[string]string

// provider is a provider block with more settings.
func provider(settings string) string {
	return fmt.Sprintf(`
provider "aws" {
  region                      = "us-east-1"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  %s
}
`, settings)
}

func store(name string) string {
	return fmt.Sprintf("\nresource %q %[2]q {\n  name = %[2]q\n}\n", storeType, name)
}

func arnOf(store string) string { return storeType + "." + store + ".arn" }

// key is a _key whose ARN is an expression.
func key(name, arn, key, value string) string {
	return fmt.Sprintf(
		"\nresource %q %q {\n  key_value_store_arn = %s\n  key                 = %q\n  value               = %q\n}\n",
		keyType, name, arn, key, value)
}

func exclusive(name, arn string, keysAndValues ...string) string {
	var hcl strings.Builder
	fmt.Fprintf(&hcl, "\nresource %q %q {\n  key_value_store_arn = %s\n", exclusiveType, name, arn)
	for i := 0; i < len(keysAndValues); i += 2 {
		fmt.Fprintf(&hcl, "  resource_key_value_pair {\n    key   = %q\n    value = %q\n  }\n",
			keysAndValues[i], keysAndValues[i+1])
	}
	return hcl.String() + "}\n"
}

func newStack(t *testing.T, options ...lab.Option) (*lab.Stack, *lab.KVS) {
	t.Helper()
	t.Parallel()
	kvs := lab.StartKVS(t)
	return lab.NewStack(t, append([]lab.Option{kvs}, options...)...), kvs
}

func wantKeys(t *testing.T, kvs *lab.KVS, store string, want pairs) {
	t.Helper()
	if diff := cmp.Diff(want, kvs.Store(store).Keys); diff != "" {
		t.Errorf("the keys of %s (-want +got):\n%s", store, diff)
	}
}

func wantCalls(t *testing.T, calls []fakekvs.Call, want int) {
	t.Helper()
	if len(calls) != want {
		t.Errorf("got %d calls, want %d: %v", len(calls), want, calls)
	}
}

func wantSays(t *testing.T, f lab.Finding, texts ...string) {
	t.Helper()
	said := strings.Join(append([]string{f.Summary, string(f.Advice)}, f.Evidence...), "\n")
	for _, text := range texts {
		if !strings.Contains(said, text) {
			t.Errorf("%s does not say %q:\n%s", f.ID, text, said)
		}
	}
}

func wantNoFix(t *testing.T, f lab.Finding) {
	t.Helper()
	if len(f.Fixes) > 0 {
		t.Errorf("%s offers %v", f.ID, f.Fixes)
	}
}

// record saves the stack's plan, and the stores as they are, for internal/detect/kvs.
func record(t *testing.T, stack *lab.Stack, kvs *lab.KVS, name string, stores ...string) {
	t.Helper()
	if !lab.Updating() {
		return
	}
	dir := lab.Checkout(t, "internal", "detect", "kvs", "testdata", name)
	stack.Record(dir)
	var live []fakekvs.Store
	for _, store := range stores {
		live = append(live, kvs.Store(store))
	}
	text, err := json.MarshalIndent(live, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	stack.Write(filepath.Join(dir, "stores.json"), string(text)+"\n")
}
