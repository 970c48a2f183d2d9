package founding_test

import (
	"maps"
	"testing"

	"tfrepair/internal/lab"
)

const expired = "token-expired:" + lab.CloudToken

func TestExpiredToken(t *testing.T) {
	onEach(t, engines, func(t *testing.T, engine lab.Engine) {
		grafana := lab.StartGrafana(t)
		stack := lab.NewStack(t, lab.Case(lab.ExpiredTokenCase), grafana, engine)
		lab.ExpireTokens(stack, grafana)
		addUnrelatedChange(stack)
		files, folders, old := stack.Snapshot(), grafana.Folders(), grafana.Tokens()["terraform"]

		report := stack.Check().Want(2, expired).WantOffer(expired, "rotate", "safe")
		report.WantNoOutput(old.Key)
		if report.Roots[0].Pending != nil {
			t.Errorf("a failed plan has the pending changes %v", report.Roots[0].Pending)
		}
		files.WantUnchanged()
		if writes := grafana.Writes(); len(writes) > 0 {
			t.Fatalf("check made the writes %v", writes)
		}

		report = stack.Fix().Want(0).WantFixed(expired, "rotate")
		rotated := grafana.Tokens()["terraform"]
		report.WantNoOutput(old.Key, rotated.Key)
		if rotated.Key == old.Key || stack.State().Attr(lab.CloudToken, "key") != rotated.Key {
			t.Error("want a new token, in Grafana and in the state")
		}
		if writes := grafana.Writes(); len(writes) != 2 || !maps.Equal(grafana.Folders(), folders) {
			t.Errorf("want one token deleted and one created, got %v", writes)
		}
		files.WantUnchanged(lab.LocalState...)
		stack.WantPlan(lab.Changes{unrelated: "create"})
	})
}
