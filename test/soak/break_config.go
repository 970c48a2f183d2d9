package soak

import "path"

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

func addRival(e *estate, _ string) {
	e.top.Write(path.Join(rivalRoot, "main.tf"), e.config.render("rival"))
	e.initRoot(rivalRoot)
}

func selectWrongWorkspace(e *estate, _ string) { e.addWorkspace("wrong") }
