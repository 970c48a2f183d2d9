package detect

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform/addrs"
)

// Cluster is Kube for a rule. It asks no cluster that the plan has yet to make or to describe.
func (p *Pass) Cluster(ctx context.Context, provider addrs.ProviderConfig) (*kubeapi.Cluster, error) {
	type key struct{ addrs.ProviderConfig }
	awaits := Memo(p, key{provider}, func() bool {
		return len(p.AwaitedSettings(provider))+len(p.UnmadeSettings(provider)) > 0
	})
	if p.NoConfig {
		return nil, errors.New("the saved plan came without the provider's configuration")
	} else if awaits {
		return nil, fmt.Errorf("%w: a setting of provider %s", ErrAfterApply, provider)
	}
	cluster, err := p.Kube(ctx, provider)
	if errors.Is(err, kubeapi.ErrUnknownSetting) {
		err = fmt.Errorf("%w: a setting of provider %s", ErrAfterApply, provider)
	}
	return cluster, err
}

// askCluster puts a question to the cluster of an instance, once for all that share the provider and the key.
func askCluster[K comparable, V any](
	ctx context.Context, p *Pass, addr addrs.Address, question K, ask func(*kubeapi.Cluster) (V, error),
) (V, error) {
	type key struct {
		provider addrs.ProviderConfig
		question K
	}
	provider := p.ProviderOf(addr)
	answer := Memo(p, key{provider, question}, func() (b built[V]) {
		cluster, err := p.Cluster(ctx, provider)
		if b.err = err; err == nil {
			b.client, b.err = ask(cluster)
		}
		return b
	})
	return answer.client, answer.err
}

// ClusterObject returns an object of the cluster that an instance's provider reaches, or nil if there is
// none. All the objects of one kind and namespace take one call.
func (p *Pass) ClusterObject(ctx context.Context, addr addrs.Address, ref kubeapi.Ref) (*kubeapi.Metadata, error) {
	type discovery struct{ apiVersion string }
	served, err := askCluster(ctx, p, addr, discovery{ref.APIVersion},
		func(c *kubeapi.Cluster) ([]kubeapi.Resource, error) { return c.Resources(ctx, ref.APIVersion) })
	i := slices.IndexFunc(served, func(r kubeapi.Resource) bool { return r.Kind == ref.Kind })
	if i < 0 {
		return nil, err
	}
	if !served[i].Namespaced {
		ref.Namespace = ""
	}
	type list struct{ apiVersion, kind, namespace string }
	byName, err := askCluster(ctx, p, addr, list{ref.APIVersion, ref.Kind, ref.Namespace},
		func(c *kubeapi.Cluster) (map[string]*kubeapi.Metadata, error) {
			objects, err := c.List(ctx, served[i], ref.Namespace, "")
			byName := make(map[string]*kubeapi.Metadata, len(objects))
			for j := range objects {
				byName[objects[j].Name] = &objects[j]
			}
			return byName, err
		})
	if !kubeapi.IsForbidden(err) {
		return byName[ref.Name], err
	}
	// The provider never lists, so a role that was made for it may allow only this.
	return askCluster(ctx, p, addr, ref, func(c *kubeapi.Cluster) (*kubeapi.Metadata, error) {
		return c.Get(ctx, served[i], ref.Namespace, ref.Name)
	})
}

// Revisions returns those of a Helm release, newest first. All the releases of a namespace take one call.
func (p *Pass) Revisions(ctx context.Context, addr addrs.Address, release kubeapi.Ref) ([]kubeapi.Revision, error) {
	type key struct{ namespace string }
	releases, err := askCluster(ctx, p, addr, key{release.Namespace},
		func(c *kubeapi.Cluster) (map[string][]kubeapi.Revision, error) {
			return c.Releases(ctx, release.Namespace)
		})
	return releases[release.Name], err
}

// ClusterNotChecked reports a failed read of an instance's cluster, once for each provider
// configuration. A finding that covers the instance, such as a dead login, silences it.
func (p *Pass) ClusterNotChecked(addr addrs.Address, cause error) Finding {
	provider := p.ProviderOf(addr).String()
	f := NotChecked("cluster:"+provider,
		"the cluster of provider "+provider+" for objects that are in the plan's way, or for their owners", cause)
	f.Address = addr
	return f
}
