package adopt_test

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

const lostState = "adopt/aws-lost-state"

// TestAWS applies the lost-state case once, beside look-alikes of its objects. A
// stack that was never applied then stands for one whose state is gone.
func TestAWS(t *testing.T) {
	t.Parallel()
	moto := lab.StartMoto(t)
	ours := lab.NewStack(t, lab.Case(lostState), moto)
	if lab.Exhaustive() {
		ours.Write("catalogue-aws.tf", fixture(t, "catalogue-aws.tf")["catalogue-aws.tf"])
	}
	neighbours := lab.NewStack(t, fixture(t, "neighbours.tf"), moto)
	neighbours.Apply("-parallelism=30")
	ours.Apply("-parallelism=30")
	applied := ours.State()

	t.Run("Terraform gets all 30 back", func(t *testing.T) {
		t.Parallel()
		account := moto.Proxy()
		s := lab.NewStack(t, lab.Case(lostState), account)
		s.Fix(adoptAll...).Want(0).WantNoOutput("placeholder")
		if got := wantOnly(t, s.State(), applied); got != 30 {
			t.Errorf("adopted %d of 30", got)
		}
		wantNoWrites(t, account)
		// The longest chain of IDs is VPC, group and rule. The fix's own plans have targets.
		rounds := len(s.Calls("plan", "-refresh=false")) - len(s.Calls("plan",
			"-refresh=false", "-target=aws_vpc.main"))
		if queries, schemas := len(s.Calls("query")), len(s.Calls("schema")); rounds != 3 ||
			queries != 2 || schemas != 1 {
			t.Errorf("the search took %d plans, %d queries and %d schema dumps, want 3, 2 and 1",
				rounds, queries, schemas)
		}
		// These only fill in settings of the provider's own.
		s.WantPlan(lab.Changes{"aws_secretsmanager_secret.db": "update", "aws_sns_topic_subscription.jobs": "update"})
	})

	t.Run("OpenTofu does with the catalogue alone", func(t *testing.T) {
		lab.SkipUnlessExhaustive(t)
		t.Parallel()
		account := moto.Proxy()
		s := lab.NewStack(t, lab.Case(lostState), fixture(t, "catalogue-aws.tf"), account, lab.OpenTofu)
		report := s.Fix(adoptAll...).Want(2, orphan("aws_iam_access_key.ci"),
			unchecked("aws_secretsmanager_secret_version.db"),
			unchecked("aws_sns_topic_subscription.jobs"), orphan("aws_vpc_security_group_ingress_rule.https"))
		const extra = 17
		if got := wantOnly(t, s.State(), applied) - extra; got != 26 {
			t.Errorf("adopted %d of 30, want 26", got)
		}
		wantProved(t, "aws_", report.Findings())
		wantSays(t, report.Finding(orphan("aws_kms_key.data")), "object that refers to it")
		wantSays(t, report.Finding(unchecked("aws_secretsmanager_secret_version.db")), "will overwrite it",
			"tofu import aws_secretsmanager_secret_version.db ID")
		wantSays(t, report.Finding(unchecked("aws_sns_topic_subscription.jobs")), "will take it over")
		wantNoWrites(t, account)
		if calls := len(s.Calls("schema")); calls > 0 {
			t.Errorf("loaded the schema %d times for an engine that has no use for it", calls)
		}
	})

	t.Run("a newcomer takes nothing that it should not", func(t *testing.T) {
		t.Parallel()
		account := moto.Proxy()
		account.Fail("POST *", lab.Fault{
			Status: http.StatusBadRequest,
			Body:   `{"__type": "AccessDeniedException", "message": "not authorized to describe repositories"}`,
			If:     func(r lab.Request) bool { return action(r) == "DescribeRepositories" },
		})
		s := lab.NewStack(t, fixture(t, "newcomer.tf"), account)
		report := s.Check("--adopt")
		report.WantExit(2).WantNoOutput("rotated-since-then", "the-first-value")
		for address, why := range map[string][]string{
			"aws_iam_role.foreign":         {`another owner: Team = "billing"`, "apply will fail"},
			"aws_dynamodb_table.other_key": {"would replace it, because of its hash_key"},
			"aws_kms_key.ambiguous": {
				"several objects match", "will make a duplicate",
				neighbours.For(t).State().Attr("aws_kms_key.twin[1]", "id"),
			},
			"aws_kms_alias.of_ambiguous":  {"aws_kms_key.ambiguous, which must be adopted first"},
			"aws_vpc.similar":             {"it differs in its tags.Name"},
			"aws_ssm_parameter.rotated":   {"would overwrite the secret in value"},
			"aws_iam_access_key.consumed": {"would pass an empty value to aws_ssm_parameter.consumer"},
		} {
			wantRefused(t, report.Finding(orphan(address)), why...)
		}
		for address, why := range map[string][]string{
			"aws_iam_role.drifted": {
				"agrees: name", `assume_role_policy.Statement.0.Principal.Service is "lambda.amazonaws.com", and would become "ec2.amazonaws.com"`,
			},
			"aws_s3_object.by_identity":           {"is the identity that its arguments give"},
			"aws_cloudwatch_log_group.own_region": {"/shop/app@eu-west-1", "agrees: name, region, retention_in_days"},
		} {
			wantSays(t, report.WantOffer(orphan(address), "import", "review").Finding(orphan(address)), why...)
		}
		if got := len(report.Rule(rule)); got != 10 {
			t.Errorf("got %d orphans, want only the 10 above, in\n%s", got, report.Result)
		}
		wantSays(t, report.Finding(unchecked("aws_kms_key.featureless")), "distinguishes it from other objects")
		wantSays(t, report.Finding(unchecked("aws_s3_bucket_versioning.never_set")), "imports under any name")
		wantSays(t, report.Finding(unchecked("aws_ecr_repository.denied")), "AccessDenied")
		wantSays(t, report.Finding(nothingFound), "aws_vpc.new: ",
			"aws_subnet.of_new: its vpc_id comes from aws_vpc.new", "aws_ssm_parameter.consumer: ")
		wantNoWrites(t, account)

		s.ClearCalls()
		s.Check("--adopt", "--target", "aws_vpc.new").Want(0)
		if calls := len(s.Calls("schema")); calls > 0 {
			t.Errorf("loaded the schema %d times although it is cached", calls)
		}
	})
}

