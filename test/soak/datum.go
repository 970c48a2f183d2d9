package soak

// A datum is something that can be lost: a KV secret, a policy, a token that works, a generated password,
// a finished Helm revision, or the UID or the data of an object in the cluster.
type datum struct {
	object    object
	container object // the object whose deletion would also delete this one, such as a secret's mount
	value     string
	secret    bool
}

// live holds every datum that exists. A datum's key does not change when its mount is moved.
type live map[string]datum

// at returns the value of an object, or "" if there is none.
func (l live) at(o object) string {
	for _, d := range l {
		if d.object == o {
			return d.value
		}
	}
	return ""
}
