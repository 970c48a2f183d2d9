package statefile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"tfrepair/internal/backend"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/detecttest"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/runner"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

// A scene is a remote state with its past, and a plan.
//
// Each version is "SERIAL ENTRY...", the present first. An entry is "TYPE.NAME=ID", with "/SECRET"
// or ">DEPENDENCY" behind it. A serial may have a lineage before it, as in "new:1", and the
// operation of its lock behind it, as in "3@state-rm". The version "deleted" is a delete marker,
// and one that begins with "raw " holds the text that follows.
type scene struct {
	versions []string
	// plan has an "ACTION ADDRESS" for each change. An update writes over a secret that changed outside.
	plan []string
	// gone lists the addresses whose objects no longer exist.
	gone []string
	// emptied lists those whose objects can still be read, but have lost their content.
	emptied []string

	denied      error
	softDeleted []backend.SoftDeletion
	calls       int
	// trials has the request of each speculative plan.
	trials []terraform.PlanRequest

	backend.History
	detect.Planner
}

func versionText(version string) string {
	head, entries, _ := strings.Cut(version, " ")
	head, _, _ = strings.Cut(head, "@")
	lineage, serial, ok := strings.Cut(head, ":")
	if !ok {
		lineage, serial = "l", head
	}
	resources := lists.Map(strings.Fields(entries), func(entry string) string {
		entry, dependency, _ := strings.Cut(entry, ">")
		entry, secret, _ := strings.Cut(entry, "/")
		address, id, _ := strings.Cut(entry, "=")
		resourceType, name, _ := strings.Cut(address, ".")
		return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"instances":[{"attributes":{"id":%q,"result":%q},`+
			`"sensitive_attributes":[[{"type":"get_attr","value":"result"}]],"dependencies":%q}]}`,
			resourceType, name, id, secret, strings.Fields(dependency))
	})
	return fmt.Sprintf(`{"version":4,"serial":%s,"lineage":%q,"resources":[%s]}`,
		serial, lineage, strings.Join(resources, ","))
}

func planText(changes []string) []byte {
	var planned, drift []string
	for _, change := range changes {
		action, address, _ := strings.Cut(change, " ")
		resourceType, name, _ := strings.Cut(address, ".")
		text := func(actions, before, after string) string {
			return fmt.Sprintf(`{"mode":"managed","type":%q,"name":%q,"change":{"actions":[%s],"before":{"result":%q},`+
				`"after":{"result":%q},"before_sensitive":{"result":%[6]t},"after_sensitive":{"result":%[6]t}}}`,
				resourceType, name, actions, before, after, resourceType != "plain")
		}
		switch action {
		case "replace":
			planned = append(planned, text(`"delete","create"`, "stored", "made"))
		case "update":
			planned, drift = append(planned, text(`"update"`, "live", "stored")),
				append(drift, text(`"update"`, "stored", "live"))
		default:
			planned = append(planned, text(`"`+action+`"`, "", ""))
		}
	}
	return fmt.Appendf(nil,
		`{"format_version":"1.2","planned_values":{},"resource_changes":[%s],"resource_drift":[%s]}`,
		strings.Join(planned, ","), strings.Join(drift, ","))
}

func (s *scene) pass(t *testing.T) *detect.Pass {
	t.Helper()
	recording := runner.Recording{Plan: planText(s.plan)}
	if s.versions[0] != "deleted" && !strings.HasPrefix(s.versions[0], "raw ") {
		recording.State = []byte(versionText(s.versions[0]))
	}
	snapshot := detecttest.Snapshot(t, t.TempDir(), recording)
	snapshot.Backend.Type, snapshot.Backend.StateFile = "pg", "" // only the scene is asked for versions
	pass := detect.NewPass(snapshot, s, detect.Options{})
	pass.Past.Source.Store = s
	return pass
}

// written gives the versions times that are a minute apart, counting back from noon.
func written(place int) time.Time { return time.Date(2020, 1, 2, 12, -place, 0, 0, time.UTC) }

func placeOf(id string) (place int) {
	_, _ = fmt.Sscanf(id, "v%d", &place)
	return place
}

func (s *scene) Versions(context.Context, int) (all []backend.Version, _ error) {
	s.calls++
	for i, version := range s.versions {
		all = append(all, backend.Version{
			ID: fmt.Sprint("v", i), Written: written(i), Size: 1, Current: i == 0, Deletion: version == "deleted",
		})
	}
	return all, s.denied
}

func (s *scene) ReadVersion(_ context.Context, id string) ([]byte, error) {
	s.calls++
	if content, ok := strings.CutPrefix(s.versions[placeOf(id)], "raw "); ok {
		return []byte(content), nil
	}
	return []byte(versionText(s.versions[placeOf(id)])), nil
}

func (*scene) PutBack(id string) []backend.Command { return []backend.Command{{"put-back", id}} }

func (s *scene) PastLocks(context.Context, int) (all []backend.Version, _ error) {
	s.calls++
	for i, version := range s.versions {
		if strings.Contains(version, "@") {
			all = append(all, backend.Version{Written: written(i).Add(time.Second), Deletion: true},
				backend.Version{ID: fmt.Sprint("v", i), Written: written(i).Add(-time.Second)})
		}
	}
	return all, nil
}

func (s *scene) ReadPastLock(_ context.Context, id string) (*backend.Lock, error) {
	s.calls++
	_, operation, _ := strings.Cut(strings.Fields(s.versions[placeOf(id)])[0], "@")
	return &backend.Lock{Who: "ann@" + id, Operation: operation}, nil
}

func (s *scene) SoftDeleted(context.Context) ([]backend.SoftDeletion, error) {
	s.calls++
	return s.softDeleted, nil
}

func (s *scene) Speculate(_ context.Context, request terraform.PlanRequest) (*tfplan.Plan, error) {
	s.trials = append(s.trials, request)
	var changes []string
	for _, object := range request.Overlay.State.Objects {
		if len(request.Targets) > 0 && !slices.Contains(request.Targets, object.Address) {
			continue
		}
		action := "no-op "
		if slices.Contains(s.gone, object.Address.String()) {
			action = "create "
		} else if slices.Contains(s.emptied, object.Address.String()) {
			action = "update "
		}
		changes = append(changes, action+object.Address.String())
	}
	return tfplan.Parse(planText(changes))
}

// wantOutcome fails the test unless the rule's one finding is "SEVERITY SUBJECT", followed
// by "VERSION ADDRESS..." for each step of its first fix. For "" there must be none.
func wantOutcome(t *testing.T, pass *detect.Pass, want string) (f detect.Finding) {
	t.Helper()
	var got []string
	for _, f = range detecttest.RunAll(t, pass, lostRule) {
		got = append(got, cmp.Or(f.Severity, lostRule.Severity).String(), f.Subject)
		for _, offered := range f.Fixes[:min(len(f.Fixes), 1)] {
			if offered.Risk != fix.Review {
				t.Errorf("a restore is %s", offered.Risk)
			}
			for _, step := range offered.Steps {
				got = append(append(got, step.(fix.Restore).Version), words.Of(step.(fix.Restore).Addresses)...)
			}
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q, from:\n%s", got, want, strings.Join(f.Evidence, "\n"))
	}
	return f
}
