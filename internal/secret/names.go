package secret

import (
	"regexp"

	"tfrepair/internal/attr"
)

// concealers has a function for each resource type that has secrets in attributes
// which its provider does not call sensitive. The function marks those attributes.
var concealers = map[string]func(attr.Value) attr.Value{
	"aws_cloudfrontkeyvaluestore_key":            concealPath("value"),
	"aws_cloudfrontkeyvaluestore_keys_exclusive": concealPath("resource_key_value_pair", "*", "value"),
	"kubernetes_manifest":                        concealManifest,
	"helm_release":                               concealRelease,
}

func concealPath(path ...string) func(attr.Value) attr.Value {
	return func(value attr.Value) attr.Value { return value.WithSensitivePath(path...) }
}

// Conceals reports whether Conceal can mark anything in a resource of this type.
func Conceals(resourceType string) bool { return concealers[resourceType] != nil }

// Conceal marks the secrets that a resource's provider leaves unmarked.
func Conceal(resourceType string, value attr.Value) attr.Value {
	if !Conceals(resourceType) {
		return value
	}
	return concealers[resourceType](value)
}

// credentialName matches the provider arguments, backend settings, environment
// variables and API fields that hold credentials. Their schemas would say, but
// loading one costs more than the rest of a scan.
var credentialName = regexp.MustCompile(
	`(?i)(^|_)(token|secret|secret_id|password|passphrase|bindpass|auth|jwt|credentials|conn_str|` +
		`(secret|access|api|private|client|customer)?key)$|^PGPASSWORD$`)

// publicKeyName matches the names that end in "key" and, in a setting, stand for
// something that people need to see, such as the place of a state in its bucket.
var publicKeyName = regexp.MustCompile(`(?i)^(TF_VAR_)?key$|` +
	`(^|_)(state|tfstate|backend|cache|public|project|partition|hash|range|sort|tag|label|object|s3|kms)_key$`)

// IsCredentialName reports whether a setting of that name holds a credential.
func IsCredentialName(name string) bool {
	return IsCredentialField(name) && !publicKeyName.MatchString(name)
}

// IsCredentialField is IsCredentialName for a field that is sent to a secrets
// server, where any key is taken for a secret.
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

// namingField matches the fields of a secret document that say whom or what its
// password is for. The same names stand in clear all over a plan.
var namingField = regexp.MustCompile(
	`(?i)^(\w+_)?(user|username|login|name|db|dbname|database|schema|host|hostname|engine|region|role|namespace|env|` +
		`policies|roles|groups)$`)
