package kvs

import (
	"maps"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfplan"
)

// A writer is a _key or a _keys_exclusive resource, with its planned action on one store. A
// replacement that changes the key or the store is two writers: a delete and a create.
type writer struct {
	address  addrs.Address
	provider addrs.ProviderConfig
	root     string // the name of the other root that has the writer, or ""
	// action is "" if the plan does not reach the writer. It is Replace only if the key and the store stay the same.
	action tfplan.Action
	// pairs are the keys that the writer will manage or, for a delete or a forget, the keys that it managed.
	pairs map[string]pair
	// before are the keys that the writer manages now.
	before map[string]pair
	// unknownKeys is set if some of its keys are known only after apply.
	unknownKeys bool
}

// A pair keeps its key as an attr.Value, because the key may be sensitive. Pairs are
// compared byte for byte: a store treats reformatted JSON as another value.
type pair struct{ key, value attr.Value }

func (p pair) size() int { return len(p.key.Text()) + len(p.value.Text()) }

func newWriter(addr addrs.Address, action tfplan.Action, object attr.Value) *writer {
	w := &writer{address: addr, action: action, pairs: map[string]pair{}}
	items := []attr.Value{object}
	if w.exclusive() {
		list := object.Get("resource_key_value_pair")
		items, w.unknownKeys = list.Items(), list.IsUnknown()
	}
	for _, item := range items {
		if key := item.Get("key"); key.IsUnknown() {
			w.unknownKeys = true
		} else {
			w.pairs[key.Text()] = pair{key, item.Get("value")}
		}
	}
	if action != tfplan.Create {
		w.before = w.pairs
	}
	return w
}

func isWriter(addr addrs.Address) bool {
	return !addr.Data && (addr.Type == keyType || addr.Type == exclusiveType)
}

func (w *writer) exclusive() bool { return w.address.Type == exclusiveType }

func (w *writer) keys() []string { return slices.Sorted(maps.Keys(w.pairs)) }

// stays reports whether the writer still manages its keys after the apply.
func (w *writer) stays() bool { return w.action != tfplan.Delete && w.action != tfplan.Forget }

// arrives reports whether the apply gives the writer keys that it does not manage yet.
func (w *writer) arrives() bool { return w.action == tfplan.Create }

// writes reports whether the apply calls the data plane to change a key.
// Deleting a _keys_exclusive makes no call, and leaves its keys.
func (w *writer) writes() bool {
	switch w.action {
	case tfplan.Create, tfplan.Update, tfplan.Replace:
		return true
	case tfplan.Delete:
		return !w.exclusive()
	default:
		return false
	}
}

// actions lists the permissions that the writer needs for its create, read, update and delete.
func (w *writer) actions() []string {
	if w.exclusive() {
		return []string{awsapi.ActionDescribeContents, awsapi.ActionListKeys, awsapi.ActionUpdateKeys}
	}
	return []string{awsapi.ActionDescribeContents, awsapi.ActionGetKey, awsapi.ActionPutKey, awsapi.ActionDeleteKey}
}

// String names the writer for people.
func (w *writer) String() string { return nameOf(detect.Owner{Root: w.root, Address: w.address}) }

func (w *writer) Address() addrs.Address { return w.address }

func actionsOf(writers []*writer) []string {
	var actions []string
	for _, w := range writers {
		actions = append(actions, w.actions()...)
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}
