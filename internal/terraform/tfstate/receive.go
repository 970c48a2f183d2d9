package tfstate

import (
	"crypto/rand"
	"fmt"
	"maps"

	"tfrepair/internal/terraform/addrs"
)

// Receive adds an instance from another root module's state at an unused address, with a provider configuration of
// this root module. The instance's dependencies name blocks of the other root module, so they are left out. The
// next apply records them again.
func (e *Editor) Receive(other *State, from, to addrs.Address, provider addrs.ProviderConfig) error {
	source, err := e.source(other)
	switch {
	case err != nil:
		return err
	case other.Object(from) == nil:
		return fmt.Errorf("%s %w", from, ErrAbsent)
	case len(e.doc.objects(to)) > 0:
		return fmt.Errorf("%s %w", to, ErrTaken)
	case from.Type != to.Type || from.Data != to.Data:
		return fmt.Errorf("%s %w than %s", to, ErrOtherType, from)
	}
	resource := maps.Clone(source.resources[from.Resource()].fields)
	if stored := other.Object(from).ProviderSource; !stored.IsZero() {
		resource["provider"] = encode(provider.Stored(stored))
	}
	delete(resource, "each")
	for _, object := range source.objects(from) {
		object = maps.Clone(object)
		delete(object, "dependencies")
		delete(object, "provider")
		e.doc.put(to, resource, []fields{object})
	}
	e.ensureLineage()
	return nil
}

// newLineage returns a lineage for a root module's first state. Like the engine's lineages, it has the form of a
// UUID.
func newLineage() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // documented never to fail
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
