package soak

import (
	"fmt"
	"strings"
)

// A backend is the type of backend that every root of an estate uses.
type backend string

const (
	localBackend backend = "local"
	pgBackend    backend = "pg"
	kubeBackend  backend = "kubernetes"
)

// backendSettings returns the arguments that find a root's state from the directory of any root.
func (e *estate) backendSettings(root string) []string {
	switch e.config.Backend {
	case pgBackend:
		return []string{"conn_str = " + quote(e.postgres.URL), "schema_name = " + quote(root)}
	case kubeBackend:
		return []string{"config_path = " + quote(e.cluster.Config), "secret_suffix = " + quote(e.prefix+root)}
	default:
		return []string{fmt.Sprintf(`path = "../%s/terraform.tfstate"`, root)}
	}
}

func backendBlock(b backend, settings ...string) string {
	return fmt.Sprintf("terraform {\n  backend %q {\n    %s\n  }\n}\n", b, strings.Join(settings, "\n    "))
}

// remoteState returns the arguments of a terraform_remote_state that reads a root's state.
func (e *estate) remoteState(root string) string {
	return fmt.Sprintf("backend = %q\n  config  = { %s }",
		e.config.Backend, strings.Join(e.backendSettings(root), ", "))
}

// deleteState deletes the broken site's state without Terraform.
func (e *estate) deleteState() {
	switch e.config.Backend {
	case pgBackend:
		e.postgres.Query("DELETE FROM " + firstRoot + ".states WHERE name = 'default'")
	case kubeBackend:
		e.cluster.Delete(string(kubePath("default", "secrets", "tfstate-default-"+e.prefix+firstRoot)))
	default:
		e.brokenStack().Remove("terraform.tfstate")
	}
}
