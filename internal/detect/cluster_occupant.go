package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// An Occupant is the cluster's object, if any, that already has the name of a planned object.
type Occupant struct {
	// Ref is zero if the cluster gave no answer. It is then unknown whether the object exists.
	kubeapi.Ref
	Exists bool
	// Evidence describes the object, if it exists.
	Evidence string
	// Objection, if set, is a clause that says why the object must not be imported. Advice says what to do instead.
	Objection, Advice string
	// Reused is set for a Helm release that the planned create is configured and able to replace or upgrade.
	Reused bool
	// UID is that of the object, or of the release's newest record.
	UID string
	// Labels are those of the object. A release has none.
	Labels map[string]string
}

// IsAbsent reports whether the cluster has said that there is no such object.
func (o Occupant) IsAbsent() bool { return o.Name != "" && !o.Exists }

// OccupantOf looks for the Kubernetes object or the Helm release that an instance with these values would create.
func (p *Pass) OccupantOf(ctx context.Context, addr addrs.Address, planned attr.Value) (Occupant, error) {
	ref, ok := kubeapi.RefOf(addr.Type, planned)
	if !ok {
		return Occupant{}, nil
	}
	if ref.IsRelease() {
		return p.occupyingRelease(ctx, addr, ref, planned)
	}
	live, err := p.ClusterObject(ctx, addr, ref)
	switch {
	case err != nil:
		return Occupant{}, err
	case live == nil:
		return Occupant{Ref: ref}, nil
	}
	o := Occupant{
		Ref: ref, Exists: true, UID: live.UID, Labels: live.Labels,
		Evidence: fmt.Sprintf("the cluster has had %s since %s", ref, words.Time(live.CreationTimestamp)),
	}
	if owner := ownerOf(live, kubeapi.MetadataOf(addr.Type, planned)); owner != "" {
		o.Objection = owner + " owns it"
		o.Advice = "That owner would undo Terraform's changes, and may delete the object. Make the change through " +
			"the owner and remove this block, or give this object another name."
	} else if live.IsDeleting() {
		o.Objection, o.Advice = "it is being deleted", "Wait until it is gone, and apply."
	}
	return o, nil
}

// GeneratedLike returns the IDs of the objects that an instance with generate_name may have created. These objects
// have the instance's prefix, labels and annotations, and no other owner. The bool is false for any other instance.
func (p *Pass) GeneratedLike(ctx context.Context, addr addrs.Address, planned attr.Value) ([]string, bool, error) {
	configured := kubeapi.MetadataOf(addr.Type, planned)
	prefix := configured.Get("generate_name").Text()
	if prefix == "" || !kubeapi.MakesObject(addr.Type) || configured.Get("namespace").IsUnknown() {
		return nil, false, nil
	}
	ref, _ := kubeapi.RefOf(addr.Type, planned)
	objects, err := p.clusterObjects(ctx, addr, ref)
	hasAll := func(live map[string]string, wanted attr.Value) bool {
		return !slices.ContainsFunc(wanted.Keys(), func(key string) bool { return live[key] != wanted.Get(key).Text() })
	}
	var ids []string
	for name, live := range objects {
		if live.GenerateName == prefix && ownerOf(live, configured) == "" && !live.IsDeleting() &&
			hasAll(live.Labels, configured.Get("labels")) && hasAll(live.Annotations, configured.Get("annotations")) {
			ids = append(ids, path.Join(ref.Namespace, name))
		}
	}
	slices.Sort(ids)
	return ids, true, err
}

func (p *Pass) occupyingRelease(
	ctx context.Context, addr addrs.Address, ref kubeapi.Ref, planned attr.Value,
) (Occupant, error) {
	revisions, err := p.Revisions(ctx, addr, ref)
	if err != nil {
		return Occupant{}, err
	} else if len(revisions) == 0 {
		return Occupant{Ref: ref}, nil
	}
	last := revisions[0]
	o := Occupant{
		Ref: ref, Exists: true, Reused: reuses(planned, last.Status), UID: last.UID,
		Evidence: fmt.Sprintf("the cluster has %s, whose revision %d of %s is %s",
			ref, last.Revision, words.Time(last.Began), last.Status),
	}
	if strings.HasPrefix(last.Status, "uninstall") {
		if o.Reused {
			return Occupant{Ref: ref}, nil // nothing to import, and nothing blocks the create
		}
		o.Objection = "it is " + last.Status + ", and Helm still keeps its history"
		o.Advice = fmt.Sprintf("Remove the history with `helm uninstall %s --namespace %s`.", ref.Name, ref.Namespace)
	}
	return o, nil
}

// reuses reports whether Helm lets a release with the planned values replace a release with the given status.
func reuses(planned attr.Value, status string) bool {
	if planned.Get("upgrade_install").True() {
		return !strings.HasPrefix(status, "uninstall")
	}
	return planned.Get("replace").True() && (status == "failed" || status == "uninstalled")
}

// Holds asks the cluster whether an owner in this root manages the occupant, and not an object with
// the same name in another cluster. The state cannot answer this: it has no UID for a release or a
// manifest, and its UID is out of date for an object that was recreated.
func (p *Pass) Holds(ctx context.Context, owner Owner, o Occupant) (holds, known bool) {
	if owner.Root != "" || !o.Exists {
		return false, false
	}
	if ref, ok := kubeapi.RefOf(owner.Address.Type, owner.Attributes()); !ok || ref.Key() != o.Key() {
		return false, false
	}
	theirs, err := p.OccupantOf(ctx, owner.Address, owner.Attributes())
	return theirs.Exists && theirs.UID == o.UID, err == nil
}
