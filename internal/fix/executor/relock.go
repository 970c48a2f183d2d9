package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/cliconfig"
	"tfrepair/internal/terraform/tfconfig"
)

// relock is a command, not a fileEdit: no plan can try a lock file whose providers are not installed.
type relock struct {
	fix.Relock
	content []byte // the lock file that the preview showed
}

func (*relock) effect() effect {
	effect := onFile(tfconfig.LockFile)
	effect.unlocked, effect.irreversible = true, initIsIrreversible
	return effect
}

func (s *relock) preview(ctx context.Context, k *task) error {
	if err := k.target.Snapshot.Editable(tfconfig.LockFile); err != nil {
		return err
	}
	before, err := k.target.files.read(tfconfig.LockFile)
	if err != nil {
		return err
	}
	s.content = before
	for _, request := range s.Providers {
		if err := s.addHashes(ctx, k, request); err != nil {
			return err
		}
	}
	diff := udiff.Unified(tfconfig.LockFile, tfconfig.LockFile, string(before), string(s.content))
	if diff != "" {
		k.job.Diffs = append(k.job.Diffs, k.job.masker.Mask(diff))
	}
	return initialise{}.preview(ctx, k)
}

// addHashes takes only hashes from the engine, so no version can change.
func (s *relock) addHashes(ctx context.Context, k *task, request terraform.LockRequest) error {
	name := request.Provider.ForDisplay() + " " + request.Version
	entries := tfconfig.ParseLockFile(s.content, k.target.Snapshot.Engine.IsOpenTofu())
	i := slices.IndexFunc(entries, func(e tfconfig.LockedProvider) bool { return e.Source == request.Provider })
	if i < 0 || entries[i].Version == nil || entries[i].Version.String() != request.Version {
		return ErrChanged.About(tfconfig.LockFile, "%s no longer selects %s; run again", tfconfig.LockFile, name)
	}
	fetched, err := k.target.Engine.LockProviders(ctx, request)
	if err != nil {
		return fmt.Errorf("fetching %s from %s: %w", name, request.From, err)
	}
	entry := entries[i]
	added := lists.Where(fetched, func(hash string) bool { return !slices.Contains(entry.Hashes, hash) })
	isOfZip := func(hash string) bool { return strings.HasPrefix(hash, "zh:") }
	switch {
	case len(added) == 0:
		k.job.note(fmt.Sprintf("The lock file already has the hash of %s, as %s serves it.", name, request.From))
		return nil
	case entry.ListsAllPlatforms() && slices.ContainsFunc(added, isOfZip):
		return ErrUntrusted.About(name, "%s now serves packages of %s that the lock file does not list, "+
			"although the file covers every platform; find out why before you trust them", request.From, name)
	case request.From.Kind == cliconfig.Direct:
		k.job.note(fmt.Sprintf("This fix trusts the checksums that the registry now publishes for %s.", name))
	default:
		k.job.note(fmt.Sprintf("This fix trusts the package of %s in %s. No signature confirms the package.",
			name, request.From))
	}
	s.content, err = entry.WithHashes(s.content, added)
	return err
}

func (s *relock) run(ctx context.Context, k *task) error {
	files := &k.target.files
	before, err := files.read(tfconfig.LockFile)
	if err != nil {
		return err
	}
	if err := files.write(tfconfig.LockFile, s.content); err != nil {
		return err
	}
	failure := initialise{}.run(ctx, k)
	delete(files.seen, tfconfig.LockFile) // init writes it too
	if failure != nil {
		return errors.Join(failure, files.write(tfconfig.LockFile, before))
	}
	return nil
}
