package executor

import (
	"context"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/fix"
	"tfrepair/internal/fix/journal"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/vaultapi"
	"tfrepair/internal/terraform/runner"
)

func (t *target) vault(ctx context.Context, server fix.Vault) (*vaultapi.Client, error) {
	client, err := t.Vault(ctx, server.Provider)
	if err != nil {
		return nil, err
	}
	return client.In(server.Namespace), nil
}

func (t *target) writeVault(
	ctx context.Context, server fix.Vault, write func(context.Context, *vaultapi.Writer) error,
) error {
	client, err := t.vault(ctx, server)
	if err != nil {
		return err
	}
	// If a request is cancelled, nobody knows whether it took effect.
	ctx, cancel := parallel.WithGrace(ctx, runner.WriteGrace)
	defer cancel()
	return write(ctx, vaultapi.NewWriter(client))
}

type vaultWrite struct{ fix.VaultWrite }

func (s vaultWrite) effect() effect {
	return effect{remote: true, irreversible: "Vault cannot delete " + s.Path + " once it is written"}
}

func (s vaultWrite) preview(_ context.Context, k *task) error {
	if s.Data.HasUnknown() {
		return ErrNeedsOther.About(s.Path, "part of %s is known only after apply", s.Path)
	}
	k.job.Changes = append(k.job.Changes, k.target.round.describe(s.Path, "write", attr.Diff(attr.Value{}, s.Data)))
	return nil
}

func (s vaultWrite) run(ctx context.Context, k *task) error {
	return k.target.writeVault(ctx, s.Vault, func(ctx context.Context, w *vaultapi.Writer) error {
		return w.Write(ctx, s.Path, s.Data)
	})
}

type vaultMove struct{ fix.VaultMove }

func (s vaultMove) effect() effect {
	return effect{remote: true, inverse: &journal.Inverse{
		Action: journal.Remount, Provider: s.Provider, Namespace: s.Namespace, FullNamespace: s.FullNamespace,
		From: s.To, To: s.From, Accessor: s.Accessor,
	}}
}

// occupants returns the accessors of the mounts at the old and the new path, or "" for a path with no mount.
func (s vaultMove) occupants(ctx context.Context, t *target) (from, to string, err error) {
	client, err := t.vault(ctx, s.Vault)
	if err != nil {
		return "", "", err
	}
	table, _ := fix.SplitMountPath(s.From)
	mounts, err := client.Mounts(ctx, table)
	accessors := map[string]string{}
	for _, mount := range mounts {
		accessors[vaultapi.CleanPath(mount.FullPath())] = mount.Accessor
	}
	return accessors[vaultapi.CleanPath(s.From)], accessors[vaultapi.CleanPath(s.To)], err
}

// arrived reports whether the mount is already where the step would put it.
func (s vaultMove) arrived(ctx context.Context, t *target) bool {
	_, to, err := s.occupants(ctx, t)
	return err == nil && to == s.Accessor
}

func (s vaultMove) preview(ctx context.Context, k *task) error {
	switch from, to, err := s.occupants(ctx, k.target); {
	case err != nil:
		return err
	case from != s.Accessor:
		return ErrChanged.About(s.From, "the mount with accessor %s is not at %s on this server", s.Accessor, s.From)
	case to != "":
		return ErrChanged.About(s.To, "another mount is now at %s; move or disable that mount first", s.To)
	}
	k.job.Changes = append(k.job.Changes, Change{Subject: s.From, Action: "move to " + s.To})
	return nil
}

func (s vaultMove) run(ctx context.Context, k *task) error {
	return k.target.writeVault(ctx, s.Vault, func(ctx context.Context, w *vaultapi.Writer) error {
		return w.Remount(ctx, s.From, s.To, s.Accessor)
	})
}

type vaultDisable struct{ fix.VaultDisable }

func (s vaultDisable) effect() effect {
	return effect{remote: true, irreversible: "a disabled mount cannot be restored"}
}

func (s vaultDisable) preview(ctx context.Context, k *task) error {
	k.job.Changes = append(k.job.Changes, Change{Subject: s.Path, Action: "disable"})
	k.job.Risk = fix.Destructive
	return s.stillEmpty(ctx, k.target)
}

// stillEmpty inspects the mount again, since other steps may have run after the rule inspected it.
func (s vaultDisable) stillEmpty(ctx context.Context, t *target) error {
	client, err := t.vault(ctx, s.Vault)
	if err != nil {
		return err
	}
	table, _ := fix.SplitMountPath(s.Path)
	mounts, err := client.Mounts(ctx, table)
	if err != nil {
		return err
	}
	aliases := func() ([]vaultapi.Alias, error) { return client.Aliases(ctx) }
	i := slices.IndexFunc(mounts, func(m vaultapi.Mount) bool { return m.Accessor == s.Accessor })
	if i < 0 || !client.Contents(ctx, mounts[i], aliases).Empty() {
		return ErrWouldLose.About(s.Path,
			"tfrepair can no longer confirm that %s is empty, so the mount was not disabled", s.Path)
	}
	return nil
}

func (s vaultDisable) run(ctx context.Context, k *task) error {
	if err := s.stillEmpty(ctx, k.target); err != nil {
		return untouchedError{err}
	}
	return k.target.writeVault(ctx, s.Vault, func(ctx context.Context, w *vaultapi.Writer) error {
		return w.Disable(ctx, s.Path, s.Accessor)
	})
}
