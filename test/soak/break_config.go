package soak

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
	e.edit(func(c *config) { c.RemoteState = e.remoteState(secondRoot) })
}

// removeReadOutput saves the output that the first root reads, and then removes its block.
func removeReadOutput(e *estate, _ string) {
	readUnsavedOutput(e, "")
	e.roots[secondRoot].Apply("-refresh-only")
	e.edit(func(c *config) { c.OutputRemoved = true })
}

func protectPasswords(e *estate, _ string) { e.edit(func(c *config) { c.Protected = true }) }

func delayDataSource(e *estate, _ string) { e.edit(func(c *config) { c.GateChanged = true }) }

func moveToTakenAddress(e *estate, _ string) { e.edit(func(c *config) { c.SpareMoved = true }) }

func removeLegacyModule(e *estate, _ string) { e.edit(func(c *config) { c.LegacyRemoved = true }) }

func inlineLegacyModule(e *estate, _ string) {
	e.edit(func(c *config) { c.LegacyRemoved, c.LegacyInlined = true, true })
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
