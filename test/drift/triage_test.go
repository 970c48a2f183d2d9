package drift_test

import (
	"testing"

	"tfrepair/internal/lab"
)

func TestADroppedDatabaseIsAnErrorAndASuperuserComesNext(t *testing.T) {
	t.Parallel()
	const db, limited, promoted = "drift:postgresql_database.db", "drift:postgresql_role.a", "drift:postgresql_role.z"
	pg := lab.StartPostgres(t)
	s := lab.NewStack(t, pg, lab.Main(postgresql+`
resource "postgresql_database" "db" { name = "orders" }
resource "postgresql_role" "a" { name = "a" }
resource "postgresql_role" "z" { name = "z" }`))
	s.Apply()
	pg.Query("DROP DATABASE orders")
	pg.Query("ALTER ROLE a CONNECTION LIMIT 3; ALTER ROLE z SUPERUSER")

	report := s.Fix("--allow", "review").Want(2, db).WantFixed(limited, "apply").WantFixed(promoted, "apply")
	var order []string
	for _, f := range report.Findings() {
		order = append(order, f.ID)
	}
	lab.WantEqual(t, "the order", order, []string{db, promoted, limited})
	wantReported(t, report.Finding(db), "create an empty one", "from a backup")
	wantReported(t, report.Finding(promoted), "widen access")
	const count = "SELECT count(*) FROM pg_database WHERE datname = 'orders'"
	lab.WantEqual(t, "the databases after a plain --fix", pg.Query(count), "0")

	s.Fix("--allow", "review", "--use", "apply").Want(0).WantFixed(db, "apply")
	lab.WantEqual(t, "the databases on request", pg.Query(count), "1")
}
