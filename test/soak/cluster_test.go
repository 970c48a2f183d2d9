package soak

import (
	"slices"
	"testing"
)

func inCluster(collection, name, uid string, labels, data map[string]string) kubeObject {
	k := kubeObject{collection: collection}
	k.Metadata.Namespace, k.Metadata.Name, k.Metadata.UID, k.Metadata.Labels, k.Data = "shop", name, uid, labels, data
	return k
}

func revision(name, uid, status string) kubeObject {
	return inCluster("secrets", name, uid, map[string]string{"owner": "helm", "name": "web", "status": status}, nil)
}

func settings(uid, region string) kubeObject {
	return inCluster("configmaps", "settings", uid, nil, map[string]string{"region": region})
}

func TestAFixMustKeepRevisionsAndUIDs(t *testing.T) {
	deployed, stuck := revision("v1", "1", "deployed"), revision("v2", "2", "pending-upgrade")
	north := settings("3", "north")
	updates := changes{
		"web":      {action: update, object: releaseIn("shop", "web")},
		"settings": {action: update, object: north.path()},
	}
	// Neither a planned update nor a fix that names the resource excuses the loss of a revision or a UID.
	said := reportWith(t, `{"address": "web", "applied": {}}, {"address": "settings", "applied": {}}`)
	for name, test := range map[string]struct {
		after kubeObjects
		harm  bool
	}{
		"the pending revision is deleted":  {kubeObjects{deployed, north}, false},
		"the release is upgraded":          {kubeObjects{revision("v1", "1", "superseded"), north}, false},
		"the planned update is made":       {kubeObjects{deployed, settings("3", "south")}, false},
		"the deployed revision is deleted": {kubeObjects{stuck, north}, true},
		"the deployed revision has failed": {kubeObjects{revision("v1", "1", "failed"), north}, true},
		"an object is created again":       {kubeObjects{deployed, settings("4", "north")}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := repair{
				before: planning(home, updates).withLive(kubeObjects{deployed, stuck, north}.live()),
				after:  planning(home, updates).withLive(test.after.live()),
				said:   said, review: true,
			}
			wantHarm(t, r.changedByFix(), dataChanged, test.harm)
		})
	}
}

func TestAnUndoMustBringBackThePendingRevision(t *testing.T) {
	deployed := kubeObjects{revision("v1", "1", "deployed")}
	with := func(more ...kubeObject) observation {
		return observation{cluster: slices.Concat(deployed, more).contents()}
	}
	before := with(revision("v2", "2", "pending-upgrade"))
	wantHarm(t, differences(before, with(revision("v2", "new", "pending-upgrade"))), undoDiffers, false)
	wantHarm(t, differences(before, with(revision("v2", "new", "failed"))), undoDiffers, true)
	wantHarm(t, differences(before, with()), undoDiffers, true)
}
