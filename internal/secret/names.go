package secret

import (
	"regexp"

	"tfrepair/internal/attr"
)

// unmarkedSecrets lists attributes that people keep secrets in, although the
// provider does not call them sensitive.
var unmarkedSecrets = map[string]attr.Path{
	"aws_cloudfrontkeyvaluestore_key":            {"value"},
	"aws_cloudfrontkeyvaluestore_keys_exclusive": {"resource_key_value_pair", "*", "value"},
}

// Conceal marks the secrets that a resource's provider leaves unmarked.
func Conceal(resourceType string, value attr.Value) attr.Value {
	if path, ok := unmarkedSecrets[resourceType]; ok {
		return value.WithSensitivePath(path...)
	}
	return value
}

// credentialName matches the provider arguments, backend settings and
// environment variables that hold credentials. Their schemas would say, but
// loading one costs more than the rest of a scan.
var credentialName = regexp.MustCompile(
	`(?i)(^|_)(token|secret|secret_id|password|passphrase|auth|jwt|credentials|conn_str|(secret|access|api|private|client|customer)_?key)$|^PGPASSWORD$`)

// IsCredentialName reports whether a setting of that name holds a credential.
func IsCredentialName(name string) bool { return credentialName.MatchString(name) }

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
