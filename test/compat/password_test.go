package compat_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"tfrepair/internal/lab"
)

// The release hashed the password of a keyword conn_str into the name of the journal's directory.
func TestAReleasedJournalOutlivesItsPassword(t *testing.T) {
	t.Parallel()
	postgres := lab.StartPostgres(t)
	w := newWorld(t, servers{lab.StartVault(t), postgres}, "password", "pg")
	connection := fmt.Sprintf("host=127.0.0.1 port=%d user=postgres dbname=password_db sslmode=disable password=",
		postgres.Port)
	w.backendID = "pg " + connection + "made-up-first"
	w.configureBackend(fmt.Sprintf("conn_str = %q", connection+"made-up-second"))
	r := w.replay(scenes[slices.IndexFunc(scenes, func(s scene) bool { return s.name == "move" })])
	// The first push to an empty backend gets a new lineage. A second one keeps the file's.
	w.Terraform("state", "push", "-force", filepath.Join(w.Home, "after.json")).WantExit(0)

	id := w.wantHistory(r).Repairs[0].ID
	w.Run("undo").WantExit(1).WantOutput(id) // a copy of the state would have the same lineage
	w.wantUndone(r, id, id)

	// A repair by this build certainly belongs to the state, whatever the password is.
	w.Fix("--allow", "review", "--use", "move").Want(0)
	w.configureBackend(fmt.Sprintf("conn_str = %q", connection+"made-up-third"))
	w.Terraform("init", "-reconfigure").WantExit(0)
	w.Run("undo").WantExit(0)
	if diff := cmp.Diff(resources(t, r["before.json"]), resources(t, w.State().Text)); diff != "" {
		t.Errorf("the state is not as before the repair (-before +now):\n%s", diff)
	}
}
