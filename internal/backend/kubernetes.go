package backend

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/service/httpapi"
	"tfrepair/internal/service/kubeapi"
)

// kubernetes keeps a state in Secrets and its lock in a Lease, and keeps no earlier version.
type kubernetes struct {
	general
	namespace func(context.Context) (*kubeapi.Namespace, error)
}

func newKubernetes(base general) kubernetes {
	return kubernetes{base, httpapi.Lazy(func(ctx context.Context) (*kubeapi.Namespace, error) {
		return kubeapi.Connect(ctx, base.service())
	})}
}

func (kubernetes) Traits() Traits { return Traits{LockOutlivesHolder: true, ReadCreatesState: true} }

func (b kubernetes) secret() string {
	return "tfstate-" + b.Workspace + "-" + b.Settings.Get("secret_suffix").Text()
}

// Exists checks in the same way as the engine, which does not count a Secret that lacks the state's key.
func (b kubernetes) Exists(ctx context.Context) (bool, error) {
	secrets, err := b.secrets(ctx)
	lacksState := func(secret kubeapi.Secret) bool {
		_, has := secret.Data["tfstate"]
		return !has
	}
	return len(secrets) > 0 && !slices.ContainsFunc(secrets, lacksState), denial(err)
}

func (b kubernetes) Workspaces(ctx context.Context) ([]string, error) {
	namespace, err := b.namespace(ctx)
	if err != nil {
		return nil, err
	}
	secrets, err := namespace.Secrets(ctx,
		[]string{"tfstate=true", "tfstateSecretSuffix=" + b.Settings.Get("secret_suffix").Text()})
	names := lists.Map(secrets, func(s kubeapi.Secret) string { return s.Metadata.Labels["tfstateWorkspace"] })
	return workspacesIn(names, "", ""), denial(err)
}

// ReadWorkspace joins the parts of a state, which are numbered in their names, and unpacks them.
func (b kubernetes) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	b.Workspace = name
	secrets, err := b.secrets(ctx)
	slices.SortFunc(secrets, func(x, y kubeapi.Secret) int {
		first, second := x.Metadata.Name, y.Metadata.Name
		return cmp.Or(cmp.Compare(len(first), len(second)), strings.Compare(first, second))
	})
	packed := slices.Concat(lists.Map(secrets, func(s kubeapi.Secret) []byte { return s.Data["tfstate"] })...)
	if len(packed) == 0 {
		return nil, denial(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// secrets finds the Secrets by their labels for Terraform 1.6 and later, which may split a state. For other
// engines, it finds the one Secret by name.
func (b kubernetes) secrets(ctx context.Context) ([]kubeapi.Secret, error) {
	namespace, err := b.namespace(ctx)
	if err != nil {
		return nil, err
	}
	if !b.Engine.OpenTofu && !b.Engine.OldSDK {
		return namespace.Secrets(ctx, b.labels())
	}
	secret, err := namespace.Secret(ctx, b.secret())
	if secret == nil {
		return nil, err
	}
	return []kubeapi.Secret{*secret}, nil
}

func (b kubernetes) labels() []string {
	labels := map[string]string{
		"tfstate": "true", "tfstateSecretSuffix": b.Settings.Get("secret_suffix").Text(),
		"tfstateWorkspace": b.Workspace, "app.kubernetes.io/managed-by": "terraform",
	}
	for _, name := range b.Settings.Get("labels").Keys() {
		labels[name] = b.Settings.Get("labels", name).Text()
	}
	return lists.Map(slices.Sorted(maps.Keys(labels)), func(name string) string { return name + "=" + labels[name] })
}

// Lock checks the Lease's holder, since the Lease still exists when the state is not locked.
func (b kubernetes) Lock(ctx context.Context) (*Lock, error) {
	namespace, err := b.namespace(ctx)
	if err != nil {
		return nil, err
	}
	lease, err := namespace.Lease(ctx, "lock-"+b.secret())
	if lease == nil || lease.Spec.HolderIdentity == nil {
		return nil, denial(err)
	}
	lock := parseLock([]byte(lease.Metadata.Annotations["app.terraform.io/lock-info"]))
	lock.ID = *lease.Spec.HolderIdentity
	return lock, nil
}
