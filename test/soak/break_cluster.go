package soak

import "fmt"

// killHelm kills an apply while Helm waits for a hook. The apply takes no lock, so that it leaves none.
func killHelm(e *estate, form string) {
	name := "web"
	if form == install {
		name = "worker"
		e.edit(func(c *config) { c.Releases = append(c.Releases, name) })
	}
	hook := fmt.Sprintf("/apis/batch/v1/namespaces/%s/jobs/%s", e.name(brokenSite), name)
	args := append(e.targeting("helm_release."+name), "-auto-approve", "-lock=false", "-var=chart_value=hang")
	e.brokenStack().KillApply(func(string) bool { return e.cluster.Has(hook) }, args...)
}

// blockDeletion starts a deletion that never ends, and declares an object that cannot be created until it has ended.
func blockDeletion(e *estate, form string) {
	in := e.name(brokenSite)
	if form == namespace {
		in += "-old"
		e.addNamespace(in)
		e.cluster.Delete(namespaces + "/" + in)
	} else {
		e.cluster.Create(string(kubePath(in, "configmaps", "")),
			`{"metadata": {"name": "held", "finalizers": ["example.com/backup"]}, "data": {"key": "old"}}`)
		e.cluster.Delete(string(kubePath(in, "configmaps", "held")))
	}
	e.edit(func(c *config) { c.Held = form })
}

// takeName creates an object by hand, and then declares an object with the same name and other data.
func takeName(e *estate, form string) {
	collection, data := "configmaps", fmt.Sprintf(`"data": {"key": %q}`, byHand)
	if form == kubeSecret {
		collection, data = "secrets", fmt.Sprintf(`"stringData": {"key": %q}`, e.secrets.plant("the Secret"))
	}
	e.cluster.Create(string(kubePath(e.name(brokenSite), collection, "")), `{"metadata": {"name": "taken"}, `+data+`}`)
	e.edit(func(c *config) { c.Taken = form })
}

func useVersionedType(e *estate, _ string) { e.edit(func(c *config) { c.VersionedType = true }) }
