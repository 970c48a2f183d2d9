package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/terraform/tfstate"
	"tfrepair/internal/words"
)

// Each resource of this root has one instance, except that "many" has enough for its refresh to be reused.
const reuseConfig = `
variable "region" {}
variable "size" {}
locals { region = "eu-${var.region}" }
provider "x" { region = local.region }
provider "x" { alias = "other" }
resource "x_y" "a" { size = var.size }
resource "x_y" "after_a" { parent = x_y.a.id }
resource "x_y" "b" {}
resource "x_y" "hub" {}
resource "x_y" "many" { parent = x_y.hub.id }
resource "x_y" "new" {}
resource "x_y" "elsewhere" { provider = x.other }
provider "z" { host = x_y.cluster.id }
resource "x_y" "cluster" {}
resource "x_y" "switch" {}
resource "x_y" "optional" { count = x_y.switch.size }
output "both" { value = [x_y.b.size, x_y.hub.id] }
`

// objects holds the attributes of each x_y, as JSON, by the rest of its address.
type objects map[string]string

func stored(changed objects) objects {
	all := objects{"a": `{"id": "a"}`, "after_a": `{"id": "after_a"}`, "b": `{"id": "b"}`, "hub": `{"id": "hub"}`}
	for i := range terraform.MinObjectsForReuse {
		all[fmt.Sprintf("many[%d]", i)] = fmt.Sprintf(`{"id": "many-%d", "team": "core"}`, i)
	}
	for name, attributes := range changed {
		all[name] = attributes
		if attributes == "" {
			delete(all, name)
		}
	}
	return all
}

func addressOf(name string) addrs.Address {
	addr, _ := addrs.ParseAddress("x_y." + name)
	return addr
}

func (o objects) state() []byte {
	var resources []string
	for name, attributes := range o {
		addr := addressOf(name)
		resources = append(resources, fmt.Sprintf(`{"mode": "managed", "type": "x_y", "name": %q,
			"provider": "provider[\"registry.terraform.io/hashicorp/x\"]",
			"instances": [{"index_key": %s, "attributes": %s}]}`, addr.Name, addr.Key.Value().Reveal(), attributes))
	}
	return fmt.Appendf(nil, `{"version": 4, "resources": [%s]}`, strings.Join(resources, ","))
}

// A step is one entry of a plan's changes or drift.
type step struct{ name, from, action, before, after string }

func (s step) String() string {
	addr, from := addressOf(s.name), ""
	if s.from != "" {
		from = fmt.Sprintf(`"previous_address": "x_y.%s",`, s.from)
	}
	return fmt.Sprintf(`{"mode": "managed", "type": "x_y", "name": %q, "index": %s, %s
		"change": {"actions": ["%s"], "before": %s, "after": %s}}`,
		addr.Name, addr.Key.Value().Reveal(), from, strings.ReplaceAll(s.action, ",", `","`), s.before, s.after)
}

// plan has a no-op for each object that the changes do not name.
func (o objects) plan(changes, drift []step) []byte {
	for name, attributes := range o {
		if !slices.ContainsFunc(changes, func(s step) bool { return s.name == name || s.from == name }) {
			changes = append(changes, step{name, "", "no-op", attributes, attributes})
		}
	}
	return fmt.Appendf(nil, `{"format_version": "1.2", "planned_values": {}, "resource_changes": [%s],
		"resource_drift": [%s]}`, strings.Join(words.Of(changes), ","), strings.Join(words.Of(drift), ","))
}

