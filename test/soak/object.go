package soak

import (
	"cmp"
	"encoding/json"
	"fmt"
	"testing"
)

// An object identifies the thing that a resource manages, independently of its address, workspace and root.
// For most objects in Vault and in the cluster it is the API path.
type object string

// formerPolicyType is a made-up name that an older provider had for vault_policy.
const formerPolicyType = "vault_acl_policy"

// attributes holds the attributes that the oracle reads, for all the resource types in the estate.
type attributes struct {
	ID, Path, Name, Mount, Result string
	Namespace                     string
	Metadata                      json.RawMessage // its type depends on the provider
	DisplayName                   string          `json:"display_name"`
	ClientToken                   string          `json:"client_token"`
}

// object returns "" if the plan does not know the object yet.
func (a attributes) object(resourceType string) object {
	switch resourceType {
	case "vault_mount":
		return object(a.Path)
	case "vault_auth_backend", "vault_jwt_auth_backend":
		return object("auth/" + a.Path)
	case "vault_kv_secret_v2":
		return object(a.Mount + "/data/" + a.Name)
	case "vault_policy", formerPolicyType:
		return object(policies + a.Name)
	case "vault_token":
		return object("auth/token/" + a.DisplayName)
	case "kubernetes_config_map", "kubernetes_config_map_v1":
		return a.inCluster("configmaps")
	case "kubernetes_secret_v1":
		return a.inCluster("secrets")
	case "helm_release":
		return releaseIn(a.Namespace, a.Name)
	default:
		// Every random_password has the same ID.
		return object(cmp.Or(a.Result, a.ID))
	}
}

func (a attributes) inCluster(collection string) object {
	var blocks []struct{ Namespace, Name string }
	if json.Unmarshal(a.Metadata, &blocks) != nil || len(blocks) == 0 {
		return ""
	}
	return kubePath(blocks[0].Namespace, collection, blocks[0].Name)
}

// A resource is an instance in a state.
type resource struct {
	address, resourceType string
	attributes
}

type state struct {
	text      string
	resources []resource
	// unreadable is set if Terraform cannot read the state. The other fields are then from the last state that it read.
	unreadable bool
}

// decodeState escapes "${" in a key, as a plan does in its addresses. The lab's State does not.
func decodeState(t testing.TB, text string) state {
	if text == "" {
		return state{}
	}
	var file struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key        any `json:"index_key"`
				Attributes attributes
			}
		}
	}
	decode(t, text, &file)
	var resources []resource
	for _, r := range file.Resources {
		if r.Mode == "data" {
			continue
		}
		for _, instance := range r.Instances {
			address := r.Type + "." + r.Name
			if r.Module != "" {
				address = r.Module + "." + address
			}
			switch key := instance.Key.(type) {
			case string:
				address += "[" + quote(key) + "]"
			case float64:
				address += fmt.Sprintf("[%v]", key)
			}
			resources = append(resources, resource{address, r.Type, instance.Attributes})
		}
	}
	return state{text: text, resources: resources}
}

func decode(t testing.TB, text string, into any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), into); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
}
