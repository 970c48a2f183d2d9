package owner

import (
	"fmt"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/terraform/runner"
)

// A step is one object of a plan. It is in the state if it has values before, and is not imported.
type step struct{ resourceType, actions, before, after string }

func passOf(t *testing.T, steps ...step) *detect.Pass {
	t.Helper()
	var blocks, entries, changes []string
	for i, s := range steps {
		head := fmt.Sprintf(`"mode":"managed","type":%q,"name":"r%d"`, s.resourceType, i)
		actions, importing := strings.CutSuffix(s.actions, " import")
		if s.after != "null" {
			blocks = append(blocks, fmt.Sprintf(`resource %q "r%d" {}`, s.resourceType, i))
		}
		if s.before != "null" && !importing {
			entries = append(entries, fmt.Sprintf(`{%s,"instances":[{"attributes":%s}]}`, head, s.before))
		}
		changes = append(changes, fmt.Sprintf(`{%s,"change":{"actions":["%s"],"before":%s,"after":%s,"importing":%s}}`,
			head, strings.ReplaceAll(actions, " ", `","`), s.before, s.after,
			map[bool]string{true: "{}", false: "null"}[importing]))
	}
	dir := t.TempDir()
	detecttest.Write(t, dir, "main.tf", strings.Join(blocks, "\n"))
	return detecttest.PassOf(t, dir, runner.Recording{
		State: fmt.Appendf(nil, `{"version":4,"resources":[%s]}`, strings.Join(entries, ",")),
		Plan: fmt.Appendf(nil, `{"format_version":"1.2","planned_values":{},"resource_changes":[%s]}`,
			strings.Join(changes, ",")),
	})
}

func TestASavedPlanShowsTwoOwnersWithoutItsState(t *testing.T) {
	t.Parallel()
	// Two objects on different servers may have the same name.
	for object, want := range map[string]int{`{"id":"b","arn":"arn:b"}`: 1, `{"id":"b"}`: 0} {
		pass := passOf(t, step{"acme_bucket", "delete", object, "null"}, step{"acme_bucket", "no-op", object, object})
		pass.Plan.Saved = true
		pass = detecttest.Pass(pass.WithState(nil, nil), detect.Options{})
		if got := detecttest.RunAll(t, pass, sharedRule); len(got) != want {
			t.Errorf("%s: the findings are %v", object, got)
		}
	}
}

func TestOneObjectAtTwoAddresses(t *testing.T) {
	t.Parallel()
	const (
		a, b     = `{"id":"a","name":"a"}`, `{"id":"b","name":"b"}`
		balancer = `{"id":"arn:lb","arn":"arn:lb","name":"web"}`
		database = `{"id":"/subscriptions/s/databases/d","name":"d"}`
		topic    = `{"id":"arn:t","arn":"arn:t","name":"t"}`
	)
	create := func(resourceType, after string) step { return step{resourceType, "create", "null", after} }
	drop := func(resourceType, before string) step { return step{resourceType, "delete", before, "null"} }
	adopt := func(resourceType, object string) step { return step{resourceType, "no-op import", object, object} }
	for name, c := range map[string]struct {
		first, second step
		shared        bool
	}{
		"an ID that needs the account": {create("aws_sqs_queue", a), create("aws_sqs_queue", a), true},
		"two names":                    {create("aws_sqs_queue", a), create("aws_sqs_queue", b), false},
		"an ID that is looked up": {
			create("aws_secretsmanager_secret", a), create("aws_secretsmanager_secret", a), true,
		},
		"a replacement takes a name": {
			step{"vault_policy", "delete create", b, a}, step{"vault_policy", "no-op", a, a}, true,
		},
		"a replacement takes a name that is given up": {
			step{"vault_policy", "delete create", b, a}, drop("vault_policy", a), false,
		},
		"another type of AWS": {drop("aws_alb", balancer), adopt("aws_lb", balancer), true},
		"another type of Azure": {
			drop("azurerm_sql_database", database), adopt("azurerm_mssql_database", database), true,
		},
		"what is attached to it": {
			drop("aws_sns_topic_policy", `{"id":"arn:t","arn":"arn:t"}`), adopt("aws_sns_topic", topic), false,
		},
	} {
		if got := detecttest.RunAll(t, passOf(t, c.first, c.second), sharedRule); (len(got) == 1) != c.shared {
			t.Errorf("%s: the findings are %v", name, got)
		}
	}
}

func TestTwoBlocksThatAgreeOnAGrantDoNotStopTheApply(t *testing.T) {
	t.Parallel()
	const service, policy = `{"project":"p","service":"s","disable_on_destroy":`, `{"role":"r","name":"n","policy":`
	for _, c := range []struct {
		resourceType, first, second string
		warns                       bool
	}{
		{"google_project_service", service + "true}", service + "false}", true},
		{"aws_iam_role_policy", policy + `"a"}`, policy + `"b"}`, false},
		{"aws_iam_role", `{"name":"n"}`, `{"name":"n"}`, false},
	} {
		pass := passOf(t, step{c.resourceType, "create", "null", c.first}, step{c.resourceType, "create", "null", c.second})
		got := createdTwice(pass)
		if len(got) != 1 || (got[0].Severity == detect.Warning) != c.warns {
			t.Errorf("%s: the findings are %v", c.resourceType, got)
		}
	}
}
