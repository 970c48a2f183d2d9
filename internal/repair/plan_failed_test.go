package repair

import (
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

func TestErrorsOfOneUnreachableServerAreOneFinding(t *testing.T) {
	const refused = ": dial tcp 127.0.0.1:1: connect: connection refused"
	pass := failingPass(t, `t.a Get "/a"`+refused, `t.b Get "/b"`+refused, "t.c boom",
		`t.d Get "/d": dial tcp 127.0.0.1:2: connect: connection refused`)
	found := diagnose(t, pass)
	if got := lists.Map(found, originated.ID); !slices.Equal(got,
		[]string{"plan-failed:t.a", "plan-failed:t.c", "plan-failed:t.d"}) {
		t.Fatalf("the findings are %q", got)
	}
	if !strings.Contains(strings.Join(found[0].Evidence, "\n"), `t.b: Get "/b"`) {
		t.Errorf("the second error is lost from %q", found[0].Evidence)
	}
}

func TestWarningsOfALossAreNeverDropped(t *testing.T) {
	const blocked = "It was not possible:\n  - t.old could not move to t.new\n\nThese objects are planned to go."
	at := func(severity detect.Severity) []detect.Finding {
		return []detect.Finding{{Address: named("old"), Severity: severity}}
	}
	for name, tt := range map[string]struct {
		summary, detail string
		others          []detect.Finding
		want            string // the severity of the finding that has the warning, and its rule
	}{
		"a blocked move": {summary: "Unresolved changes", detail: blocked, want: "warning unchecked"},
		"with its own finding": {
			summary: "Unresolved changes", detail: blocked, others: at(detect.Error), want: "error r",
		},
		"with a slighter one": {
			summary: "Unresolved", detail: blocked, others: at(detect.Info), want: "warning unchecked",
		},
		"a provider's": {
			summary: "Resize", detail: "All data will be permanently deleted.", want: "warning unchecked",
		},
		"an object is left":     {summary: "Objects will be removed from state", detail: "t.a", want: "info unchecked"},
		"a deprecated argument": {summary: "Argument is deprecated", detail: "It will be replaced by another."},
		"targeting":             {summary: "Resource targeting is in effect", detail: "The plan may not be whole."},
	} {
		pass := failingPass(t)
		pass.Plan.Diagnostics = tfdiags.Diagnostics{{Warning: true, Summary: tt.summary, Detail: tt.detail}}
		ending := tt.detail[strings.LastIndex(tt.detail, "\n")+1:]
		var got []string
		for _, f := range diagnose(t, pass, finds("r", nil, tt.others...)) {
			if strings.Contains(strings.Join(f.Evidence, "\n"), ending) {
				got = append(got, f.Severity.String()+" "+f.Rule)
			}
		}
		if strings.Join(got, ", ") != tt.want {
			t.Errorf("%s: the warning is in %q, want %q", name, got, tt.want)
		}
	}
}

func TestAWarningAboutAnObjectThatIsGoneIsLeftToDrift(t *testing.T) {
	plan, err := tfplan.Parse([]byte(`{"format_version":"1.2","planned_values":{},
		"resource_drift":[{"mode":"managed","type":"t","name":"a","change":{"actions":["delete"]}}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"a": 0, "b": 1} {
		plan.Diagnostics = tfdiags.Diagnostics{{Warning: true, Address: named(name), Summary: "It will be recreated"}}
		pass := failingPass(t)
		pass.Snapshot = pass.WithPlan(plan)
		if got := len(diagnose(t, pass)); got != want {
			t.Errorf("the warning about %s gives %d findings, want %d", name, got, want)
		}
	}
}
