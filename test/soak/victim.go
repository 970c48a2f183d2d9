package soak

import "tfrepair/internal/lab"

// The forms of the breakages.
const (
	kvMount   = "KV mount"
	authMount = "auth mount"
	policy    = "policy"
	secret    = "secret"
	password  = "generated password"

	noLaterApply  = "nobody applies again"
	laterRotation = "a later apply rotates a password"
	asItWas       = "as it was"
	asLocal       = "as a local mount"
	wholly        = "wholly"
	inPart        = "but for the mounts"
)

var (
	mounts    = []string{kvMount, authMount}
	resources = []string{kvMount, authMount, policy, secret, password}
)

var victimSite = site{firstRoot, "default"}

func (e *estate) victim() *lab.Stack { return e.in(victimSite) }

// path is the name in Vault of one of the victim's objects.
func (e *estate) path(object string) string { return e.name(victimSite) + "-" + object }

func (e *estate) mountPath(form string) string {
	if form == authMount {
		return "auth/" + e.path("login")
	}
	return e.path("kv")
}

// address is where the victim's state has a resource.
func (e *estate) address(form string) string {
	switch c := e.config; form {
	case kvMount:
		return c.address("vault_mount.kv")
	case authMount:
		return c.address("vault_auth_backend.login")
	case secret:
		return c.instance("vault_kv_secret_v2.user")
	case password:
		return c.instance("random_password.user")
	default:
		if former := c.address("vault_policy.former"); e.victim().State().Has(former) {
			return former
		}
		return c.address("vault_policy.app")
	}
}
