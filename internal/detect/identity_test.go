package detect_test

import (
	"errors"
	"fmt"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/tfstate"
)

func TestAnIDAloneDoesNotMakeOneObject(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		resourceType, first, second string
		shared                      bool
	}{
		"only a switch differs": {
			"acme_bucket", `"id":"b","force_destroy":true`, `"id":"b","force_destroy":false`, true,
		},
		"an import left one out": {"acme_user", `"id":"u","password":"p"`, `"id":"u","password":null`, true},
		"another region":         {"acme_bucket", `"id":"b","region":"eu"`, `"id":"b","region":"us"`, false},
		"another ARN":            {"aws_ecs_task_definition", `"id":"t","arn":"t:1"`, `"id":"t","arn":"t:2"`, false},
		"each adds its own members": {
			"vault_identity_group_member_entity_ids", `"id":"g","member_entity_ids":["a"]`,
			`"id":"g","member_entity_ids":["b"]`, false,
		},
		"no remote object": {"random_integer", `"id":"5"`, `"id":"5"`, false},
	} {
		state, err := tfstate.Parse(fmt.Appendf(nil, `{"version":4,"resources":[{"mode":"managed","type":%q,"name":"it",
			"instances":[{"index_key":0,"attributes":{%s}},{"index_key":1,"attributes":{%s}}]}]}`,
			c.resourceType, c.first, c.second))
		snapshot, loadErr := terraform.Load(terraform.Root{Dir: t.TempDir(), Engine: detecttest.Engine}, nil)
		if err := errors.Join(err, loadErr); err != nil {
			t.Fatal(err)
		}
		pass := detecttest.Pass(snapshot.WithState(state, nil), detect.Options{})
		if got := pass.SharedObjects(); (len(got) > 0) != c.shared {
			t.Errorf("%s: the shared objects are %v", name, got)
		}
	}
}
