package soak

import "tfrepair/internal/lab"

const byHand = "changed by hand"

func setSecret(e *estate, _ string) { e.writeSecret(e.path("kv"), "db") }

func widenPolicy(e *estate, _ string) {
	e.writePolicy(e.path("app"), `path "*" { capabilities = ["read", "sudo"] }`)
}

func changeDescription(e *estate, form string) { e.describeMount(form, byHand) }

func pasteSecret(e *estate, form string) {
	e.describeMount(form, "try "+e.top.Getenv("TF_VAR_password"))
}

func (e *estate) describeMount(form, description string) {
	e.vault.Write("sys/mounts/"+e.mountPath(form)+"/tune", lab.Data{"description": description})
}

func changeTwoAttributes(e *estate, _ string) {
	e.vault.Write("sys/mounts/"+e.path("kv")+"/tune", lab.Data{"description": byHand, "listing_visibility": "unauth"})
}

// onlyChosenAttributeKept reports whether the new description remains only if --attribute chose it,
// and whether the change to the other attribute was undone.
func onlyChosenAttributeKept(e *estate, o options) bool {
	tuned := e.vault.Read("sys/mounts/" + e.path("kv") + "/tune")
	return (tuned["description"] == byHand) == (o.use != "") && tuned["listing_visibility"] != "unauth"
}

func deleteObject(e *estate, form string) {
	switch form {
	case policy:
		e.vault.Delete(policies + e.path("app"))
	case secret:
		e.vault.Delete(e.path("kv") + "/metadata/ann")
	default:
		e.vault.Unmount(e.mountPath(form))
	}
}

func remake(e *estate, form string) {
	mount := e.path("kv")
	e.vault.Unmount(mount)
	e.vault.Write("sys/mounts/"+mount, lab.Data{
		"type": "kv", "options": lab.Data{"version": "2"}, "description": "orders", "local": form == asLocal,
	})
	e.writeSecret(mount, "by-hand")
}

func moveMount(e *estate, form string) {
	e.vault.Remount(e.mountPath(form), e.mountPath(form)+"-moved")
}

func halfMakeMount(e *estate, _ string) {
	e.vault.Mount("auth/"+e.path("second"), "jwt")
	e.edit(func(c *config) { c.SecondLogin = true })
}

func revokeToken(e *estate, _ string) {
	accessor := e.brokenStack().State().Attr("vault_token.ci", "id")
	e.vault.Write("auth/token/revoke-accessor", lab.Data{"accessor": accessor})
}
