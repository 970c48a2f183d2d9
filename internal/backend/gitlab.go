package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"tfrepair/internal/service/gitlabapi"
	"tfrepair/internal/service/httpapi"
)

// gitlab is the http backend at a GitLab address. GitLab keeps one version for each serial, and serves the
// highest serial. A version's ID is its serial.
type gitlab struct {
	http
	state func(context.Context) (*gitlabapi.State, error)
}

func newGitLab(base http) gitlab {
	return gitlab{base, httpapi.Lazy(func(context.Context) (*gitlabapi.State, error) {
		return gitlabapi.Connect(base.service())
	})}
}

func (b gitlab) Traits() Traits {
	traits := b.http.Traits()
	traits.WithoutID = "GitLab shows the lock's ID only in the error of a run that could not get the lock. " +
		"When you are sure that no Terraform run is in progress, unlock the state on the project's " +
		"Terraform states page, or pass the failed run's output to --log."
	return traits
}

func (b gitlab) current(ctx context.Context) ([]byte, error) {
	state, err := b.state(ctx)
	if err != nil {
		return nil, err
	}
	content, err := state.Current(ctx)
	return content, denial(err)
}

func (b gitlab) describe(ctx context.Context, fields gitlabapi.Fields) (gitlabapi.Description, error) {
	state, err := b.state(ctx)
	if err != nil {
		return gitlabapi.Description{}, err
	}
	return state.Describe(ctx, fields)
}

func (b gitlab) Exists(ctx context.Context) (bool, error) {
	content, err := b.current(ctx)
	return len(content) > 0, err
}

func (b gitlab) Lock(ctx context.Context) (*Lock, error) {
	described, err := b.describe(ctx, gitlabapi.Lock)
	switch {
	case errors.Is(err, gitlabapi.ErrNotDescribed):
		return nil, &UnsupportedError{b.Type, "read the lock with this login"}
	case described.LockedAt.IsZero():
		return nil, err
	}
	return &Lock{Who: described.LockedByUser.Username, Created: described.LockedAt}, nil
}

// maxGuesses limits how many serials are guessed, since a push can set any serial.
const maxGuesses = 100_000

// Versions gets the newest versions from GraphQL if it lists them, and guesses the older serials by counting down.
func (b gitlab) Versions(ctx context.Context, limit int) ([]Version, error) {
	versions, oldest, err := b.newestVersions(ctx)
	if limit == 0 {
		limit = maxGuesses
	}
	for ; oldest > 1 && len(versions) < limit; oldest-- {
		versions = append(versions, Version{ID: strconv.FormatUint(oldest-1, 10)})
	}
	return versions, err
}

// newestVersions also returns the serial below which there may be more versions, or 0.
func (b gitlab) newestVersions(ctx context.Context) (versions []Version, oldest uint64, err error) {
	content, err := b.current(ctx)
	if len(content) == 0 {
		return nil, 0, err
	}
	described, err := b.describe(ctx, gitlabapi.NewestVersions)
	if err != nil && !errors.Is(err, gitlabapi.ErrNotDescribed) {
		return nil, 0, err
	}
	for i, node := range described.Versions.Nodes {
		version := Version{ID: strconv.FormatUint(node.Serial, 10), Written: node.CreatedAt, Current: i == 0}
		if who := node.CreatedByUser.Username; who != "" {
			version.Writer = &Lock{Who: who, Created: node.CreatedAt}
		}
		versions = append(versions, version)
		if described.Versions.PageInfo.HasNextPage {
			oldest = node.Serial
		}
	}
	if len(versions) > 0 {
		return versions, oldest, nil
	}
	var head struct{ Serial uint64 } // unencrypted even if OpenTofu has encrypted the rest
	if err := json.Unmarshal(content, &head); err != nil {
		return nil, 0, fmt.Errorf("reading the state's serial: %w", err)
	}
	current := Version{ID: strconv.FormatUint(head.Serial, 10), Size: int64(len(content)), Current: true}
	return []Version{current}, head.Serial, nil
}

func (b gitlab) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	serial, err := strconv.ParseUint(id, 10, 64)
	if err != nil {
		return nil, noVersion(id)
	}
	state, err := b.state(ctx)
	if err != nil {
		return nil, err
	}
	content, err := state.Version(ctx, serial)
	return content, unreadVersion(id, err)
}

// SoftDeleted finds a deleted state that waits to be purged. A GitLab server that gives no deadline cannot
// restore a state.
func (b gitlab) SoftDeleted(ctx context.Context) ([]SoftDeletion, error) {
	state, err := b.state(ctx)
	if err != nil {
		return nil, err
	}
	described, err := state.Describe(ctx, gitlabapi.Deletion)
	switch {
	case errors.Is(err, gitlabapi.ErrNotDescribed):
		return nil, nil
	case described.PermanentDeletionAt.IsZero():
		return nil, err
	}
	mutation := fmt.Sprintf("mutation { terraformStateRestore(input: {id: %q}) { errors } }", described.ID)
	return []SoftDeletion{{
		ID: described.ID, Deleted: described.DeletedAt, Deadline: described.PermanentDeletionAt,
		Restore: Command{"glab", "api", "graphql", "--hostname", state.Host(), "--raw-field", "query=" + mutation},
	}}, nil
}
