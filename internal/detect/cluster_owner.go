package detect

import (
	"cmp"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/service/kubeapi"
)

// ownerOf names the controller or tool that manages an object, or returns "". It skips a label or an annotation that
// the configuration sets to the same value: people put Helm's annotations on a namespace so that a chart accepts it.
func ownerOf(live *kubeapi.Metadata, configured attr.Value) string {
	if owner, ok := foreignReference(live.OwnerReferences, configured.Get("ownerReferences")); ok {
		return "the " + owner.Kind + " " + owner.Name
	}
	marks := func(field string, values map[string]string) func(string) string {
		return func(name string) string {
			if configured.Get(field, name).Text() == values[name] {
				return ""
			}
			return values[name]
		}
	}
	annotation, label := marks("annotations", live.Annotations), marks("labels", live.Labels)
	if release := annotation("meta.helm.sh/release-name"); release != "" {
		namespace := cmp.Or(live.Annotations["meta.helm.sh/release-namespace"], "default")
		return "the Helm release " + namespace + "/" + release
	}
	if id := cmp.Or(annotation("argocd.argoproj.io/tracking-id"), label("argocd.argoproj.io/instance")); id != "" {
		application, _, _ := strings.Cut(id, ":")
		return "the Argo CD application " + application
	}
	if name := label("kustomize.toolkit.fluxcd.io/name"); name != "" {
		return "the Flux Kustomization " + name
	}
	// The cluster's built-in controllers do not set ownerReferences on the following objects.
	if controller := label("endpoints.kubernetes.io/managed-by"); controller != "" {
		return "the controller " + controller
	}
	if label("addonmanager.kubernetes.io/mode") == "Reconcile" {
		return "the cluster's add-on manager"
	}
	if label("kubernetes.io/bootstrapping") != "" {
		return "the API server"
	}
	return ""
}

// foreignReference returns an owner that the configuration does not name, and prefers a controller.
func foreignReference(live []kubeapi.OwnerReference, configured attr.Value) (owner kubeapi.OwnerReference, ok bool) {
	for _, reference := range live {
		isConfigured := slices.ContainsFunc(configured.Items(), func(item attr.Value) bool {
			return item.Get("kind").Text() == reference.Kind && item.Get("name").Text() == reference.Name
		})
		if !isConfigured && (!ok || reference.Controller) {
			owner, ok = reference, true
		}
	}
	return owner, ok
}
