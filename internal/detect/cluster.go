package detect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
)

// Cluster returns the Kube client for a rule. It returns an error if the cluster is not
// created yet, or if the provider's settings are known only after apply.
func (p *Pass) Cluster(ctx context.Context, provider addrs.ProviderConfig) (*kubeapi.Cluster, error) {
	type key struct{ addrs.ProviderConfig }
	awaits := Memo(p, key{provider}, func() bool {
		return len(p.AwaitedSettings(provider))+len(p.UnmadeSettings(provider)) > 0
	})
	if p.NoConfig {
		return nil, errors.New("the saved plan was given without the provider's configuration")
	} else if awaits {
		return nil, fmt.Errorf("%w: a setting of provider %s", ErrAfterApply, provider)
	}
	cluster, err := p.Kube(ctx, provider)
	if errors.Is(err, kubeapi.ErrUnknownSetting) {
		err = fmt.Errorf("%w: a setting of provider %s", ErrAfterApply, provider)
	}
	return cluster, err
}

// askCluster queries the cluster of an instance. Instances with the same provider and question share one query.
func askCluster[K comparable, V any](
	ctx context.Context, p *Pass, addr addrs.Address, question K, ask func(*kubeapi.Cluster) (V, error),
) (V, error) {
	type key struct {
		provider addrs.ProviderConfig
		question K
	}
	provider := p.ProviderOf(addr)
	return onceOrError(&p.memo, key{provider, question}, func() (none V, _ error) {
		cluster, err := p.Cluster(ctx, provider)
		if err != nil {
			return none, err
		}
		return ask(cluster)
	})
}

// clusterResource returns nil if the cluster does not serve the kind.
func (p *Pass) clusterResource(ctx context.Context, addr addrs.Address, ref kubeapi.Ref) (*kubeapi.Resource, error) {
	type key struct{ apiVersion string }
	served, err := askCluster(ctx, p, addr, key{ref.APIVersion},
		func(c *kubeapi.Cluster) ([]kubeapi.Resource, error) { return c.Resources(ctx, ref.APIVersion) })
	if i := slices.IndexFunc(served, func(r kubeapi.Resource) bool { return r.Kind == ref.Kind }); i >= 0 {
		return &served[i], nil
	}
	return nil, err
}

// clusterObjects lists, in one call, the objects that have the kind and the namespace of ref. The map key is the name.
func (p *Pass) clusterObjects(
	ctx context.Context, addr addrs.Address, ref kubeapi.Ref,
) (map[string]*kubeapi.Metadata, error) {
	resource, err := p.clusterResource(ctx, addr, ref)
	if resource == nil {
		return nil, err
	} else if !resource.Namespaced {
		ref.Namespace = ""
	}
	type key struct{ apiVersion, kind, namespace string }
	return askCluster(ctx, p, addr, key{ref.APIVersion, ref.Kind, ref.Namespace},
		func(c *kubeapi.Cluster) (map[string]*kubeapi.Metadata, error) {
			objects, err := c.List(ctx, *resource, ref.Namespace, "")
			byName := make(map[string]*kubeapi.Metadata, len(objects))
			for i := range objects {
				byName[objects[i].Name] = &objects[i]
			}
			return byName, err
		})
}

// ClusterObject returns an object from the cluster of an instance's provider, or nil if the object does not exist.
func (p *Pass) ClusterObject(ctx context.Context, addr addrs.Address, ref kubeapi.Ref) (*kubeapi.Metadata, error) {
	byName, err := p.clusterObjects(ctx, addr, ref)
	resource, _ := p.clusterResource(ctx, addr, ref)
	if resource == nil || !kubeapi.IsForbidden(err) {
		return byName[ref.Name], err
	}
	// The provider never lists objects, so its role may allow only a get.
	return askCluster(ctx, p, addr, ref, func(c *kubeapi.Cluster) (*kubeapi.Metadata, error) {
		return c.Get(ctx, *resource, ref.Namespace, ref.Name)
	})
}

// Revisions returns a Helm release's revisions, newest first. One call reads all the releases of a namespace.
func (p *Pass) Revisions(ctx context.Context, addr addrs.Address, release kubeapi.Ref) ([]kubeapi.Revision, error) {
	type key struct{ namespace string }
	releases, err := askCluster(ctx, p, addr, key{release.Namespace},
		func(c *kubeapi.Cluster) (map[string][]kubeapi.Revision, error) {
			return c.Releases(ctx, release.Namespace)
		})
	return releases[release.Name], err
}

// ClusterNotChecked reports a failed read of an instance's cluster, once for each provider configuration.
// It is dropped if another finding, such as a refused login, covers the instance.
func (p *Pass) ClusterNotChecked(addr addrs.Address, cause error) Finding {
	provider := p.ProviderOf(addr).String()
	f := NotChecked("cluster:"+provider,
		"the cluster of provider "+provider+" for objects that conflict with the plan, or for their owners", cause)
	f.Address = addr
	return f
}
