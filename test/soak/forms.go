package soak

import "tfrepair/internal/lab"

// The forms that a breakage can take. Each is also the text that fills the %s in its story.
const (
	kvMount    = "KV mount"
	authMount  = "auth mount"
	policy     = "policy"
	secret     = "secret"
	password   = "generated password"
	configMap  = "ConfigMap"
	kubeSecret = "Secret"
	namespace  = "namespace"

	upgrade = "upgrade"
	install = "install"

	once      = "once"
	everyTime = "every time"

	withoutBase = "without the base"
	withBase    = "with the base"

	noLaterApply     = "nobody applies again"
	laterRotation    = "a later apply rotates a password"
	withSameSettings = "with the same settings"
	asLocal          = "as a local mount"
	entirely         = "entirely"
	exceptMounts     = "except for the mounts"

	teamLeaves = "the first team leaves"
	teamJoins  = "a new team joins at the front"

	moveToItself    = "a moved block names one address twice"
	removedButThere = "a removed block names a resource that is still declared"
	importToNowhere = "an import block names a resource that is not declared"
)

var (
	mounts    = []string{kvMount, authMount}
	resources = []string{kvMount, authMount, policy, secret, password}
)

// brokenSite is where the state and the objects in Vault are broken. An edit of a file affects other sites too.
var brokenSite = site{firstRoot, "default"}

func (e *estate) brokenStack() *lab.Stack { return e.in(brokenSite) }

// The broken root's lock file, and the file in that root that has the output of a failed run.
const lockFile, logFile = ".terraform.lock.hcl", "failed.log"

// path returns the name in Vault of one of the broken site's objects.
func (e *estate) path(object string) string { return e.name(brokenSite) + "-" + object }

func (e *estate) mountPath(form string) string {
	if form == authMount {
		return "auth/" + e.path("login")
	}
	return e.path("kv")
}

// address returns the address that a resource has in the broken site's state.
func (e *estate) address(form string) string {
	switch c := e.config; form {
	case kvMount:
		return c.Address("vault_mount.kv")
	case authMount:
		return c.Address("vault_auth_backend.login")
	case secret:
		return c.instance("vault_kv_secret_v2.user")
	case password:
		return c.instance("random_password.user")
	default:
		if former := c.Address("vault_policy.former"); e.brokenStack().State().Has(former) {
			return former
		}
		return c.Address("vault_policy.app")
	}
}
