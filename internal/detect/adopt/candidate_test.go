package adopt

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/detect"
)

func TestAnUnknownTypeIsAdoptedByItsNameOnlyIfTheProviderReadsMoreThanThat(t *testing.T) {
	s := &script{t: t, resources: []scripted{
		{address: "acme_team.same", values: fields{"name": "a", "motto": "ours"}, id: "a"},
		{address: "acme_team.other", values: fields{"name": "b", "motto": "ours"}, id: "b", live: fields{"motto": "no"}},
		{
			address: "acme_team.ignored", values: fields{"name": "e", "motto": "ours"}, id: "e",
			ignored: fields{"motto": "no"},
		},
		{address: "acme_team.bare", values: fields{"name": "c"}, id: "c"},
		{address: "acme_team.numbered", values: fields{"name": "d", "motto": "ours"}, id: "4"},
	}}
	got := verdicts(s.findings(`
resource "acme_team" "same" {
  name  = "a"
  motto = "ours"
}
resource "acme_team" "other" {
  name  = "b"
  motto = "ours"
}
resource "acme_team" "ignored" {
  name  = "e"
  motto = "ours"
  lifecycle { ignore_changes = [motto] }
}
resource "acme_team" "bare" { name = "c" }
resource "acme_team" "numbered" {
  name  = "d"
  motto = "ours"
}`, detect.Options{}))
	// The state counts as lost, so an object that is left is an error.
	want := map[string]string{
		"acme_team.same": "import a", "acme_team.other": "error", "acme_team.bare": "error",
		"acme_team.numbered": "error", "acme_team.ignored": "error",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
