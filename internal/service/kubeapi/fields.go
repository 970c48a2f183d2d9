package kubeapi

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"tfrepair/internal/attr"
)

// A FieldManager is a program that has written to an object, with the fields that it was the last to set.
type FieldManager struct {
	Manager, Subresource string
	// Time is the time of its last change to any field. The server leaves it out for some writes.
	Time     time.Time
	FieldsV1 fields
}

// fields is a tree whose keys are "f:NAME" for a field, and "k:JSON" for the item of a list with those values.
type fields map[string]fields

// IsTerraform reports whether the manager has one of the names that the kubernetes provider writes under.
func (m FieldManager) IsTerraform() bool { return m.Manager == "HashiCorp" || m.Manager == "Terraform" }

// Sets reports whether the manager has set an attribute of a resource, or a part of it.
func (m FieldManager) Sets(resourceType string, live attr.Value, path attr.Path) bool {
	if resourceType == ManifestType && len(path) > 0 {
		live, path = live.Get(path[0]), path[1:]
	}
	return len(m.FieldsV1) > 0 && m.FieldsV1.has(live, path)
}

func (f fields) has(live attr.Value, path attr.Path) bool {
	if len(path) == 0 || len(f) == 0 { // a field with no parts is set as a whole
		return true
	}
	step, next := path[0], live.Get(path[0])
	if _, err := strconv.Atoi(step); err == nil && live.Kind() == attr.KindList {
		isList := false
		for key, item := range f {
			if values, isItem := strings.CutPrefix(key, "k:"); isItem && identifies(values, next) {
				return item.has(next, path[1:])
			}
			isList = isList || key != "." && !strings.HasPrefix(key, "f:")
		}
		return !isList && f.has(next, path[1:]) // the provider writes a single block as a list of one
	}
	if field, ok := f["f:"+step]; ok {
		return field.has(next, path[1:])
	}
	for key, field := range f {
		if name, isField := strings.CutPrefix(key, "f:"); isField && namesField(step, name) {
			return field.has(next, path[1:])
		}
	}
	return false
}

// namesField reports whether the provider's attribute name corresponds to a field, as volume_mount for volumeMounts.
func namesField(attribute, field string) bool {
	name := strings.ToLower(strings.ReplaceAll(attribute, "_", ""))
	return attribute == field || slices.Contains([]string{name, name + "s", name + "es"}, strings.ToLower(field))
}

// identifies reports whether the item has the values by which its list is keyed.
func identifies(key string, item attr.Value) bool {
	var values map[string]json.RawMessage
	if json.Unmarshal([]byte(key), &values) != nil {
		return false
	}
	for field, want := range values {
		if !slices.ContainsFunc(item.Keys(), func(name string) bool {
			return namesField(name, field) && attr.AllowConversion.Match(attr.OfJSON(want), item.Get(name))
		}) {
			return false
		}
	}
	return true
}
