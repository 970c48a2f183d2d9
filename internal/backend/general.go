package backend

import (
	"context"
	"slices"
	"strings"
)

// general is a backend that tfrepair has no client for. The others embed it, and
// replace the answers that they can give.
type general struct{ Config }

// placeSettings are the settings, of all backends, that say where a state is.
// Their order is part of every ID.
var placeSettings = []string{
	"path", "workspace_dir", "bucket", "key", "prefix", "workspace_key_prefix", "schema_name", "table_name", "address",
	"storage_account_name", "container_name", "hostname", "organization", "workspaces", "namespace", "secret_suffix",
}

func (b general) Identity() Identity {
	parts := []string{b.Type}
	for _, name := range placeSettings {
		if value := b.Settings.Get(name); !value.IsEmpty() {
			parts = append(parts, name+"="+string(value.Reveal()))
		}
	}
	return Identity{ID: strings.Join(parts, " ")}
}

// lastingLocks are the general backends whose locks stay when their holder dies.
var lastingLocks = []string{"gcs", "azurerm", "kubernetes", "oss", "cos", "oci"}

func (b general) Traits() Traits {
	if slices.Contains(lastingLocks, b.Type) {
		return Traits{LockOutlivesHolder: true}
	}
	return Traits{
		WhyHolderLives: "On this backend a lock ends with its holder's session, " +
			"so if it is still held, the holder is alive.",
	}
}

func (b general) Exists(context.Context) (bool, error) {
	return false, &UnsupportedError{b.Type, "look for the state"}
}

func (b general) Lock(context.Context) (*Lock, error) {
	return nil, &UnsupportedError{b.Type, "read the lock"}
}

func (b general) Versions(context.Context) ([]Version, error) {
	return nil, &UnsupportedError{b.Type, "list the state's versions"}
}

func (b general) ReadVersion(context.Context, string) ([]byte, error) {
	return nil, &UnsupportedError{b.Type, "read a version of the state"}
}

func (b general) Backup() ([]byte, error) {
	return nil, &UnsupportedError{b.Type, "read the engine's backup"}
}
