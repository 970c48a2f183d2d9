package statefile

import (
	"context"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfhistory"
	"tfrepair/internal/terraform/tfstate"
)

// serverIDs are the attributes that get a new value when an object is created again under the same name.
var serverIDs = []string{"accessor", "uid", "uuid", "unique_id"}

// identityOf distinguishes one object from another of its type, even at the same path or name. If the
// object has no useful ID, its secrets identify it. The result is "" if it has neither.
func identityOf(object attr.Value) string {
	ids := detect.ObjectIDs(object)
	if len(ids) == 0 || ids[0] == "none" {
		ids = slices.Sorted(slices.Values(object.Secrets()))
	}
	for _, name := range serverIDs {
		if id := object.Get(name).Text(); id != "" {
			ids = append(ids, id)
		}
	}
	return strings.Join(ids, "\n")
}

func isAnother(a, b *tfstate.Object) bool {
	return identityOf(a.Attributes()) != identityOf(b.Attributes())
}

// ownerKeys returns the keys of an object in the index of owners. An object that has no
// identity is identified by all its values, which a move does not change.
func ownerKeys(addr addrs.Address, object attr.Value) []string {
	identity := identityOf(object)
	if identity == "" {
		identity = object.Canonical()
	}
	return []string{addr.Type + "\n" + identity}
}

func indexOwners(ctx context.Context, pass *detect.Pass) detect.Owners[string] {
	return detect.IndexRivals(ctx, pass, func(o detect.Owner) []string { return ownerKeys(o.Address, o.Attributes()) })
}

// newOwner finds another resource that manages the object of an entry in an earlier version. Two entries that
// already had the same ID in that version, such as two bindings to one role, do not count.
func newOwner(owners detect.Owners[string], version *tfstate.State, object *tfstate.Object) (detect.Owner, bool) {
	return owners.Find(func(o detect.Owner) bool {
		twin := version.Object(o.Address)
		return o.Root != "" || o.Address != object.Address && (twin == nil || isAnother(twin, object))
	}, ownerKeys(object.Address, object.Attributes())...)
}

// wasMoved reports whether a write only gave an object another address. The object
// may have been destroyed at that address since.
func wasMoved(t tfhistory.Transition, object *tfstate.Object) bool {
	if t.Rewinds() || t.Restarts() {
		return false
	}
	return slices.ContainsFunc(t.After.Objects, func(o *tfstate.Object) bool {
		return o.Address.Type == object.Address.Type && t.Before.Object(o.Address) == nil && tfhistory.Same(o, object)
	})
}

// leaveToOwners excludes the entries whose objects moved to another state, or to another address in this state.
func (s *search) leaveToOwners(ctx context.Context) {
	if len(s.entries) == 0 {
		return
	}
	owners := indexOwners(ctx, s.Pass)
	for _, e := range s.entries {
		if held := s.State.Object(e.Address); held != nil && !isAnother(held, e.Object) {
			continue // restoring this entry gives the object no second owner
		}
		if owner, ok := newOwner(owners, e.loss.Before, e.Object); ok {
			e.owner, e.leftOut = &owner, owner.String()+" now manages its object"
		}
	}
	s.unread = s.Rivals(ctx).Unread
}
