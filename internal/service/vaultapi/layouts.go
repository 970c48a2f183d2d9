package vaultapi

// A layout says where a type of mount keeps its data. The endpoints are
// fixed here, not discovered: a GET can rotate a key, and some data is in no list.
type layout struct {
	lists  []listing
	config []setting
	// unreadable names data that Vault offers no way to read.
	unreadable string
}

// A listing is a LIST endpoint, and what one of its keys is called.
type listing struct{ path, noun string }

// A setting is a config endpoint that is safe to read.
type setting struct {
	path string
	// unset is the error by which the endpoint says that nothing is written
	// there, if it does not answer 404.
	unset string
	// blank is for an endpoint that answers with defaults: the values that these fields have until a config is written.
	blank fields
}

type fields map[string]string

var (
	role       = listing{"role", "role"}
	roles      = listing{"roles", "role"}
	keys       = listing{"keys", "key"}
	users      = listing{"users", "user"}
	groups     = listing{"groups", "group"}
	library    = listing{"library", "service account set"}
	staticRole = listing{"static-roles", "static role"}
	config     = []setting{{path: "config"}}
)

var authLayouts = map[string]layout{
	"alicloud": {lists: []listing{role}},
	"approle":  {lists: []listing{role}},
	"aws": {
		lists: []listing{
			role, {"config/certificates", "certificate"}, {"config/sts", "STS role"},
			{"identity-accesslist", "known instance"}, {"roletag-denylist", "denied role tag"},
		},
		config: []setting{{path: "config/client"}},
	},
	"azure": {lists: []listing{role}, config: config},
	"cert":  {lists: []listing{{"certs", "certificate"}, {"crls", "revocation list"}}},
	"cf":    {lists: []listing{roles}, config: config},
	"gcp": {
		lists: []listing{roles},
		config: []setting{{
			path: "config", blank: fields{"client_email": "", "project_id": "", "service_account_email": ""},
		}},
	},
	"github":     {lists: []listing{{"map/teams", "team"}, {"map/users", "user"}}, config: config},
	"jwt":        {lists: []listing{role}, config: config},
	"kerberos":   {lists: []listing{groups}, config: []setting{{path: "config"}, {path: "config/ldap"}}},
	"kubernetes": {lists: []listing{role}, config: config},
	"ldap": {
		lists: []listing{users, groups},
		config: []setting{{
			path:  "config",
			blank: fields{"url": "ldap://127.0.0.1", "binddn": "", "userdn": "", "groupdn": "", "upndomain": ""},
		}},
	},
	"oci":      {lists: []listing{role}, config: config},
	"oidc":     {lists: []listing{role}, config: config},
	"okta":     {lists: []listing{users, groups}, config: config},
	"radius":   {lists: []listing{users}, config: config},
	"userpass": {lists: []listing{users}},
}

var directoryLayout = layout{lists: []listing{role, {"static-role", "static role"}, library}, config: config}

var engineLayouts = map[string]layout{
	"ad":       {lists: []listing{roles, library}, config: config},
	"alicloud": {lists: []listing{role}, config: config},
	"aws":      {lists: []listing{roles, staticRole}, config: []setting{{path: "config/root"}}},
	"azure": {
		lists:  []listing{roles},
		config: []setting{{path: "config", blank: fields{"subscription_id": "", "tenant_id": "", "client_id": ""}}},
	},
	"consul":   {lists: []listing{roles}, config: []setting{{path: "config/access", unset: "haven't been configured"}}},
	"database": {lists: []listing{{"config", "connection"}, roles, staticRole}},
	"gcp": {
		lists: []listing{
			{"rolesets", "roleset"}, {"static-accounts", "static account"},
			{"impersonated-accounts", "impersonated account"},
		},
		config: config,
	},
	"gcpkms":       {lists: []listing{keys}, unreadable: "its credentials"},
	"kubernetes":   {lists: []listing{roles}, config: config},
	"ldap":         directoryLayout,
	"mongodbatlas": {lists: []listing{roles}, config: []setting{{path: "config", unset: "empty config entry"}}},
	"nomad":        {lists: []listing{role}, config: []setting{{path: "config/access"}}},
	"openldap":     directoryLayout,
	"pki": {lists: []listing{
		{"issuers", "issuer"}, keys, {"certs", "certificate"}, roles, {"eab", "ACME binding"},
	}},
	"rabbitmq":  {lists: []listing{roles}, unreadable: "its connection"},
	"ssh":       {lists: []listing{roles}, config: []setting{{path: "config/ca", unset: "haven't been configured"}}},
	"terraform": {lists: []listing{role}, config: config},
	"totp":      {lists: []listing{keys}},
	"transit":   {lists: []listing{keys}},
}

func layoutOf(m Mount) (layout, bool) {
	switch {
	case m.Table == Audit:
		return layout{}, false
	case m.Table == Auth:
		l, ok := authLayouts[m.Type]
		return l, ok
	case m.KVVersion() == 1:
		return layout{lists: []listing{{"", "secret"}}}, true
	case m.KVVersion() == 2:
		// Only the metadata shows secrets that are deleted but can be brought back.
		return layout{lists: []listing{{"metadata", "secret"}}}, true
	}
	l, ok := engineLayouts[m.Type]
	return l, ok
}
