package adopt_test

import (
	"strings"
	"testing"

	"tfrepair/internal/lab"
)

// The server assigns the first folder's UID, which the dashboard needs.
const dashboards = `
terraform {
  required_providers {
    grafana = { source = "grafana/grafana" }
  }
}
variable "grafana_url" {}
provider "grafana" {
  url  = var.grafana_url
  auth = "admin:admin"
}
resource "grafana_folder" "assigned" {
  title = "Shop"
}
resource "grafana_dashboard" "orders" {
  folder      = grafana_folder.assigned.uid
  config_json = jsonencode({ uid = "orders", title = "Orders" })
}
resource "grafana_folder" "named" {
  uid   = "billing"
  title = "Billing"
}
`

func TestGrafana(t *testing.T) {
	t.Parallel()
	grafana := lab.StartGrafana(t)
	first := lab.NewStack(t, lab.Main(dashboards), grafana)
	log, state, writes := first.Apply().Stdout, first.State(), len(grafana.Writes())
	t.Cleanup(func() {
		if got := grafana.Writes(); len(got) != writes {
			t.Errorf("wrote to Grafana: %v", got[writes:])
		}
	})
	folder, dashboard := orphan("grafana_folder.assigned"), orphan("grafana_dashboard.orders")
	lost := func(t *testing.T, files lab.Files) *lab.Stack {
		t.Parallel()
		return lab.NewStack(t, lab.Main(dashboards), files, grafana)
	}

	t.Run("a killed run's log gives IDs and suspects", func(t *testing.T) {
		killed, _, _ := strings.Cut(log, "grafana_dashboard.orders: Creation complete")
		s := lost(t, lab.Files{"killed.log": killed})
		report := s.Fix("--log", "killed.log", "--allow", "review").Want(0)
		wantSays(t, report.Finding(folder), "the log shows it being created", "that ID is in the log")
		wantSays(t, report.Finding(dashboard), "the log ends while it is being created", "agrees: config_json, folder")
		wantProved(t, "grafana_", report.Findings())
		s.WantPlan(nil)
	})

	t.Run("a backup gives IDs, and a child waits for its parent", func(t *testing.T) {
		s := lost(t, lab.Files{"terraform.tfstate.backup": state.Text})
		s.Fix(append(adoptAll, "--only", dashboard)...).Want(2, dashboard)
		if s.State().Has("grafana_dashboard.orders") {
			t.Fatal("adopted the dashboard without its folder")
		}
		wantSays(t, s.Fix(append(adoptAll, "--use", "import")...).Want(0).Finding(folder),
			"that ID is in an earlier state")
		if got, want := s.State().Attr("grafana_folder.assigned", "uid"),
			state.Attr("grafana_folder.assigned", "uid"); got != want {
			t.Errorf("adopted folder %s, want %s", got, want)
		}
	})

	t.Run("another deployment's log does not hand over its objects", func(t *testing.T) {
		s := lost(t, lab.Files{"other.log": log})
		s.Replace("main.tf", `"Shop"`, `"Shop (staging)"`)
		wantRefused(t, s.Check("--log", "other.log").Finding(folder), "it differs in its title")
	})

	t.Run("with neither, the folder is found by its title", func(t *testing.T) {
		s := lost(t, nil)
		wantLookedUp(t, s.Read("main.tf"), s.Fix(adoptAll...).Want(0).Findings())
		wantOnly(t, s.State(), state)
		s.WantPlan(nil)
	})
}

func TestNeitherOfTwoFoldersWithOneTitleIsAdopted(t *testing.T) {
	lab.SkipUnlessExhaustive(t)
	t.Parallel()
	grafana := lab.StartGrafana(t)
	lab.NewStack(t, lab.Main(dashboards+`resource "grafana_folder" "twin" { title = "Shop" }`), grafana).Apply()
	report := lab.NewStack(t, lab.Main(dashboards), grafana).Check("--adopt")
	report.WantExit(2)
	wantRefused(t, report.Finding(orphan("grafana_folder.assigned")), "several objects match")
	wantRefused(t, report.Finding(orphan("grafana_dashboard.orders")),
		"grafana_folder.assigned, which must be adopted first")
}