func scanOf(t *testing.T, o objects, changes, drift []step) *terraform.Snapshot {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(reuseConfig), 0o600); err != nil {
		t.Fatal(err)
	}
	recording := runner.Recording{State: o.state(), Plan: o.plan(changes, drift)}
	return must(runner.Replay(runner.Options{Dir: dir}, terraform.Engine{}, recording))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWhichObjectsAreRefreshedAgain(t *testing.T) {
	const a, larger, everything = `{"id": "a"}`, `{"id": "a", "size": 2}`, "everything"
	resized := []step{{"a", "", "update", a, larger}}
	for name, c := range map[string]struct {
		stored, now      objects // what differs from the usual state, at the scan and now
		changes, drift   []step  // of the scan
		written          string
		whole, foundLate []step // the changes of the plan with no refresh; the drift that the targeted plan finds
		targeted         []step // the changes of the targeted plan
		want             string
	}{
		"nothing has happened":      {},
		"drift, and its dependents": {drift: resized, want: "a after_a"},
		"deleted outside": {
			drift:   []step{{"b", "", "delete", `{"id": "b"}`, "null"}},
			changes: []step{{"b", "", "create", "null", "{}"}}, want: "b",
		},
		"a null that became empty":         {drift: []step{{"a", "", "update", a, `{"id": "a", "tags": {}}`}}},
		"an update that was there before":  {changes: resized, whole: resized},
		"an update that an edit has added": {whole: resized, want: "a after_a"},
		"an update that an edit has ended": {changes: resized, want: "a after_a"},
		"an import":                        {now: objects{"new": `{"id": "n"}`}, want: "new"},
		"a patched entry":                  {now: objects{"many[3]": `{"id": "other"}`}, want: "many[3]"},
		"a move in the state":              {now: objects{"b": "", "new": `{"id": "b"}`}},
		"a move to another provider":       {now: objects{"b": "", "elsewhere": `{"id": "b"}`}, want: "elsewhere"},
		"a move of a drifted object": {
			drift: []step{{"b", "", "update", `{"id": "b"}`, `{"id": "b", "size": 2}`}},
			now:   objects{"b": "", "new": `{"id": "b"}`}, want: "b new",
		},
		"another object at a drifted address": {
			drift: []step{{"many[1]", "", "update", "{}", larger}},
			now:   objects{"many[1]": `{"id": "many-2", "team": "core"}`, "many[2]": ""}, want: "many[1]",
		},
		"a pending change of another instance of the block": {
			drift:   []step{{"many[1]", "", "update", "{}", larger}},
			changes: []step{{"many[2]", "", "update", a, larger}}, whole: []step{{"many[2]", "", "update", a, larger}},
			want: "many[1] many[2]",
		},
		"a new create that configures a provider": {
			stored: objects{"cluster": "{}"}, now: objects{},
			whole: []step{{"cluster", "", "create", "null", "{}"}}, want: "cluster",
		},
		"create_before_destroy from a dependent that is no target": {
			changes: []step{{"a", "", "create,delete", a, larger}}, whole: []step{{"a", "", "create,delete", a, larger}},
			targeted: []step{{"a", "", "delete,create", a, larger}}, want: "a after_a",
		},
		"a moved block": {whole: []step{{"new", "b", "no-op", "{}", "{}"}}},
		"a moved block to another provider": {
			whole: []step{{"elsewhere", "b", "no-op", "{}", "{}"}}, want: "b elsewhere",
		},
		"a moved block beside drift": {
			drift: resized, whole: []step{{"new", "b", "no-op", "{}", "{}"}}, want: "a after_a b new",
		},
		"an apply, and what names its object": {
			stored: objects{"b": `{"id": "b", "arn": "arn:x:y/many-1"}`}, written: "many[1]", want: "b many[1]",
		},
		"drift that the apply has caused": {written: "after_a", foundLate: resized, want: "a after_a"},
		"most objects depend on it":       {written: "hub", want: everything},
	} {
		t.Run(name, func(t *testing.T) {
			refresh := scanOf(t, stored(c.stored), c.changes, c.drift).Refresh()
			now := stored(c.stored)
			if c.now != nil {
				now = stored(c.now)
			}
			if c.written != "" {
				refresh.Written = []addrs.Address{addressOf(c.written)}
			}
			set := refresh.Rereads(must(tfstate.Parse(now.state())))
			set.AddChanged(must(tfplan.Parse(now.plan(c.whole, nil))))
			set.AddTargeted(must(tfplan.Parse(objects{}.plan(c.targeted, c.foundLate))))
			targets, worthwhile := set.Targets()
			got := strings.ReplaceAll(strings.Join(words.Of(targets), " "), "x_y.", "")
			if !worthwhile {
				got = everything
			}
			if got != c.want {
				t.Errorf("refreshed again: %q, want %q", got, c.want)
			}
		})
	}
}

