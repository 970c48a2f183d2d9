package kvs_test

import (
	"fmt"
	"net/http"
	"testing"

	"tfrepair/internal/lab"
	"tfrepair/internal/lab/fakekvs"
)

const describe = fakekvs.Data + "DescribeKeyValueStore"

func TestDescribeDeniedAfterTheKeysExist(t *testing.T) {
	const (
		onKey  = "kvs-access-denied:" + keyType + ".home"
		onList = "kvs-access-denied:" + exclusiveType + ".all"
	)
	stores := provider("") + store("edge") + store("listed")
	stack, kvs := newStack(t,
		lab.Main(stores+key("home", arnOf("edge"), "home", "1")+exclusive("all", arnOf("listed"), "k", "1")))
	stack.Apply()
	kvs.Deny(describe)

	// A _keys_exclusive fails the plan. A _key with no write pending does not.
	report := stack.Check().Want(2, onKey, onList)
	if got := report.Finding(onKey).Severity + " " + report.Finding(onList).Severity; got != "warning error" {
		t.Errorf("the severities are %s", got)
	}
	wantSays(t, report.Finding(onList), fakekvs.Caller, fakekvs.Data+"UpdateKeys", kvs.Store("listed").ARN)

	// A delete is a write too.
	stack.Terraform("state", "rm", exclusiveType+".all").WantExit(0)
	stack.Write("main.tf", stores)
	stack.Write("apply.log", stack.ApplyFails("reading CloudFront KeyValueStore ETag").Output())
	stack.Check("--log", "apply.log").Want(2, onKey, "resource-at-risk:"+keyType+".home")
}

func TestEachAliasIsProbedAsItself(t *testing.T) {
	const (
		role   = "arn:aws:iam::" + fakekvs.Account + ":role/deployer"
		denied = "kvs-access-denied:" + keyType + ".as_role"
	)
	stack, kvs := newStack(t, lab.Main(provider("")+store("edge")+key("as_user", arnOf("edge"), "a", "1")))
	// Only the provider blocks set the AWS endpoints.
	endpoints := fmt.Sprintf(
		"http_proxy = %[1]q\nendpoints {\nsts = %[1]q\ncloudfront = %[1]q\ncloudfrontkeyvaluestore = %[1]q\n}\n",
		kvs.URL)
	stack.Replace("main.tf", provider(""), provider(endpoints))
	stack.Setenv("AWS_ENDPOINT_URL", stack.Elsewhere.URL)
	stack.Setenv("HTTP_PROXY", stack.Elsewhere.URL)
	stack.Write("role.tf", provider(endpoints+"alias = \"role\"\nassume_role { role_arn = local.role }")+
		fmt.Sprintf("locals { role = %q }\n", role)+key("as_role", arnOf("edge")+"\nprovider = aws.role", "b", "1"))
	stack.Apply("-target=" + lab.Store)

	kvs.Fail(fakekvs.Fault{Action: describe, AccessKey: fakekvs.RoleKey(role)})
	wantSays(t, stack.Check().Want(2, denied).Finding(denied), "deployer", `"Effect": "Allow"`)

	kvs.Allow()
	kvs.Fail(fakekvs.Fault{
		Action: fakekvs.Data + "*", AccessKey: fakekvs.RoleKey(role),
		Status: http.StatusForbidden, Code: "AccessDeniedException", Message: "Authentication failed",
	})
	report := stack.Check().Want(2, denied)
	wantSays(t, report.Finding(denied), "deployer", "regional STS endpoint")
	report.WantNoOutput("Effect")

	// A read cannot detect that a write is denied.
	kvs.Allow()
	kvs.Fail(fakekvs.Fault{Action: fakekvs.Data + "PutKey", AccessKey: fakekvs.RoleKey(role)})
	stack.Write("apply.log", stack.ApplyFails("PutKey").Output())
	wantSays(t, stack.Check("--log", "apply.log").Want(2, denied).Finding(denied),
		"may not call "+fakekvs.Data+"PutKey")
	wantKeys(t, kvs, "edge", pairs{"a": "1"})
	if stray := stack.Elsewhere.Requests("*"); len(stray) > 0 {
		t.Errorf("requests went past the provider's settings: %v", stray)
	}
}
