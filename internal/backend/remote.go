package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/refusal"
	"tfrepair/internal/service/hcpapi"
	"tfrepair/internal/service/httpapi"
)

// A Hosted backend is a workspace of HCP Terraform or a service like it, which may also run the plans.
type Hosted interface {
	Backend
	// Open reads the workspace again on each call. Unlike the engine, it does not create a missing workspace.
	Open(context.Context) (*hcpapi.Workspace, error)
}

// ErrNoneSelected means that the settings match several workspaces, and none has been chosen.
const ErrNoneSelected refusal.Reason = "no workspace is selected"

// remote is the Hosted backend of a cloud block, and of the remote backend.
type remote struct {
	general
	client func(context.Context) (*hcpapi.Client, error)
}

func newRemote(base general) remote {
	b := remote{general: base}
	b.client = httpapi.Lazy(func(ctx context.Context) (*hcpapi.Client, error) {
		if b.Settings.Get("hostname").IsUnknown() {
			return nil, errors.New("tfrepair cannot evaluate the backend's hostname; run init yourself")
		}
		host := cmp.Or(b.setting("hostname", "TF_CLOUD_HOSTNAME"), "app.terraform.io")
		return hcpapi.Connect(ctx, b.service(), host, b.Credentials)
	})
	return b
}

// setting falls back on the environment variable only for a cloud block.
func (b remote) setting(name, variable string) string {
	if b.Type == "cloud" {
		return b.service().Text(name, variable)
	}
	return b.service().Text(name)
}

func (b remote) workspacesBlock() attr.Value { return b.Settings.Get("workspaces").SingleBlock() }

func (b remote) Open(ctx context.Context) (*hcpapi.Workspace, error) {
	block := b.workspacesBlock()
	name := block.Get("name").Text()
	if block.HasUnknown() {
		return nil, errors.New("tfrepair cannot evaluate the backend's workspaces block; run init yourself")
	}
	if name == "" && !b.named() {
		return nil, ErrNoneSelected.Errorf("the backend can match several workspaces; choose one with --workspace")
	}
	client, err := b.client(ctx)
	if err != nil {
		return nil, err
	}
	// The engine does not add the prefix to a name that starts with it.
	prefix := block.Get("prefix").Text()
	name = cmp.Or(name, prefix+strings.TrimPrefix(b.Workspace, prefix))
	return client.Workspace(ctx, b.setting("organization", "TF_CLOUD_ORGANIZATION"), name)
}

// Traits gives no way to release one particular lock. The ID that force-unlock takes is the workspace's name,
// which is the same for every holder.
func (remote) Traits() Traits {
	return Traits{
		LockOutlivesHolder: true, LockInfoIsCallers: true,
		ReleaseByHand: "The workspace's page names the run or the user that holds the lock. " +
			"When you are sure that no run is in progress, unlock the workspace on that page.",
	}
}

func (b remote) Exists(ctx context.Context) (bool, error) {
	w, err := b.Open(ctx)
	if err != nil {
		return false, err
	}
	return w.HasState(ctx)
}

// Workspaces leaves a search by tags or by prefix to the engine.
func (b remote) Workspaces(ctx context.Context) ([]string, error) {
	if block := b.workspacesBlock(); block.Get("tags").IsEmpty() && block.Get("prefix").IsEmpty() {
		return []string{b.Workspace}, nil
	}
	return b.general.Workspaces(ctx)
}

func (b remote) ReadWorkspace(ctx context.Context, name string) ([]byte, error) {
	b.Workspace = name
	w, err := b.Open(ctx)
	if err != nil {
		return nil, err
	}
	content, err := w.State(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func (b remote) Versions(ctx context.Context, limit int) ([]Version, error) {
	w, err := b.Open(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := w.StateVersions(ctx, limit)
	var versions []Version
	for i, v := range listed {
		version := Version{ID: v.ID, Written: v.Created, Size: v.Size, Current: i == 0, Run: v.Run, Commit: v.Commit}
		if v.Run != "" {
			version.Writer = &Lock{Who: v.Who, Operation: "OperationTypeApply", Created: v.Created}
		} else if v.Who != "" {
			version.Writer = &Lock{Who: v.Who, Created: v.Created}
		}
		versions = append(versions, version)
	}
	return versions, err
}

func (b remote) ReadVersion(ctx context.Context, id string) ([]byte, error) {
	w, err := b.Open(ctx)
	if err != nil {
		return nil, err
	}
	content, err := w.StateVersion(ctx, id)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, noVersion(id)
	}
	return content, err
}

// Lock gives the lock an ID only if force-unlock is the way to release it, and the token has permission to
// force-unlock.
func (b remote) Lock(ctx context.Context) (*Lock, error) {
	w, err := b.Open(ctx)
	if err != nil {
		return nil, err
	}
	holder, err := w.Holder(ctx)
	if holder == nil {
		return nil, err
	}
	lock := &Lock{Who: "someone", Reason: holder.Reason, Queues: w.RunsRemotely}
	if run := holder.Run; run != nil {
		lock.Who, lock.Run = "the run "+run.ID, run.ID
		lock.Advice = fmt.Sprintf("The run is %s. Wait for it, or cancel it at %s", run.Stage(), run.Link)
		if run.Confirmable {
			lock.Advice = "The run is waiting for confirmation. Apply it or discard it at " + run.Link
		}
		return lock, nil
	}
	switch {
	case holder.User != "":
		lock.Who = "the user " + holder.User
	case holder.Team != "":
		lock.Who = "the team " + holder.Team
	}
	ask := "The workspace may have been locked on purpose, to prevent runs. Ask " + lock.Who + " first."
	if w.MayForceUnlock {
		lock.ID, lock.Advice = w.String(), ask
	} else {
		lock.Advice = ask + " Only the holder or an admin of the workspace can unlock it, at " + w.Link()
	}
	return lock, nil
}
