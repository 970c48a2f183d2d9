package vaultapi

// A layout says where a type of mount keeps things of value. The endpoints are
// fixed here, not discovered: a GET can rotate a key, and some valuables are
// in no list.
type layout struct {
	lists  []shelf
	config []setting
	// blindSpot names something of value that Vault offers no way to see.
	blindSpot string
}

// A shelf is a LIST endpoint, and what one of its keys is called.
type shelf struct{ path, noun string }

// A setting is a config endpoint that is safe to read.
type setting struct {
	path string
	// unset is the error by which the endpoint says that nothing is written
	// there, if it does not answer 404.
	unset string
	// blank is for an endpoint that answers with defaults: what its telling
	// fields read until a config is written.
	blank fields
}

type fields map[string]string

var (
	role       = shelf{"role", "role"}
	roles      = shelf{"roles", "role"}
	keys       = shelf{"keys", "key"}
	users      = shelf{"users", "user"}
	groups     = shelf{"groups", "group"}
	library    = shelf{"library", "service account set"}
	staticRole = shelf{"static-roles", "static role"}
	config     = []setting{{path: "config"}}
)

var authLayouts = map[string]layout{
	"alicloud": {lists: []shelf{role}},
	"approle":  {lists: []shelf{role}},
	"aws": {
		lists: []shelf{
			role, {"config/certificates", "certificate"}, {"config/sts", "STS role"},
			{"identity-accesslist", "known instance"}, {"roletag-denylist", "denied role tag"},
		},
		config: []setting{{path: "config/client"}},
	},
	"azure": {lists: []shelf{role}, config: config},
	"cert":  {lists: []shelf{{"certs", "certificate"}, {"crls", "revocation list"}}},
	"cf":    {lists: []shelf{roles}, config: config},
	"gcp": {
		lists: []shelf{roles},
		config: []setting{{
			path: "config", blank: fields{"client_email": "", "project_id": "", "service_account_email": ""},
		}},
	},
	"github":     {lists: []shelf{{"map/teams", "team"}, {"map/users", "user"}}, config: config},
	"jwt":        {lists: []shelf{role}, config: config},
	"kerberos":   {lists: []shelf{groups}, config: []setting{{path: "config"}, {path: "config/ldap"}}},
	"kubernetes": {lists: []shelf{role}, config: config},
	"ldap": {
		lists: []shelf{users, groups},
		config: []setting{{
			path:  "config",
			blank: fields{"url": "ldap://127.0.0.1", "binddn": "", "userdn": "", "groupdn": "", "upndomain": ""},
		}},
	},
	"oci":      {lists: []shelf{role}, config: config},
	"oidc":     {lists: []shelf{role}, config: config},
	"okta":     {lists: []shelf{users, groups}, config: config},
	"radius":   {lists: []shelf{users}, config: config},
	"userpass": {lists: []shelf{users}},
}

var directoryLayout = layout{lists: []shelf{role, {"static-role", "static role"}, library}, config: config}

var engineLayouts = map[string]layout{
	"ad":       {lists: []shelf{roles, library}, config: config},
	"alicloud": {lists: []shelf{role}, config: config},
	"aws":      {lists: []shelf{roles, staticRole}, config: []setting{{path: "config/root"}}},
	"azure": {
		lists:  []shelf{roles},
		config: []setting{{path: "config", blank: fields{"subscription_id": "", "tenant_id": "", "client_id": ""}}},
	},
	"consul":   {lists: []shelf{roles}, config: []setting{{path: "config/access", unset: "haven't been configured"}}},
	"database": {lists: []shelf{{"config", "connection"}, roles, staticRole}},
	"gcp": {
		lists: []shelf{
			{"rolesets", "roleset"}, {"static-accounts", "static account"},
			{"impersonated-accounts", "impersonated account"},
		},
		config: config,
	},
	"gcpkms":       {lists: []shelf{keys}, blindSpot: "its credentials"},
	"kubernetes":   {lists: []shelf{roles}, config: config},
	"ldap":         directoryLayout,
	"mongodbatlas": {lists: []shelf{roles}, config: []setting{{path: "config", unset: "empty config entry"}}},
	"nomad":        {lists: []shelf{role}, config: []setting{{path: "config/access"}}},
	"openldap":     directoryLayout,
	"pki": {lists: []shelf{
		{"issuers", "issuer"}, keys, {"certs", "certificate"}, roles, {"eab", "ACME binding"},
	}},
	"rabbitmq":  {lists: []shelf{roles}, blindSpot: "its connection"},
	"ssh":       {lists: []shelf{roles}, config: []setting{{path: "config/ca", unset: "haven't been configured"}}},
	"terraform": {lists: []shelf{role}, config: config},
	"totp":      {lists: []shelf{keys}},
	"transit":   {lists: []shelf{keys}},
}

func layoutOf(m Mount) (layout, bool) {
	switch {
	case m.Table == Audit:
		return layout{}, false
	case m.Table == Auth:
		l, ok := authLayouts[m.Type]
		return l, ok
	case m.KVVersion() == 1:
		return layout{lists: []shelf{{"", "secret"}}}, true
	case m.KVVersion() == 2:
		// Only the metadata shows secrets that are deleted but can be brought back.
		return layout{lists: []shelf{{"metadata", "secret"}}}, true
	}
	l, ok := engineLayouts[m.Type]
	return l, ok
}
