package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Vault is the server that a provider configuration reaches.
type Vault struct {
	Provider  addrs.ProviderConfig
	Namespace string // a resource's own, below the provider's
}

func (v Vault) client(ctx context.Context, x *Executor) (*vaultapi.Client, error) {
	client, err := x.Vault(ctx, v.Provider)
	if err != nil {
		return nil, err
	}
	return client.In(v.Namespace), nil
}

func (v Vault) write(ctx context.Context, x *Executor, write func(context.Context, *vaultapi.Writer) error) error {
	client, err := v.client(ctx, x)
	if err != nil {
		return err
	}
	// A request that is abandoned may or may not land. Its own time-out bounds it.
	return write(context.WithoutCancel(ctx), vaultapi.NewWriter(client))
}

func (v Vault) command(verb string, args ...string) []string {
	words := strings.Fields("vault " + verb)
	if v.Namespace != "" {
		words = append(words, "-namespace="+v.Namespace)
	}
	return []string{Shell(append(words, args...)...)}
}

// locate splits a full mount path into its table and the path within it.
func locate(path string) (vaultapi.Table, string) {
	if rest, ok := strings.CutPrefix(path, "auth/"); ok {
		return vaultapi.Auth, rest
	}
	return vaultapi.Engines, path
}

func cliNoun(table vaultapi.Table) string {
	if table == vaultapi.Auth {
		return "auth"
	}
	return "secrets"
}

// VaultWrite writes the config of a mount. Vault cannot delete a config, so
// there is no way back. An Import after it is planned only once it has run.
type VaultWrite struct {
	Vault
	Path string
	Data attr.Value // an object, with its secrets marked
}

// Commands implements Step.
func (s VaultWrite) Commands(terraform.Engine) []string {
	args := []string{s.Path}
	for _, name := range s.Data.Keys() {
		value := s.Data.Get(name)
		if value.Kind() == attr.KindString && !value.IsSensitive() {
			args = append(args, name+"="+value.Text())
		} else {
			args = append(args, name+"="+value.String())
		}
	}
	return s.command("write", args...)
}

func (s VaultWrite) effect() effect {
	return effect{remote: true, lasting: "Vault cannot delete " + s.Path + " once it is written"}
}

func (s VaultWrite) preview(_ context.Context, x *Executor, job *Job) error {
	if s.Data.HasUnknown() {
		return fmt.Errorf("part of %s is known only after apply", s.Path)
	}
	job.Changes = append(job.Changes, x.describe(s.Path, "write", attr.Diff(attr.Value{}, s.Data)))
	job.whatIf.blind = true
	return nil
}

func (s VaultWrite) run(ctx context.Context, x *Executor, _ *Job) error {
	return s.write(ctx, x, func(ctx context.Context, w *vaultapi.Writer) error { return w.Write(ctx, s.Path, s.Data) })
}

// VaultMove moves a mount with its data and its accessor. Vault revokes its leases.
type VaultMove struct {
	Vault
	From, To string // full paths: an auth mount's begin with "auth/"
	Accessor string
}

// Commands implements Step.
func (s VaultMove) Commands(terraform.Engine) []string {
	table, _ := locate(s.From)
	return s.command(cliNoun(table)+" move", s.From, s.To)
}

func (s VaultMove) effect() effect {
	return effect{remote: true, inverse: &journal.Inverse{
		Action: journal.Remount, Provider: s.Provider, Namespace: s.Namespace, From: s.To, To: s.From, Accessor: s.Accessor,
	}}
}

// occupants returns the accessors of the mounts at both ends, "" for none.
func (s VaultMove) occupants(ctx context.Context, x *Executor) (from, to string, err error) {
	client, err := s.client(ctx, x)
	if err != nil {
		return "", "", err
	}
	table, _ := locate(s.From)
	mounts, err := client.Mounts(ctx, table)
	accessors := map[string]string{}
	for _, mount := range mounts {
		accessors[vaultapi.CleanPath(mount.FullPath())] = mount.Accessor
	}
	return accessors[vaultapi.CleanPath(s.From)], accessors[vaultapi.CleanPath(s.To)], err
}

// arrived reports whether the mount is already where the step would put it.
func (s VaultMove) arrived(ctx context.Context, x *Executor) bool {
	_, to, err := s.occupants(ctx, x)
	return err == nil && to == s.Accessor
}

func (s VaultMove) preview(ctx context.Context, x *Executor, job *Job) error {
	switch from, to, err := s.occupants(ctx, x); {
	case err != nil:
		return err
	case from != s.Accessor:
		return fmt.Errorf("the mount with accessor %s is not at %s on this server", s.Accessor, s.From)
	case to != "":
		return fmt.Errorf("another mount has taken %s; move or disable it first", s.To)
	}
	job.Changes = append(job.Changes, Change{Subject: s.From, Action: "move to " + s.To})
	job.whatIf.blind = true
	return nil
}

func (s VaultMove) run(ctx context.Context, x *Executor, _ *Job) error {
	return s.write(ctx, x, func(ctx context.Context, w *vaultapi.Writer) error { return w.Remount(ctx, s.From, s.To, s.Accessor) })
}

// VaultDisable deletes a mount, provided that it is empty.
type VaultDisable struct {
	Vault
	Path     string // full: an auth mount's begins with "auth/"
	Accessor string
}

// Commands implements Step.
func (s VaultDisable) Commands(terraform.Engine) []string {
	table, path := locate(s.Path)
	return s.command(cliNoun(table)+" disable", path)
}

func (s VaultDisable) effect() effect {
	return effect{remote: true, lasting: "a disabled mount is gone for good"}
}

func (s VaultDisable) preview(ctx context.Context, x *Executor, job *Job) error {
	job.Changes = append(job.Changes, Change{Subject: s.Path, Action: "disable"})
	job.Risk = Destructive
	return s.stillEmpty(ctx, x)
}

// stillEmpty is the last look. Other steps may have run since the rule's.
func (s VaultDisable) stillEmpty(ctx context.Context, x *Executor) error {
	client, err := s.client(ctx, x)
	if err != nil {
		return err
	}
	table, _ := locate(s.Path)
	mounts, err := client.Mounts(ctx, table)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(mounts, func(m vaultapi.Mount) bool { return m.Accessor == s.Accessor })
	if i < 0 || !client.Contents(ctx, mounts[i], func() ([]vaultapi.Alias, error) { return client.Aliases(ctx) }).Empty() {
		return fmt.Errorf("%s can no longer be shown to be empty, so it was not disabled", s.Path)
	}
	return nil
}

func (s VaultDisable) run(ctx context.Context, x *Executor, _ *Job) error {
	if err := s.stillEmpty(ctx, x); err != nil {
		return untouched{err}
	}
	return s.write(ctx, x, func(ctx context.Context, w *vaultapi.Writer) error { return w.Disable(ctx, s.Path, s.Accessor) })
}
