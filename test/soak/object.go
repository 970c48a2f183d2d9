package soak

import (
	"cmp"
	"encoding/json"
	"testing"
)

// An object names what a resource manages, whatever its address, workspace or root.
// For most of what is in Vault it is the path.
type object string

// attributes are those that the oracle reads, of all the estate's resource types.
type attributes struct {
	ID, Path, Name, Mount, Result string
	DisplayName                   string `json:"display_name"`
	ClientToken                   string `json:"client_token"`
}

// object returns "" where the plan does not know it yet.
func (a attributes) object(resourceType string) object {
	switch resourceType {
	case "vault_mount":
		return object(a.Path)
	case "vault_auth_backend", "vault_jwt_auth_backend":
		return object("auth/" + a.Path)
	case "vault_kv_secret_v2":
		return object(a.Mount + "/data/" + a.Name)
	case "vault_policy":
		return object(policies + a.Name)
	case "vault_token":
		return object("auth/token/" + a.DisplayName)
	default:
		// Every random_password has the same ID.
		return object(cmp.Or(a.Result, a.ID))
	}
}

// A resource is an instance in a state.
type resource struct {
	address, resourceType string
	attributes
}

type state struct {
	text      string
	resources []resource
}

// decodeState writes addresses as a plan does, where the lab's would leave "${" in a key as it is.
func decodeState(t testing.TB, text string) state {
	if text == "" {
		return state{}
	}
	var file struct {
		Resources []struct {
			Module, Type, Name string
			Instances          []struct {
				Key        *string `json:"index_key"`
				Attributes attributes
			}
		}
	}
	decode(t, text, &file)
	var resources []resource
	for _, r := range file.Resources {
		for _, instance := range r.Instances {
			address := r.Type + "." + r.Name
			if r.Module != "" {
				address = r.Module + "." + address
			}
			if instance.Key != nil {
				address += "[" + quote(*instance.Key) + "]"
			}
			resources = append(resources, resource{address, r.Type, instance.Attributes})
		}
	}
	return state{text, resources}
}

func decode(t testing.TB, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
}
