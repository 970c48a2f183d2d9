package soak

import (
	"fmt"
	"path"
	"strings"

	"tfrepair/internal/lab"
)

const namespaces = "/api/v1/namespaces"

func kubePath(namespace, collection, name string) object {
	return object(path.Join(namespaces, namespace, collection, name))
}

// releaseIn identifies a Helm release, which has no path of its own in the API.
func releaseIn(namespace, name string) object { return kubePath(namespace, "releases", name) }

// A kubeObject is a ConfigMap or a Secret in one of the seed's namespaces.
type kubeObject struct {
	lab.KubeObject

	collection string
}

func (k kubeObject) path() object {
	return kubePath(k.Metadata.Namespace, k.collection, k.Metadata.Name)
}

type kubeObjects []kubeObject

// readCluster finds the seed's objects by their namespaces, and does not rely on any state.
func (e *estate) readCluster() (found kubeObjects) {
	if !e.config.Cluster {
		return nil
	}
	for _, collection := range []string{"configmaps", "secrets"} {
		for _, k := range e.cluster.List("/api/v1/" + collection) {
			if strings.HasPrefix(k.Metadata.Namespace, e.prefix) {
				found = append(found, kubeObject{k, collection})
			}
		}
	}
	return found
}

// live returns the data in the cluster: each object's UID, each object's data, and each finished Helm revision.
// A UID and a revision are parts of the object that a resource manages, so an update of that object excuses no loss.
func (objects kubeObjects) live() live {
	found := live{}
	for _, k := range objects {
		meta, at := k.Metadata, k.path()
		if meta.Labels["owner"] == "helm" {
			// An upgrade marks the deployed revision as superseded, and keeps it.
			if status := meta.Labels["status"]; status == "deployed" || status == "superseded" {
				release := releaseIn(meta.Namespace, meta.Labels["name"])
				found[string(at)] = datum{object: at, container: release, value: meta.UID}
			}
			continue
		}
		writer := at
		if meta.Labels["app.kubernetes.io/managed-by"] == "Helm" {
			writer = releaseIn(meta.Namespace, meta.Name) // the chart names its objects after the release
		}
		uid := at + " (UID)"
		found[string(uid)] = datum{object: uid, container: writer, value: meta.UID}
		found[string(at)] = datum{object: writer, value: fmt.Sprint(k.Data), secret: k.collection == "secrets"}
	}
	return found
}

// contents describes each object, including a pending revision. It leaves out the UID, because
// an undo creates the record of a pending revision again.
func (objects kubeObjects) contents() map[object]string {
	contents := map[object]string{}
	for _, k := range objects {
		contents[k.path()] = fmt.Sprint(k.Metadata.Labels, k.Data)
	}
	return contents
}

// addNamespace creates a namespace without Terraform, since a cluster with no controllers can never delete one.
func (e *estate) addNamespace(name string) {
	e.cluster.Create(namespaces, fmt.Sprintf(`{"metadata": {"name": %q}}`, name))
}

// copyChart gives the first root a chart that has one ConfigMap. If the value v is "hang", the chart's hook never ends.
func (e *estate) copyChart() {
	for _, file := range []string{"chart/Chart.yaml", "chart/templates/all.yaml"} {
		e.top.Write(path.Join(firstRoot, file), e.top.Read(lab.Checkout(e.t, "test", "kube", "testdata", file)))
	}
}
