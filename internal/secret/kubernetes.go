package secret

import (
	"slices"
	"strings"

	"tfrepair/internal/attr"
)

// lastApplied is where `kubectl apply` keeps a copy of the whole object.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// concealManifest marks the data of a Secret, as the provider does only for kubernetes_secret.
func concealManifest(value attr.Value) attr.Value {
	for _, part := range []string{"manifest", "object"} {
		if value.Get(part, "kind").Text() == "Secret" {
			value = value.WithSensitivePath(part, "data").WithSensitivePath(part, "stringData").
				WithSensitivePath(part, "metadata", "annotations", lastApplied)
		}
	}
	return value
}

// concealRelease marks the live values of a release that was imported or is pending. The provider hides
// those that set_sensitive names in the state, which neither an import nor a killed run has filled in.
func concealRelease(value attr.Value) attr.Value {
	isSet := func(name string) bool { return !value.Get(name).IsEmpty() }
	wasApplied := slices.ContainsFunc([]string{"values", "set", "set_list", "set_sensitive"}, isSet)
	if wasApplied && !strings.HasPrefix(value.Get("status").Text(), "pending-") {
		return value
	}
	for _, path := range []attr.Path{{"metadata", "values"}, {"metadata", "0", "values"}} { // versions 3 and 2
		if text := value.Get(path...).Text(); text != "" && text != "{}" && text != "null" {
			value = value.WithSensitivePath(path...)
		}
	}
	return value
}