func TestDriftThatTargetsCannotCoverNeedsAFullRefresh(t *testing.T) {
	for name, c := range map[string]struct {
		drifted      string
		output       bool // the targeted plan has the output
		warns, wants bool
	}{
		"it changes only a resource":            {drifted: "a"},
		"it changes a count":                    {drifted: "switch", wants: true},
		"it changes an output that was skipped": {drifted: "b", wants: true},
		"it changes an output that was planned": {drifted: "b", output: true},
		"it has failed a check block":           {drifted: "a", warns: true, wants: true},
	} {
		drift := []step{{c.drifted, "", "update", "{}", `{"size": 2}`}}
		scan := scanOf(t, stored(nil), nil, drift)
		parts := tfplan.Parts{
			Earlier: scan.Plan, Whole: &tfplan.Plan{}, Targeted: must(tfplan.Parse(objects{}.plan(nil, drift))),
		}
		if c.output {
			parts.Targeted.Outputs = []tfplan.OutputChange{{Name: "both"}}
		}
		if c.warns {
			scan.Plan.Diagnostics = tfdiags.Diagnostics{{Warning: true, Summary: "Check block failed"}}
		}
		if got := scan.Refresh().Rereads(scan.State).MissesDrift(parts); got != c.wants {
			t.Errorf("%s: needs a full refresh: %t, want %t", name, got, c.wants)
		}
	}
}

func TestOnlyAWholeRefreshOfALargeStateIsReused(t *testing.T) {
	for name, spoil := range map[string]func(*terraform.Snapshot){
		"targeted":   func(s *terraform.Snapshot) { s.Targeted = true },
		"destroying": func(s *terraform.Snapshot) { s.Destroying = true },
		"saved":      func(s *terraform.Snapshot) { s.Plan.Saved = true },
		"remote":     func(s *terraform.Snapshot) { s.Remote = &terraform.Remote{} },
		"failed": func(s *terraform.Snapshot) {
			s.Plan = must(tfplan.Parse([]byte(`{"format_version": "1.2", "planned_values": {}, "errored": true}`)))
		},
		"small": func(s *terraform.Snapshot) { s.State = must(tfstate.Parse(objects{"a": "{}"}.state())) },
	} {
		scan := scanOf(t, stored(nil), nil, nil)
		spoil(scan)
		if scan.Refresh().Rereads(scan.State) != nil {
			t.Errorf("the refresh of a %s scan is reused", name)
		}
	}
}

func TestProviderUses(t *testing.T) {
	scan := scanOf(t, nil, nil, nil)
	got := lists.Where([]string{"var.region", "local.region", "var.size"}, scan.ProviderUses)
	if want := []string{"var.region", "local.region"}; !slices.Equal(got, want) {
		t.Errorf("the providers use %v, want %v", got, want)
	}
}

func TestThePartsOfAPlanAreCombined(t *testing.T) {
	const a, b, live = `{"id": "a"}`, `{"id": "b"}`, `{"id": "a", "size": 2}`
	all := objects{"a": a, "b": b, "gone": "{}"}
	drifted, noise := step{"a", "", "update", a, live}, step{"b", "", "update", b, `{"id": "b", "tags": {}}`}
	plan := tfplan.Parts{
		Earlier:  must(tfplan.Parse(all.plan(nil, []step{drifted, noise}))),
		Whole:    must(tfplan.Parse(all.plan([]step{{"gone", "", "delete", "{}", "null"}}, nil))),
		Targeted: must(tfplan.Parse(objects{}.plan([]step{{"a", "", "update", live, a}}, []step{drifted}))),
		Targets:  []addrs.Address{addressOf("a"), addressOf("gone")},
	}.Combine()
	// The refresh found that "gone" no longer exists, so there is nothing to delete.
	if got, want := *plan.Pending(), (tfplan.Pending{Change: 1}); got != want || len(plan.Changes) != 2 {
		t.Errorf("pending = %+v in %d changes, want %+v in 2", got, len(plan.Changes), want)
	}
	if len(plan.Drift) != 2 || plan.Drifted(addressOf("a")) == nil || plan.Drifted(addressOf("b")) == nil {
		t.Errorf("the plan has %d drifted objects, want a and b once each", len(plan.Drift))
	}
}
