package detect_test

import (
	"fmt"
	"slices"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// tokenRoot passes a token's secret through a copy and a data source to a provider.
func tokenRoot(t *testing.T) *detect.Pass {
	t.Helper()
	stored := func(mode, resourceType, name, dependency string) string {
		const entry = `{"mode":%q,"type":%q,"name":%q,"provider":"provider[\"example.test/a/a\"]","instances":` +
			`[{"attributes":{"id":"1","secret":"s","output":"s","value":"s"},"dependencies":[%q]}]}`
		return fmt.Sprintf(entry, mode, resourceType, name, dependency)
	}
	return root{
		files: mainFile(`
resource "a_token" "t" {}
resource "a_note" "about" { text = a_token.t.id }
resource "a_note" "unrelated" { depends_on = [a_token.t] }
resource "a_note" "planned" { text = a_token.t.secret }
resource "terraform_data" "copy" {
  input            = a_token.t.secret
  triggers_replace = a_note.about.id
}
data "a_lookup" "l" { of = terraform_data.copy.output }
resource "a_note" "far" { text = data.a_lookup.l.value }
locals { auth = data.a_lookup.l.value }
provider "b" { auth = local.auth }
output "secret" { value = a_token.t.secret }
`),
		resources: []string{
			stored("data", "a_lookup", "l", ""),
			stored("managed", "a_note", "about", "a_token.t"),
			stored("managed", "a_note", "far", "data.a_lookup.l"),
			stored("managed", "a_note", "unrelated", "a_token.t"),
			stored("managed", "a_token", "t", ""),
			stored("managed", "terraform_data", "copy", "a_token.t"),
		},
		changes: []string{`{"mode":"managed","type":"a_note","name":"planned","change":{"actions":["create"]}}`},
	}.pass(t)
}

func TestConsumers(t *testing.T) {
	pass, token := tokenRoot(t), []addrs.Address{detecttest.Address(t, "a_token.t")}
	const notPlanned = eval.StoredResources | eval.ProviderConfigs | eval.RootOutputs
	for name, tt := range map[string]struct {
		got  []eval.Consumer
		want []string
	}{
		"direct": {
			pass.DirectConsumers(token, notPlanned),
			[]string{"a_note.about takes id", "terraform_data.copy takes secret", "secret takes secret"},
		},
		"planned": {pass.DirectConsumers(token, eval.PlannedResources), []string{"a_note.planned takes secret"}},
		"transitive": {pass.TransitiveConsumers(token, notPlanned), []string{
			"a_note.about takes id", "terraform_data.copy takes secret", "data.a_lookup.l takes output",
			"a_note.far takes value", "b takes value", "secret takes secret",
		}},
		"of nothing": {pass.TransitiveConsumers(nil, notPlanned), nil},
	} {
		got := lists.Map(tt.got, func(c eval.Consumer) string {
			return c.Resource.String() + c.Provider.Type + c.Output + " takes " + c.Flows[0].Attribute
		})
		if !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", name, got, tt.want)
		}
	}
	if got, want := fmt.Sprint(pass.Consumers(token)), "[a_note.about terraform_data.copy a_note.far]"; got != want {
		t.Errorf("the managed consumers are %s, want %s", got, want)
	}
}

func TestOrigins(t *testing.T) {
	pass := tokenRoot(t)
	const (
		lookup = "data.a_lookup.l.value to auth via [local.auth] through []"
		copied = "terraform_data.copy.output to auth via [data.a_lookup.l local.auth] through [data.a_lookup.l]"
		token  = "a_token.t.secret to auth via [terraform_data.copy data.a_lookup.l local.auth] " +
			"through [terraform_data.copy data.a_lookup.l]"
	)
	tracer := pass.NewTracer()
	for atCopy, want := range map[eval.TraceStep][]string{
		eval.FollowFlow: {token, copied, lookup}, // but not its trigger, which it does not pass on
		eval.StopAtFlow: {copied, lookup},
		eval.SkipFlow:   {lookup},
	} {
		decide := func(into addrs.Address, _ eval.Flow) eval.TraceStep {
			if into.Data {
				return atCopy
			}
			return eval.FollowFlow
		}
		origins := tracer.Trace(pass.Provider(addrs.ProviderConfig{Type: "b"}).Flows, decide)
		got := lists.Map(origins, func(o eval.TracedFlow) string {
			return fmt.Sprintf("%s.%s to %s via %s through %s", o.From, o.Attribute, o.Argument, o.Via, o.Intermediates)
		})
		if !slices.Equal(got, want) {
			t.Errorf("with step %d: got %q, want %q", atCopy, got, want)
		}
	}
}
