package fix

import (
	"strings"

	"tfrepair/internal/service/kubeapi"
	"tfrepair/internal/terraform"
	"tfrepair/internal/terraform/addrs"
)

// A Cluster is the Kubernetes cluster that a provider configuration pointed to when the step was created.
type Cluster struct {
	Provider addrs.ProviderConfig
	// Server is the cluster's URL. It is recorded because a kubeconfig's current context can change at any time.
	Server string
}

func (c Cluster) kubectl(args ...string) []string {
	return []string{Shell(append([]string{"kubectl"}, args...)...) + "  " + ByHand("in the cluster at %s", c.Server)}
}

// DropRevision deletes Helm's record of a pending revision. It deletes none of the release's objects.
type DropRevision struct {
	Root
	Cluster
	Record kubeapi.Record
	// ResourceVersion is the version of the record. The step is refused if Helm has changed the record since.
	ResourceVersion string
	// Follows is the UID of the newest remaining record, or "" if no record remains. An undo uses it to distinguish
	// this release from a later release with the same name.
	Follows string
}

// Commands implements Step.
func (s DropRevision) Commands(terraform.Engine) []string {
	kind := strings.TrimSuffix(s.Record.Resource, "s")
	return s.kubectl("delete", kind, s.Record.Name(), "--namespace", s.Record.Namespace)
}

// RestoreRevision reverses a DropRevision, from the copy that the journal keeps.
type RestoreRevision struct {
	Root
	Cluster
	Record  kubeapi.Record
	Saved   string
	Follows string
}

// Commands implements Step.
func (s RestoreRevision) Commands(terraform.Engine) []string {
	return s.kubectl("create", "--filename", s.Saved)
}
