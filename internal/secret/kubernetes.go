package secret

import "tfrepair/internal/attr"

// concealManifest marks the data of a Secret, as the provider does only for kubernetes_secret.
func concealManifest(value attr.Value) attr.Value {
	for _, part := range []string{"manifest", "object"} {
		if value.Get(part, "kind").Text() == "Secret" {
			value = value.WithSensitivePath(part, "data").WithSensitivePath(part, "stringData")
		}
	}
	return value
}

// concealRelease marks the live values of a release that was imported. The provider
// hides those that set_sensitive names, and an import leaves that empty.
func concealRelease(value attr.Value) attr.Value {
	for _, name := range []string{"values", "set", "set_list", "set_sensitive"} {
		if !value.Get(name).IsEmpty() {
			return value
		}
	}
	for _, path := range []attr.Path{{"metadata", "values"}, {"metadata", "0", "values"}} { // versions 3 and 2
		if text := value.Get(path...).Text(); text != "" && text != "{}" && text != "null" {
			value = value.WithSensitivePath(path...)
		}
	}
	return value
}
