package kubeapi

import (
	"cmp"
	"regexp"
	"strings"

	"tfrepair/internal/attr"
)

// The resource types that are not named after their kind.
const (
	ManifestType = "kubernetes_manifest"
	ReleaseType  = "helm_release"
)

// A Ref names one object. Namespace means nothing if the kind has none.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// NamespaceRef names a namespace.
func NamespaceRef(name string) Ref { return Ref{APIVersion: "v1", Kind: "Namespace", Name: name} }

// IsRelease reports whether the object is a Helm release, which is not a Kubernetes kind.
func (r Ref) IsRelease() bool { return r.APIVersion == "" }

// IsNamespace reports whether the object is a namespace.
func (r Ref) IsNamespace() bool { return r.APIVersion == "v1" && r.Kind == "Namespace" }

func (r Ref) String() string { return r.Kind + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/") }

// Key is equal for one object of a cluster, whichever resource type and API version name it.
func (r Ref) Key() string {
	group, _, _ := strings.Cut(r.APIVersion, "/")
	return group + " " + r.String()
}

// kindsByVersion lists the kinds that have a resource type. An object is the same in every
// version of its API, so the legacy types that write a beta version are read in the stable one.
var kindsByVersion = map[string]string{
	"v1": "ConfigMap Endpoints LimitRange Namespace PersistentVolume PersistentVolumeClaim Pod " +
		"ReplicationController ResourceQuota Secret Service ServiceAccount",
	"admissionregistration.k8s.io/v1": "MutatingWebhookConfiguration ValidatingAdmissionPolicy " +
		"ValidatingWebhookConfiguration",
	"apiregistration.k8s.io/v1":    "APIService",
	"apps/v1":                      "DaemonSet Deployment StatefulSet",
	"autoscaling/v1":               "HorizontalPodAutoscaler",
	"batch/v1":                     "CronJob Job",
	"discovery.k8s.io/v1":          "EndpointSlice",
	"networking.k8s.io/v1":         "Ingress IngressClass NetworkPolicy",
	"node.k8s.io/v1":               "RuntimeClass",
	"policy/v1":                    "PodDisruptionBudget",
	"rbac.authorization.k8s.io/v1": "ClusterRole ClusterRoleBinding Role RoleBinding",
	"scheduling.k8s.io/v1":         "PriorityClass",
	"storage.k8s.io/v1":            "CSIDriver StorageClass",
}

// kinds is by the kind's name in lower case.
var kinds = func() map[string]Ref {
	kinds := map[string]Ref{}
	for version, names := range kindsByVersion {
		for name := range strings.FieldsSeq(names) {
			kinds[strings.ToLower(name)] = Ref{APIVersion: version, Kind: name}
		}
	}
	return kinds
}()

var typeName = regexp.MustCompile(`^kubernetes_(\w+?)(_v\d+(beta\d+)?)?$`)

func kindOf(resourceType string) (kind Ref, ok bool) {
	if !strings.HasPrefix(resourceType, "kubernetes_") {
		return Ref{}, false
	}
	if match := typeName.FindStringSubmatch(resourceType); match != nil {
		kind, ok = kinds[strings.ReplaceAll(match[1], "_", "")]
	}
	return kind, ok
}

// MakesObject reports whether a resource type creates an object. A type such as kubernetes_labels only writes
// to an existing object.
func MakesObject(resourceType string) bool {
	_, ok := kindOf(resourceType)
	return ok || resourceType == ManifestType || resourceType == ReleaseType
}

// RefOf names the object that a resource's values describe, unless a part of the name is not known.
func RefOf(resourceType string, values attr.Value) (ref Ref, ok bool) {
	ref, ok = kindOf(resourceType)
	switch resourceType {
	case ReleaseType:
		ref, ok = Ref{Kind: "Helm release"}, true
	case ManifestType:
		manifest := manifestOf(values)
		ref = Ref{APIVersion: manifest.Get("apiVersion").Text(), Kind: manifest.Get("kind").Text()}
		ok = ref.APIVersion != "" && ref.Kind != ""
	}
	metadata := MetadataOf(resourceType, values)
	ref.Name, ref.Namespace = metadata.Get("name").Text(), metadata.Get("namespace").Text()
	if ref.IsRelease() {
		ref.Namespace = cmp.Or(ref.Namespace, "default")
	}
	return ref, ok && ref.Name != "" && !metadata.Get("namespace").IsUnknown()
}

// MetadataOf returns the part of a resource's values that has its name and namespace.
func MetadataOf(resourceType string, values attr.Value) attr.Value {
	switch resourceType {
	case ReleaseType:
		return values
	case ManifestType:
		return manifestOf(values).Get("metadata")
	}
	return values.Get("metadata").SingleBlock()
}

// manifestOf also handles an object that was imported, and has no manifest until the next apply.
func manifestOf(values attr.Value) attr.Value {
	if manifest := values.Get("manifest"); !manifest.IsEmpty() {
		return manifest
	}
	return values.Get("object")
}
