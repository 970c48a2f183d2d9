package hcpapi

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	tfe "github.com/hashicorp/go-tfe"
)

// A Holder has a workspace's lock. One of User, Team and Run is set, unless the service names nobody.
type Holder struct {
	User, Team string
	Run        *Run
	Reason     string
}

// lockDocument has the reason, which go-tfe's workspace lacks.
type lockDocument struct {
	ID     string              `jsonapi:"primary,workspaces"`
	Locked bool                `jsonapi:"attr,locked"`
	Reason string              `jsonapi:"attr,locked-reason"`
	By     *tfe.LockedByChoice `jsonapi:"polyrelation,locked-by"`
}

// Holder returns who has the lock, or nil if it was free when the workspace was read.
func (w *Workspace) Holder(ctx context.Context) (*Holder, error) {
	if !w.locked {
		return nil, nil
	}
	var read lockDocument
	err := w.client.get(ctx, "workspaces/"+url.PathEscape(w.ID), url.Values{"include": {"locked_by"}}, &read)
	switch {
	case errors.Is(err, tfe.ErrInvalidIncludeValue):
		return &Holder{}, nil
	case err != nil || !read.Locked:
		return nil, w.client.failed("reading the lock of "+w.String(), err)
	}
	holder := &Holder{Reason: read.Reason}
	switch by := cmp.Or(read.By, &tfe.LockedByChoice{}); {
	case by.User != nil:
		holder.User = cmp.Or(by.User.Username, by.User.ID)
	case by.Team != nil:
		holder.Team = cmp.Or(by.Team.Name, by.Team.ID)
	case by.Run != nil:
		holder.Run = w.runOf(by.Run)
	}
	return holder, nil
}

// Lock takes the lock, which stops every run from starting, except speculative runs.
func (w *Workspace) Lock(ctx context.Context, reason string) error {
	_, err := w.client.api.Workspaces.Lock(ctx, w.ID, tfe.WorkspaceLockOptions{Reason: &reason})
	return w.client.failed("locking "+w.String(), err)
}

// Unlock releases a lock that the token's own user holds. The service refuses to release another user's lock.
func (w *Workspace) Unlock(ctx context.Context) error {
	_, err := w.client.api.Workspaces.Unlock(ctx, w.ID)
	return w.client.failed("unlocking "+w.String(), err)
}
