package secret

import (
	"regexp"

	"tfrepair/internal/attr"
)

// credentialName matches the names of provider arguments, backend settings, environment variables and API fields
// that contain credentials. A schema would mark them, but loading a schema costs more than the rest of a scan.
var credentialName = regexp.MustCompile(
	`(?i)(^|_)(token|secret|secret_id|password|passphrase|bindpass|auth|jwt|credentials|conn_str|` +
		`(secret|access|api|private|client|customer)?key)$|^PGPASSWORD$`)

// publicKeyName matches the settings whose names end in "key" but that users need to see, such as the path of a
// state in its bucket.
var publicKeyName = regexp.MustCompile(`(?i)^(TF_VAR_)?key$|` +
	`(^|_)(state|tfstate|backend|cache|public|project|partition|hash|range|sort|tag|label|object|s3|kms)_key$`)

// IsCredentialName reports whether a setting with this name contains a credential.
func IsCredentialName(name string) bool {
	return IsCredentialField(name) && !publicKeyName.MatchString(name)
}

// IsCredentialField is IsCredentialName for a field that is sent to a secrets server. There, every name that ends
// in "key" is treated as a credential.
func IsCredentialField(name string) bool { return credentialName.MatchString(name) }

// ConcealCredentials marks the parts of a value that are named like credentials.
func ConcealCredentials(value attr.Value) attr.Value {
	for _, name := range value.Keys() {
		if part := value.Get(name); IsCredentialName(name) {
			value = value.With(name, part.AsSensitive())
		} else {
			value = value.With(name, ConcealCredentials(part))
		}
	}
	if value.Kind() != attr.KindList {
		return value
	}
	items := value.Items()
	for i, item := range items {
		items[i] = ConcealCredentials(item)
	}
	return attr.List(items...)
}

// namingField matches the fields of a secret JSON document that name the user, host or database that its password
// belongs to. A plan has the same names in many places that are not sensitive.
var namingField = regexp.MustCompile(
	`(?i)^(\w+_)?(user|username|login|name|db|dbname|database|schema|host|hostname|engine|region|role|namespace|env|` +
		`policies|roles|groups)$`)
