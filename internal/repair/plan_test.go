package repair

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
)

func changeJSON(typ, name, change string) string {
	provider, _, _ := strings.Cut(typ, "_")
	return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"provider_name":"registry.terraform.io/hashicorp/%s",`+
		`"change":{%s}}`, typ, name, provider, change)
}

// planned returns a session that has scanned a plan with these changes.
func planned(t *testing.T, drift string, changes []string, rules ...detect.Rule) *Session {
	t.Helper()
	plan := fmt.Sprintf(`{"format_version":"1.2","planned_values":{},"resource_drift":[%s],"resource_changes":[%s]}`,
		drift, strings.Join(changes, ","))
	pass := detecttest.PassOf(t, t.TempDir(), runner.Recording{Plan: []byte(plan)})
	s := selecting(t, Options{}, "")
	s.learn(pass.Snapshot)
	reported(t, s, pass, rules...)
	return s
}

func TestThePlanHasEveryChangeAndNoSecret(t *testing.T) {
	s := planned(t,
		changeJSON("t", "drifted",
			`"actions":["update"],"before":{"key":"stored-secret"},"after":{"key":"live-secret"},`+
				`"before_sensitive":{"key":true}`),
		[]string{
			changeJSON("t", "same", `"actions":["no-op"],"before":{"a":1},"after":{"a":1}`),
			changeJSON("t", "replaced", `"actions":["delete","create"],"before":{"a":1,"z":1},"after":{"a":2,"z":2},`+
				`"replace_paths":[["z"]]`),
			changeJSON("t", "created",
				`"actions":["create"],"after":{"key":"marked-secret","url":"x://marked-secret@h"},`+
					`"after_sensitive":{"key":true}`),
			changeJSON("t", "drifted", `"actions":["update"],"before":{"key":"live-secret"},"after":{"key":"wanted"}`),
			changeJSON("t", "gone", `"actions":["delete"],"before":{"a":1}`),
			changeJSON("t", "unmarked",
				`"actions":["update"],"before":{"env":{"DB_PASS":"hunter22"}},"after":{"env":{"DB_PASS":"hunter33"}}`),
		},
		finds("r", nil, detect.Finding{Address: named("gone"), Covers: []addrs.Address{named("created")}}))
	plan, err := s.Plan(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	got := lists.Map(plan.Changes, func(c PlannedChange) string {
		return fmt.Sprintf("%s %s %v %v %d", c.Address, c.Action, c.Attributes, c.Findings, len(c.Reasons))
	})
	want := []string{
		`t.created create [{key  (sensitive) false} {url  "x://(sensitive)@h" false}] [r:t.gone] 0`,
		`t.drifted update [{key (sensitive) (sensitive) false}] [] 0`,
		`t.gone delete [{a 1  false}] [r:t.gone] 1`,
		`t.replaced replace [{z 1 2 true} {a 1 2 false}] [] 1`,
		`t.unmarked update [{env.DB_PASS (sensitive) (sensitive) false}] [] 0`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if _, err := (&Session{pass: failingPass(t, "t.x boom")}).Plan(t.Context()); !errors.Is(err, ErrNoPlan) {
		t.Errorf("a plan that reached nothing gives %v", err)
	}
}

func TestWhatHoldsDataIsNamedFirstAmongTheDestroyed(t *testing.T) {
	s := planned(t, "", []string{
		changeJSON("t", "empty", `"actions":["delete"],"before":{}`),
		changeJSON("t", "full", `"actions":["delete"],"before":{"force_destroy":true}`),
		changeJSON("t", "new", `"actions":["create"],"after":{}`),
	})
	if got, want := destroyed(s.pass), []string{"t.full", "t.empty"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
