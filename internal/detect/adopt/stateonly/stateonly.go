// Package stateonly rebuilds the state entry of a resource that has no remote object, such as a random_pet
// or a tls_private_key, from the values that other objects took from it.
package stateonly

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"tfrepair/internal/attr"
)

// Values holds the text of a resource's computed attributes, by name.
type Values map[string]string

// A Form describes the text that the provider generates for one attribute.
type Form struct {
	// Pattern is a regular expression without groups that matches every possible value.
	Pattern string
	// Prefix is the fixed start of every value. Pattern includes it.
	Prefix string
	// Sample has each kind of character that a value may have, apart from digits and lower-case letters.
	// A function that leaves Sample unchanged, such as lower, also leaves the value unchanged.
	Sample string
	// Suffix is the white space that ends every value. Pattern omits it, because trimspace may have removed it.
	Suffix string
}

type resourceType struct {
	// forms describes the attributes that can be read back from another object.
	forms func(planned attr.Value) map[string]Form
	// derive computes all attributes from those that were read.
	derive func(planned attr.Value, read Values) (Values, error)
}

var types = map[string]resourceType{
	"random_bytes":            {bytesForms, deriveBytes},
	"random_id":               {idForms, deriveID},
	"random_integer":          {integerForms, deriveInteger},
	"random_password":         {passwordForms, derivePassword},
	"random_pet":              {petForms, derivePet},
	"random_string":           {stringForms, deriveString},
	"random_uuid":             {uuidForms, deriveResult},
	"tls_cert_request":        {requestForms, deriveRequest},
	"tls_locally_signed_cert": {certificateForms, deriveSigned},
	"tls_private_key":         {keyForms, deriveKey},
	"tls_self_signed_cert":    {certificateForms, deriveSelfSigned},
}

// Supports reports whether entries of the type can be rebuilt.
func Supports(resourceType string) bool { return types[resourceType].derive != nil }

// FollowsFromArguments reports whether an entry of the type is rebuilt from its arguments alone. That is true
// of a certificate request, which no object keeps, and which has nothing random apart from its signature.
func FollowsFromArguments(resourceType string) bool { return resourceType == "tls_cert_request" }

// Forms describes the attributes of a supported type that can be read back from another object.
func Forms(resourceType string, planned attr.Value) map[string]Form {
	return types[resourceType].forms(planned)
}

// Rebuild fills in the unknown attributes of a planned object of a supported type. It fails unless the values
// that were read agree with each other and with the arguments. An error never quotes a value.
func Rebuild(resourceType string, planned attr.Value, read Values) (attr.Value, error) {
	derived, err := types[resourceType].derive(planned, read)
	if err != nil {
		return attr.Value{}, err
	}
	for _, name := range slices.Sorted(maps.Keys(read)) {
		if derived[name] != read[name] {
			return attr.Value{}, fmt.Errorf("the %s that was read does not fit its other attributes", name)
		}
	}
	object := planned
	for _, name := range planned.Keys() {
		if !planned.Get(name).HasUnknown() {
			continue
		}
		text, ok := derived[name]
		if !ok {
			return attr.Value{}, fmt.Errorf("its %s cannot be determined", name)
		}
		value := typed(resourceType, name, text)
		if planned.Get(name).IsSensitive() {
			value = value.AsSensitive()
		}
		object = object.With(name, value)
	}
	return object, nil
}

// Digest identifies a rebuilt object. It omits the attributes that get a new random salt in each rebuild.
func Digest(object attr.Value) string {
	stable := object.With("bcrypt_hash", attr.String("")).With("private_key_openssh", attr.String(""))
	return fmt.Sprintf("%x", sha256.Sum256(stable.Reveal()))
}

// Fingerprints returns keys that two objects share only if one generated value is in both. An integer has none,
// because two ranges often give the same number, and neither has a request, which follows from its arguments.
func Fingerprints(resourceType string, object attr.Value) []string {
	value := cmp.Or(object.Get("result").Text(), object.Get("hex").Text(), object.Get("id").Text())
	if value == "" || resourceType == "random_integer" || FollowsFromArguments(resourceType) {
		return nil
	}
	return []string{resourceType + " " + value}
}

// typed converts the few computed attributes that are not strings.
func typed(resourceType, name, text string) attr.Value {
	if name == "max_path_length" || name == "ready_for_renewal" ||
		resourceType == "random_integer" && name == "result" {
		return attr.OfJSON([]byte(text))
	}
	return attr.String(text)
}

// first returns the first of the named attributes that was read.
func (v Values) first(names ...string) (name, text string, err error) {
	for _, name := range names {
		if text, ok := v[name]; ok {
			return name, text, nil
		}
	}
	return "", "", fmt.Errorf("no existing object has its %s", names[0])
}

func number(planned attr.Value, name string) int64 {
	n, _ := planned.Get(name).Int()
	return n
}
