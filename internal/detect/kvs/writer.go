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

// A writer is a _key or a _keys_exclusive, and what the plan has it do to one
// store. A replacement that moves to another key or store is two writers: one
// that leaves, and one that arrives.
type writer struct {
	address  addrs.Address
	provider addrs.ProviderConfig
	root     string // the name of another root, if the writer is that one's
	// action is "" if the plan does not reach the writer. Replace stays at one key.
	action tfplan.Action
	// pairs are the keys that it will hold or, if it leaves, that it held.
	pairs map[string]pair
	// before are the keys that it holds now.
	before map[string]pair
	// unknownKeys is set if some of its keys are known only after apply.
	unknownKeys bool
}

// A pair keeps its key as a value too, since that may be sensitive. Pairs are
// compared byte for byte: to a store, reformatted JSON is another value.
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

// stays reports whether the writer still holds its keys after the apply.
func (w *writer) stays() bool { return w.action != tfplan.Delete && w.action != tfplan.Forget }

// arrives reports whether the apply has the writer take keys that it does not hold.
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

// actions lists the permissions that the writer needs over its whole life.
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
