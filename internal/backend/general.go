package backend

import (
	"context"
	"regexp"
	"slices"
	"strings"
)

// general is a backend that tfrepair has no client for. The other backends embed it, and override the methods
// that they can implement.
type general struct{ Config }

// placeSettings are the settings, of all backends, that say where a state is.
// Their order is part of every ID.
var placeSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix", "schema_name", "table_name", "address",
	"storage_account_name", "container_name", "hostname", "organization", "workspaces", "namespace", "secret_suffix",
}

// placeVariables are the environment variables that say where a state is, by
// backend, each with the setting that overrides it.
var placeVariables = map[string][]struct{ name, setting string }{
	"http": {{"TF_HTTP_ADDRESS", "address"}},
	"pg": {
		{"PG_CONN_STR", "conn_str"}, {"PG_SCHEMA_NAME", "schema_name"},
		{"PGHOST", "conn_str"}, {"PGDATABASE", "conn_str"},
	},
	"consul":     {{"CONSUL_HTTP_ADDR", "address"}},
	"kubernetes": {{"KUBE_HOST", "host"}, {"KUBE_CTX", "config_context"}, {"KUBE_NAMESPACE", "namespace"}},
	"cloud":      {{"TF_CLOUD_HOSTNAME", "hostname"}, {"TF_CLOUD_ORGANIZATION", "organization"}},
}

// login matches the parts that depend on the user and not on the state's location: the start of
// a URL up to its host, and the user of a connection string.
var login = regexp.MustCompile(`^\w+://.*@|^\w+://|\buser\s*=\s*('(\\.|[^'])*'|[^\s&]*)`)

func (b general) Identity() Identity {
	parts := []string{b.Type}
	for _, name := range placeSettings {
		if value := b.Settings.Get(name); !value.IsEmpty() {
			parts = append(parts, name+"="+string(value.Reveal()))
		}
	}
	var fromEnv []string
	for _, variable := range placeVariables[b.Type] {
		if value := b.Getenv(variable.name); value != "" && b.Settings.Get(variable.setting).IsEmpty() {
			fromEnv = append(fromEnv, variable.name+"="+login.ReplaceAllString(withoutPassword(value), ""))
		}
	}
	return Identity{ID: strings.Join(parts, " "), FromEnv: strings.Join(fromEnv, " ")}
}

// lastingLocks are the general backends whose locks stay when their holder dies.
var lastingLocks = []string{"oss", "cos", "oci"}

func (b general) Traits() Traits {
	if slices.Contains(lastingLocks, b.Type) {
		return Traits{LockOutlivesHolder: true, ReadCreatesState: b.named()}
	}
	return Traits{
		ReadCreatesState: b.named(),
		WhyHolderLives: "This backend releases a lock when its holder's session ends. So if the state is still " +
			"locked, the holder is still running.",
	}
}

// named reports whether the workspace is not the default one. The engine creates a missing named workspace when
// it reads it.
func (b general) named() bool { return b.Workspace != "default" }

func (b general) Exists(context.Context) (bool, error) {
	return false, &UnsupportedError{b.Type, "check whether the state exists"}
}

func (b general) Workspaces(context.Context) ([]string, error) {
	return nil, &UnsupportedError{b.Type, "list the workspaces"}
}

func (b general) ReadWorkspace(context.Context, string) ([]byte, error) {
	return nil, &UnsupportedError{b.Type, "read a workspace's state"}
}

func (b general) Lock(context.Context) (*Lock, error) {
	return nil, &UnsupportedError{b.Type, "read the lock"}
}

func (b general) Versions(context.Context, int) ([]Version, error) {
	return nil, &UnsupportedError{b.Type, "list the state's versions"}
}

func (b general) ReadVersion(context.Context, string) ([]byte, error) {
	return nil, &UnsupportedError{b.Type, "read a version of the state"}
}

func (general) PastLocks(context.Context, int) ([]Version, error) { return nil, nil }

func (b general) ReadPastLock(context.Context, string) (*Lock, error) {
	return nil, &UnsupportedError{b.Type, "read an earlier lock"}
}

func (general) SoftDeleted(context.Context) ([]SoftDeletion, error) { return nil, nil }

func (general) PutBack(string) []Command { return nil }

func (b general) Backup() ([]byte, error) {
	return nil, &UnsupportedError{b.Type, "read Terraform's backup of the state"}
}
