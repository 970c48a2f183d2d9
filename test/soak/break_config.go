package soak

import "fmt"

func renameModule(e *estate, _ string) { e.edit(func(c *config) { c.Module = "renamed" }) }

func renameKey(e *estate, _ string) { e.edit(func(c *config) { c.Users[0].Key += " (2)" }) }

func replaceUser(e *estate, _ string) {
	e.edit(func(c *config) { c.Users[1] = user{newcomer, newcomer} })
}

func shortenToken(e *estate, _ string) { e.edit(func(c *config) { c.TokenTTL = "700h" }) }

func misuseSecret(e *estate, _ string) { e.edit(func(c *config) { c.Misused = true }) }

func renameResource(e *estate, form string) {
	e.edit(func(c *config) {
		*map[string]*string{kvMount: &c.Mount, secret: &c.Secret, policy: &c.Policy}[form] = "renamed"
	})
}

func forceReplace(e *estate, form string) {
	e.edit(func(c *config) {
		if form == kvMount {
			c.LocalMount = true
		} else {
			c.PasswordLength++
		}
	})
}

func lengthenPasswords(e *estate, _ string) { forceReplace(e, password) }

func lengthenReleaseID(e *estate, _ string) { e.edit(func(c *config) { c.ReleaseBytes++ }) }

func shiftTeams(e *estate, form string) {
	e.edit(func(c *config) {
		if form == teamLeaves {
			c.TeamNames = c.TeamNames[1:]
		} else {
			c.TeamNames = append([]string{newcomer}, c.TeamNames...)
		}
	})
}

func keyTeamsByName(e *estate, _ string) { e.edit(func(c *config) { c.TeamsByName = true }) }

func removeTwin(e *estate, _ string) { e.edit(func(c *config) { c.TwinRemoved = true }) }

func renameByImport(e *estate, _ string) {
	e.edit(func(c *config) { c.Mount, c.MountImported = "imported", true })
}

func changeOrderedResources(e *estate, _ string) { e.edit(func(c *config) { c.OrderChanged = true }) }

func reverseOrder(e *estate, _ string) { e.edit(func(c *config) { c.OrderReversed = true }) }

func closeCycle(e *estate, _ string) { e.edit(func(c *config) { c.MountInCycle = true }) }

func useUnknownKeys(e *estate, _ string) { e.edit(func(c *config) { c.UnknownKeys = true }) }

func readMissingSecret(e *estate, _ string) { e.edit(func(c *config) { c.ReadsMissingSecret = true }) }

// readUnsavedOutput declares an output in the second root, and reads it before any apply has saved it.
func readUnsavedOutput(e *estate, _ string) {
	backend, settings := "local", fmt.Sprintf(`path = "../%s/terraform.tfstate"`, secondRoot)
	if e.postgres != nil {
		backend, settings = "pg", fmt.Sprintf("conn_str = %q, schema_name = %q", e.postgres.URL, secondRoot)
	}
	e.edit(func(c *config) { c.RemoteState = fmt.Sprintf("backend = %q\n  config  = { %s }", backend, settings) })
}

func addInvalidBlock(e *estate, form string) {
	e.edit(func(c *config) {
		c.MoveToItself, c.RemovedButThere = form == moveToItself, form == removedButThere
		c.ImportToNowhere = form == importToNowhere
	})
}

func copyWrongTfvars(e *estate, _ string) {
	e.roots[firstRoot].Write("terraform.tfvars", prefixFile(e.rootPrefix(secondRoot)))
}

func splitOffBilling(e *estate, _ string) {
	e.edit(func(c *config) { c.BillingMoved = true })
	e.addRootWithoutService(splitRoot)
}

func addRival(e *estate, _ string) { e.addRootWithoutService(rivalRoot) }

func selectWrongWorkspace(e *estate, _ string) { e.addWorkspace("wrong") }
