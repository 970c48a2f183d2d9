package backend

import (
	"context"
	"encoding/base64"
	"strings"

	"tfrepair/internal/service/azureapi"
	"tfrepair/internal/service/httpapi"
)

// azure keeps a state in a blob. The state lock is the blob's lease, and the lock's record is in the blob's metadata.
type azure struct {
	general
	container func(context.Context) (*azureapi.Container, error)
}

func newAzure(base general) azure {
	return azure{base, httpapi.Lazy(func(ctx context.Context) (*azureapi.Container, error) {
		return azureapi.Connect(ctx, base.service())
	})}
}

func (b azure) blob() string {
	if b.named() {
		return b.Settings.Get("key").Text() + "env:" + b.Workspace
	}
	return b.Settings.Get("key").Text()
}

// az returns a command of `az storage blob` in the backend's container.
func (b azure) az(words ...string) Command {
	return append(append(Command{"az", "storage", "blob"}, words...),
		"--account-name", b.Settings.Get("storage_account_name").Text(),
		"--container-name", b.Settings.Get("container_name").Text())
}

func (b azure) Traits() Traits {
	return Traits{
		LockOutlivesHolder: true, ReadCreatesState: true,
		WithoutID: "The state's blob has a lease with no lock information, so force-unlock cannot release it. " +
			"When you are sure that no Terraform run is in progress, break the lease:\n  " +
			strings.Join(b.az("lease", "break", "--blob-name", "'"+b.blob()+"'"), " "),
	}
}

func (b azure) properties(ctx context.Context) (*azureapi.Properties, error) {
	container, err := b.container(ctx)
	if err != nil {
		return nil, err
	}
	properties, err := container.Properties(ctx, b.blob())
	return properties, denial(err)
}

// Exists treats an empty blob as no state. The engine does the same, and would overwrite the blob.
func (b azure) Exists(ctx context.Context) (bool, error) {
	properties, err := b.properties(ctx)
	return properties != nil && !properties.Empty, err
}

func (b azure) Workspaces(ctx context.Context) ([]string, error) {
	container, err := b.container(ctx)
	if err != nil {
		return nil, err
	}
	b.Workspace = ""
	names, err := container.Names(ctx, b.blob())
	return workspacesIn(names, b.blob(), ""), denial(err)
}

func (b azure) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	b.Workspace = name
	if exists, err := b.Exists(ctx); !exists {
		return nil, err
	}
	return b.ReadVersion(ctx, liveBlob)
}

// Lock checks the lease and not the record, because the record remains after a lease is broken.
func (b azure) Lock(ctx context.Context) (*Lock, error) {
	properties, err := b.properties(ctx)
	if properties == nil || !properties.Leased {
		return nil, err
	}
	return azureLock(properties.LockRecord), nil
}

func azureLock(encoded string) *Lock {
	record, _ := base64.StdEncoding.DecodeString(encoded) // an unreadable record still locks the state
	return parseLock(record)
}
