package detect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/lists"
)

func TestOwners(t *testing.T) {
	stored := func(mode, name, instance string) string {
		return fmt.Sprintf(`{"mode":%q,"type":"a_b","name":%q,"instances":[%s]}`, mode, name, instance)
	}
	pass := root{
		resources: []string{
			stored("managed", "kept", `{"attributes":{"id":"shared"}}`),
			stored("managed", "old", `{"attributes":{"id":"moved"}}`),
			stored("managed", "replaced", `{"deposed":"0001","attributes":{"id":"deposed"}}`),
			stored("data", "read", `{"attributes":{"id":"read"}}`),
		},
		changes: []string{
			`{"mode":"managed","type":"a_b","name":"new","previous_address":"a_b.old","change":{"actions":["update"]}}`,
			`{"mode":"managed","type":"a_b","name":"replaced","deposed":"0001","change":{"actions":["delete"]}}`,
			`{"mode":"managed","type":"a_b","name":"imported",` +
				`"change":{"actions":["update"],"importing":{"id":"x"},"before":{"id":"shared"}}}`,
		},
	}.pass(t)
	pass.Others = []detect.OtherRoot{detecttest.OtherRoot(t, "prod", `a_b {"id":"shared"}`, `x_y {"id":"other type"}`)}
	owners := detect.IndexOwners(pass, func(owner detect.Owner) []string {
		if owner.Address.Type != "a_b" {
			return nil
		}
		return []string{owner.Attributes().Get("id").Text()}
	})

	for id, want := range map[string][]string{
		"shared":     {"a_b.kept", "a_b.imported update", "a_b.theirs in prod"},
		"moved":      {"a_b.old update"},
		"deposed":    {"a_b.replaced delete"},
		"read":       nil,
		"other type": nil,
	} {
		got := lists.Map(owners[id], func(o detect.Owner) string {
			return strings.TrimSpace(o.String() + " " + string(o.Action))
		})
		if !slices.Equal(got, want) {
			t.Errorf("%s is owned by %q, want %q", id, got, want)
		}
	}

	kept := detecttest.Address(t, "a_b.kept")
	other, _ := owners.Find(func(o detect.Owner) bool { return !o.Is(kept) }, "absent", "shared", "moved")
	if other.String() != "a_b.imported" || !other.Importing {
		t.Errorf("the first other owner is %s", other)
	}
	if theirs := owners["shared"][2]; theirs.Is(theirs.Address) {
		t.Error("another root's instance is taken for the one at the same address here")
	}
	if owner, owned := owners.Find(detect.AnyOwner, "absent"); owned {
		t.Errorf("an absent object is owned by %s", owner)
	}
}
