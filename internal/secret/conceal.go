package secret

import (
	"slices"
	"strings"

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

// lastApplied is where `kubectl apply` keeps a copy of the whole object.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// concealManifest marks the data of a Secret. The provider marks that data only in a kubernetes_secret.
func concealManifest(value attr.Value) attr.Value {
	for _, part := range []string{"manifest", "object"} {
		if value.Get(part, "kind").Text() == "Secret" {
			value = value.WithSensitivePath(part, "data").WithSensitivePath(part, "stringData").
				WithSensitivePath(part, "metadata", "annotations", lastApplied)
		}
	}
	return value
}

// concealRelease marks the live values of a Helm release that was imported or is pending. The provider hides only
// the values that set_sensitive names in the state, and set_sensitive is empty after an import or a killed run.
func concealRelease(value attr.Value) attr.Value {
	isSet := func(name string) bool { return !value.Get(name).IsEmpty() }
	wasApplied := slices.ContainsFunc([]string{"values", "set", "set_list", "set_sensitive"}, isSet)
	if wasApplied && !strings.HasPrefix(value.Get("status").Text(), "pending-") {
		return value
	}
	for _, path := range []attr.Path{{"metadata", "values"}, {"metadata", "0", "values"}} { // provider versions 3 and 2
		if text := value.Get(path...).Text(); text != "" && text != "{}" && text != "null" {
			value = value.WithSensitivePath(path...)
		}
	}
	return value
}
