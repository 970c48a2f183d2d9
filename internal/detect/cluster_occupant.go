package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/words"
)

// An Occupant is what a cluster has under the name that a planned object would take.
type Occupant struct {
	// Ref is zero if no cluster has answered, so that nothing is known.
	kubeapi.Ref
	Exists bool
	// Evidence says what was seen, if it exists.
	Evidence string
	// Objection, if set, is a clause that says why it must not be adopted, and Advice says what to do.
	Objection, Advice string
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
		return p.occupyingRelease(ctx, addr, ref)
	}
	live, err := p.ClusterObject(ctx, addr, ref)
	switch {
	case err != nil:
		return Occupant{}, err
	case live == nil:
		return Occupant{Ref: ref}, nil
	}
	o := Occupant{
		Ref: ref, Exists: true,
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

// GeneratedLike gives the IDs of the objects that an instance with generate_name may have made: those with
// that prefix and its labels and annotations, which nothing else owns. It is false for any other instance.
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

func (p *Pass) occupyingRelease(ctx context.Context, addr addrs.Address, ref kubeapi.Ref) (Occupant, error) {
	revisions, err := p.Revisions(ctx, addr, ref)
	if err != nil {
		return Occupant{}, err
	} else if len(revisions) == 0 {
		return Occupant{Ref: ref}, nil
	}
	last := revisions[0]
	o := Occupant{
		Ref: ref, Exists: true,
		Evidence: fmt.Sprintf("the cluster has %s, whose revision %d of %s is %s",
			ref, last.Revision, words.Time(last.Began), last.Status),
	}
	if strings.HasPrefix(last.Status, "uninstall") {
		o.Objection = "it is " + last.Status + ", and Helm still keeps its history"
		o.Advice = fmt.Sprintf("Remove the history with `helm uninstall %s --namespace %s`.", ref.Name, ref.Namespace)
	}
	return o, nil
}

// ownerOf names what keeps an object in shape, or is "". A mark that the configuration sets itself does not count:
// people write Helm's annotations on a namespace, so that a chart will accept it.
func ownerOf(live *kubeapi.Metadata, configured attr.Value) string {
	mark := func(field string, values map[string]string, name string) string {
		if !configured.Get(field, name).IsNull() {
			return ""
		}
		return values[name]
	}
	if len(live.OwnerReferences) > 0 && configured.Get("ownerReferences").IsEmpty() {
		owner := live.OwnerReferences[0]
		for _, other := range live.OwnerReferences {
			if other.Controller {
				owner = other
			}
		}
		return "the " + owner.Kind + " " + owner.Name
	}
	if release := mark("annotations", live.Annotations, "meta.helm.sh/release-name"); release != "" {
		return "the Helm release " + path.Join(live.Annotations["meta.helm.sh/release-namespace"], release)
	}
	if id := mark("annotations", live.Annotations, "argocd.argoproj.io/tracking-id"); id != "" {
		application, _, _ := strings.Cut(id, ":")
		return "the Argo CD application " + application
	}
	if name := mark("labels", live.Labels, "kustomize.toolkit.fluxcd.io/name"); name != "" {
		return "the Flux Kustomization " + name
	}
	return ""
}

// Since gives a time with its age, as in "2026-01-02 15:04 UTC (3 hours ago)".
func (p *Pass) Since(t time.Time) string {
	return fmt.Sprintf("%s (%s ago)", words.Time(t), words.About(p.Now.Sub(t)))
}
