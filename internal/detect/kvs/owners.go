package kvs

import (
	"context"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/tfplan"
)

// storeOwner returns the resource, here or in a rival, that has the store.
func storeOwner(ctx context.Context, pass *detect.Pass, arn string) (detect.Owner, bool) {
	type key struct{}
	owners := detect.Memo(pass, key{}, func() detect.Owners[string] {
		return detect.IndexRivals(ctx, pass, func(owner detect.Owner) []string {
			if owner.Address.Type != storeType {
				return nil
			}
			return []string{owner.Attributes().Get("arn").Text()}
		})
	})
	return owners.Find(detect.AnyOwner, arn)
}

// A storeKey identifies one key of one store.
type storeKey struct{ arn, key string }

// everyKey stands for all the keys of a store, which a _keys_exclusive owns. No real key is empty.
const everyKey = ""

// keyOwner returns a resource other than the writer that manages a key and does not release it in this plan.
func keyOwner(ctx context.Context, pass *detect.Pass, w *writer, at storeKey) (detect.Owner, bool) {
	type key struct{}
	owners := detect.Memo(pass, key{}, func() detect.Owners[storeKey] {
		return detect.IndexRivals(ctx, pass, func(owner detect.Owner) []storeKey {
			if !isWriter(owner.Address) {
				return nil
			}
			arn := storeARN(owner)
			keys := writerOf(owner).keys()
			if owner.Address.Type == exclusiveType {
				keys = append(keys, everyKey)
			}
			return lists.Map(keys, func(key string) storeKey { return storeKey{arn, key} })
		})
	})
	keeps := func(owner detect.Owner) bool {
		// Deleting a _keys_exclusive, or forgetting any writer, leaves the keys in the
		// store for another resource to import.
		released := owner.Action == tfplan.Forget ||
			owner.Action == tfplan.Delete && owner.Address.Type == exclusiveType
		return !released && !owner.Is(w.address)
	}
	return owners.Find(keeps, at)
}

// foreignWriters indexes the writers in other roots' states by store ARN.
func foreignWriters(pass *detect.Pass) detect.Owners[string] {
	return detect.IndexOwners(pass, func(owner detect.Owner) []string {
		if owner.Root == "" || owner.Deposed != "" || !isWriter(owner.Address) {
			return nil
		}
		return []string{storeARN(owner)}
	})
}

func storeARN(owner detect.Owner) string { return owner.Attributes().Get("key_value_store_arn").Text() }

func writerOf(owner detect.Owner) *writer {
	w := newWriter(owner.Address, "", owner.Attributes())
	w.root = owner.Root
	return w
}

// nameOf puts "the root" before a root's name, which a reader could otherwise mistake for a store's name.
func nameOf(owner detect.Owner) string {
	if owner.Root != "" && owner.Workspace == "" {
		owner.Root = "the root " + owner.Root
	}
	return owner.String()
}