// wantOnly fails if the state holds any object but the one that was applied at that
// address, and counts those that it holds.
func wantOnly(t *testing.T, adopted, applied lab.State) (count int) {
	t.Helper()
	for address, instance := range adopted.Instances {
		if strings.HasPrefix(address, "data.") {
			continue
		}
		count++
		// The provider makes up these IDs when it creates.
		name := "id"
		if _, attaches := instance.Attributes["policy_arn"]; attaches {
			name = "policy_arn"
		}
		got, want := adopted.Attr(address, name), applied.Attr(address, name)
		if strings.HasPrefix(address, "aws_sqs_queue.") {
			got, want = path.Base(got), path.Base(want) // moto puts its own host in a queue's URL
		}
		if got != want {
			t.Errorf("%s holds %s, want %s", address, got, want)
		}
	}
	return count
}

var reading = regexp.MustCompile(`^(GET|HEAD|Get|List|Describe)`)

func wantNoWrites(t *testing.T, account *lab.Proxy) {
	t.Helper()
	requests := account.Requests("*")
	if len(requests) == 0 {
		t.Error("no request went through the proxy")
	}
	for _, r := range requests {
		if !reading.MatchString(action(r)) {
			t.Errorf("wrote to AWS: %s %s", r, action(r))
		}
	}
}

// action names a request in each of AWS's three styles: JSON, query and REST.
func action(r lab.Request) string {
	form, _ := url.ParseQuery(r.Body)
	_, target, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	return cmp.Or(target, form.Get("Action"), r.Method)
}
