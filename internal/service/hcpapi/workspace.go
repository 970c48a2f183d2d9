package hcpapi

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	tfe "github.com/hashicorp/go-tfe"

	"tfrepair/internal/refusal"
)

// ErrNoWorkspace means that the workspace does not exist, or is hidden from the token.
const ErrNoWorkspace refusal.Reason = "the workspace was not found"

// A Workspace is a remote workspace as it was when it was read, with the token's permissions in it.
type Workspace struct {
	ID, Organization, Name string
	// RunsRemotely is set for remote and agent execution.
	RunsRemotely bool
	// VCS is set if a repository is connected. The CLI may then plan, but not apply.
	VCS bool
	// WorkingDirectory is the root module's path inside the uploaded archive.
	WorkingDirectory string
	// MayPlan and MayForceUnlock are permissions of the token.
	MayPlan, MayForceUnlock bool

	client               *Client
	locked, mayReadState bool
}

// Workspace reads a workspace.
func (c *Client) Workspace(ctx context.Context, organization, name string) (*Workspace, error) {
	read, err := c.api.Workspaces.Read(ctx, organization, name)
	if errors.Is(err, tfe.ErrResourceNotFound) {
		return nil, ErrNoWorkspace.About(name, "%s has no workspace %s/%s that the token may see, and tfrepair "+
			"does not create workspaces; check the names and the token", c.host, organization, name)
	} else if err != nil {
		return nil, c.failed("reading the workspace "+organization+"/"+name, err)
	}
	w := &Workspace{
		ID: read.ID, Organization: organization, Name: name, client: c, locked: read.Locked,
		RunsRemotely: read.ExecutionMode != "local" && (read.ExecutionMode != "" || read.Operations),
		VCS:          read.VCSRepo != nil, WorkingDirectory: read.WorkingDirectory,
	}
	if rights := read.Permissions; rights != nil {
		w.MayPlan, w.MayForceUnlock = rights.CanQueueRun, rights.CanForceUnlock
		w.mayReadState = rights.CanReadStateVersions
	}
	if w.RunsRemotely {
		// Without this entitlement the CLI plans locally, whatever the workspace says.
		entitled, err := c.api.Organizations.ReadEntitlements(ctx, organization)
		if err != nil {
			return nil, c.failed("reading the organization "+organization, err)
		}
		w.RunsRemotely = entitled.Operations
	}
	return w, nil
}

// String returns ORGANIZATION/NAME, which is also the ID of its lock.
func (w *Workspace) String() string { return w.Organization + "/" + w.Name }

// Link returns the address of the workspace's page.
func (w *Workspace) Link() string {
	return fmt.Sprintf("https://%s/app/%s/workspaces/%s", w.client.host, w.Organization, w.Name)
}

// RunLink returns the address of a run's page.
func (w *Workspace) RunLink(id string) string { return w.Link() + "/runs/" + id }

// RunsEndpoint returns the address to which a new run is posted.
func (w *Workspace) RunsEndpoint() string {
	base := w.client.api.BaseURL()
	return base.JoinPath("runs").String()
}

// A Variable belongs to the workspace or to a variable set. A sensitive variable has no Value.
type Variable struct {
	Name, Value                 string
	Environment, HCL, Sensitive bool
}

// Variables lists the variables that a run gets. Known is false if the token may not read all of them.
func (w *Workspace) Variables(ctx context.Context) (variables []Variable, known bool, err error) {
	path := "workspaces/" + url.PathEscape(w.ID) + "/all-vars"
	err = eachPage(ctx, w.client, path, nil, nil, func(page []*tfe.Variable) bool {
		for _, v := range page {
			variables = append(variables, Variable{v.Key, v.Value, v.Category == tfe.CategoryEnv, v.HCL, v.Sensitive})
		}
		return true
	})
	if errors.Is(err, tfe.ErrResourceNotFound) {
		return nil, false, nil
	}
	return variables, err == nil, w.client.failed("reading the variables of "+w.String(), err)
}
