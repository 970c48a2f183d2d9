package detect

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// ErrNotListed means that the objects of a type cannot be listed, so nothing is known about them.
var ErrNotListed = errors.New("the objects of this type cannot be listed")

// UnownedInCluster lists the objects that have the kind and the namespace of a planned object, and that neither
// Helm nor a controller owns. Each has the attributes id, name and labels.
func (p *Pass) UnownedInCluster(ctx context.Context, addr addrs.Address, planned attr.Value) terraform.Listing {
	configured := kubeapi.MetadataOf(addr.Type, planned)
	ref, _ := kubeapi.RefOf(addr.Type, planned)
	if ref.Kind == "" || ref.IsRelease() || configured.Get("namespace").IsUnknown() {
		return terraform.Listing{Err: ErrNotListed}
	}
	objects, err := p.clusterObjects(ctx, addr, ref)
	listing := terraform.Listing{Err: err}
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		live := objects[name]
		if ownerOf(live, configured) != "" || live.IsDeleting() {
			continue
		}
		labels := map[string]attr.Value{}
		for key, value := range live.Labels {
			labels[key] = attr.String(value)
		}
		listing.Objects = append(listing.Objects, terraform.Listed{Attributes: attr.Object(map[string]attr.Value{
			"id": attr.String(path.Join(ref.Namespace, name)), "name": attr.String(name), "labels": attr.Object(labels),
		})})
	}
	return listing
}
