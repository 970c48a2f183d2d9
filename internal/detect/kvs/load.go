package kvs

import (
	"context"
	"errors"
	"slices"
	"sync"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/parallel"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A view is a store's data plane as one provider configuration sees it. Two
// aliases may be two identities, with different permissions.
type view struct {
	provider addrs.ProviderConfig
	writers  []*writer
	client   *awsapi.Client // nil if the client cannot be built; err then says why

	contents awsapi.Contents
	err      error

	// live holds the keys that were read. It has every key unless listErr is set. With
	// listErr set and getErr nil, it has the keys that the writers create.
	live            map[string]attr.Value
	listErr, getErr error
}

// unread returns why the keys that a writer would touch are not known, or nil.
func (v *view) unread(w *writer) error {
	if w.exclusive() {
		return v.listErr
	}
	return v.getErr
}

// loadStores returns the stores of the plan with AWS's answers about each. A healthy store costs one
// call to each plane. Keys are read only if the plan may overwrite or delete some.
func loadStores(ctx context.Context, pass *detect.Pass) []*store {
	type key struct{}
	return detect.Memo(pass, key{}, func() []*store {
		stores := takeInventory(pass)
		if len(stores) == 0 {
			return nil // this also avoids parsing the other roots' states
		}
		foreign := foreignWriters(pass)
		reader := storeReader{pass: pass}
		return parallel.Map(stores, detect.MaxConcurrent, func(s *store) *store {
			reader.askControlPlane(ctx, s)
			if s.arn != "" {
				s.foreign = lists.Map(foreign[s.arn], writerOf)
				s.views = viewsOf(s)
			}
			for _, v := range s.views {
				reader.askDataPlane(ctx, s.arn, v)
			}
			return s
		})
	})
}

func viewsOf(s *store) []*view {
	var views []*view
	for _, w := range s.writers {
		i := slices.IndexFunc(views, func(v *view) bool { return v.provider == w.provider })
		if i < 0 {
			i, views = len(views), append(views, &view{provider: w.provider})
		}
		views[i].writers = append(views[i].writers, w)
	}
	return views
}

type storeReader struct {
	pass        *detect.Pass
	unreachable sync.Map // maps each route that did not answer to its error
}

// A route is one provider configuration's connection to one plane.
type route struct {
	provider addrs.ProviderConfig
	action   string
}

// over makes a call, unless its route has already failed to answer. Otherwise
// a blocked host would cost a time-out for every store.
func (sr *storeReader) over(ctx context.Context, r route, call func(*awsapi.Client) error) error {
	if err, ok := sr.unreachable.Load(r); ok {
		return err.(error)
	}
	client, err := sr.pass.AWS(ctx, r.provider)
	if err != nil {
		return err
	}
	err = call(client)
	if errors.Is(err, awsapi.ErrUnreachable) {
		sr.unreachable.Store(r, err)
	}
	return err
}

func (sr *storeReader) askControlPlane(ctx context.Context, s *store) {
	if s.name == "" {
		s.controlErr = detect.ErrAfterApply
		return
	}
	describe := route{sr.pass.ProviderOf(s.change.Address), awsapi.ActionDescribeStore}
	s.controlErr = sr.over(ctx, describe, func(client *awsapi.Client) (err error) {
		s.control, err = client.Store(ctx, s.name)
		return err
	})
	if s.isNew && s.controlErr == nil && !deletedFirst(sr.pass.Plan, s) {
		s.arn = s.control.ARN
	}
}

// deletedFirst reports whether the live store of that name is one that the plan
// deletes: a replacement, or a rename that has no moved block.
func deletedFirst(plan *tfplan.Plan, s *store) bool {
	return slices.ContainsFunc(plan.Changes, func(c *tfplan.Change) bool {
		destroyedFirst := c.Address.Type == storeType && c.Action.Destroys() && !c.CreateFirst
		return destroyedFirst && c.Before().Get("arn").Text() == s.control.ARN
	})
}

func (sr *storeReader) askDataPlane(ctx context.Context, arn string, v *view) {
	v.err = sr.over(ctx, route{v.provider, awsapi.ActionDescribeContents}, func(client *awsapi.Client) (err error) {
		v.client = client
		v.contents, err = client.Contents(ctx, arn)
		return err
	})
	if v.err != nil && !errors.Is(v.err, awsapi.ErrDenied) {
		v.listErr, v.getErr = v.err, v.err
		return
	}
	var arriving []string
	for _, w := range v.writers {
		if w.arrives() && !w.exclusive() {
			arriving = append(arriving, w.keys()...)
		}
	}
	needsAll := slices.ContainsFunc(v.writers, func(w *writer) bool { return w.exclusive() && w.writes() })
	switch pages := v.contents.Keys / awsapi.PageSize; {
	case !needsAll && (len(arriving) == 0 || v.err == nil && v.contents.Keys == 0):
	case !needsAll && pages > max(len(arriving), manyPages):
		v.listErr = errTooMany
		v.get(ctx, arn, arriving)
	default:
		v.list(ctx, arn)
		if errors.Is(v.listErr, awsapi.ErrDenied) || errors.Is(v.listErr, errBusy) {
			v.get(ctx, arn, arriving)
		} else {
			v.getErr = v.listErr
		}
	}
}

const (
	// manyPages is the number of pages above which it is cheaper to read a few keys by name than to list all keys.
	manyPages   = 20
	maxListings = 3
)

var (
	errTooMany = errors.New("the store has too many keys to list")
	errBusy    = errors.New("the store's keys kept changing while they were listed")
)

// list reads every key. Pages carry no etag, so a listing of several pages is complete
// only if the store's etag is the same before and after the listing.
func (v *view) list(ctx context.Context, arn string) {
	for range maxListings {
		v.live, v.listErr = v.client.Keys(ctx, arn)
		if v.listErr != nil || v.err != nil || len(v.live) <= awsapi.PageSize {
			return
		}
		before := v.contents.ETag
		v.contents, v.listErr = v.client.Contents(ctx, arn)
		if v.listErr != nil || v.contents.ETag == before {
			return
		}
	}
	v.listErr = errBusy
}

// get reads keys one by one, and stops at the first refusal.
func (v *view) get(ctx context.Context, arn string, keys []string) {
	v.live = map[string]attr.Value{}
	var mu sync.Mutex
	v.getErr = parallel.Each(ctx, len(keys), detect.MaxConcurrent, func(ctx context.Context, i int) error {
		value, err := v.client.Key(ctx, arn, keys[i])
		if errors.Is(err, awsapi.ErrNotFound) {
			return nil
		}
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			v.live[keys[i]] = value
		}
		return err
	})
}
