package hcpapi

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	tfe "github.com/hashicorp/go-tfe"

	"tfrepair/internal/parallel"
)

// ownMessage marks the runs that tfrepair starts.
const ownMessage = "Speculative plan by tfrepair"

// grace is how long a request that starts or cancels a run may continue after an interruption.
const grace = 4 * time.Second

// A Speculation describes a run that only plans.
type Speculation struct {
	// Archive is the configuration, as Pack gives it.
	Archive                         []byte
	Targets, Replace                []string
	Destroy, RefreshOnly, NoRefresh bool
	// Variables holds values in HCL's syntax, for this run alone.
	Variables map[string]string
}

// Speculate starts a run that nobody can apply. The configuration is marked as
// speculative too, so that no later run uses it as the workspace's current configuration.
func (w *Workspace) Speculate(ctx context.Context, s Speculation) (*Run, error) {
	if !w.MayPlan {
		return nil, fmt.Errorf("the token may not start a plan in %s; ask for the permission to queue plans, "+
			"or diagnose an earlier run with --run latest", w)
	}
	configuration, err := w.upload(ctx, s.Archive)
	if err != nil {
		return nil, w.client.failed("uploading the configuration of "+w.String(), err)
	}
	options := tfe.RunCreateOptions{
		Workspace: &tfe.Workspace{ID: w.ID}, ConfigurationVersion: &tfe.ConfigurationVersion{ID: configuration},
		PlanOnly: new(true), AutoApply: new(false), Message: new(ownMessage),
		IsDestroy: &s.Destroy, RefreshOnly: &s.RefreshOnly, Refresh: new(!s.NoRefresh),
		TargetAddrs: s.Targets, ReplaceAddrs: s.Replace,
	}
	for _, name := range slices.Sorted(maps.Keys(s.Variables)) {
		options.Variables = append(options.Variables, &tfe.RunVariable{Key: name, Value: s.Variables[name]})
	}
	// The answer is waited for even after an interruption: without the ID, the run could not be cancelled.
	ctx, stop := parallel.WithGrace(ctx, grace)
	defer stop()
	started, err := w.client.api.Runs.Create(ctx, options)
	if err != nil {
		return nil, w.client.failed("starting a speculative run in "+w.String(), err)
	}
	return w.runOf(started), nil
}

func (w *Workspace) upload(ctx context.Context, archive []byte) (id string, err error) {
	versions := w.client.api.ConfigurationVersions
	version, err := versions.Create(ctx, w.ID, tfe.ConfigurationVersionCreateOptions{
		Speculative: new(true), AutoQueueRuns: new(false),
	})
	if err != nil {
		return "", err
	}
	if err := versions.UploadTarGzip(ctx, version.UploadURL, bytes.NewReader(archive)); err != nil {
		return "", err
	}
	ctx, stop := context.WithTimeout(ctx, 2*time.Minute)
	defer stop()
	id = version.ID
	err = poll(ctx, func() (_ bool, err error) {
		version, err = versions.Read(ctx, id)
		return err == nil && version.Status != tfe.ConfigurationPending, err
	})
	if err == nil && version.Status != tfe.ConfigurationUploaded {
		err = errors.New(cmp.Or(version.ErrorMessage, "its status is "+string(version.Status)))
	}
	return id, err
}

// Cancel stops a run that Speculate started. It works even if the context has ended.
func (w *Workspace) Cancel(ctx context.Context, id string) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer stop()
	err := w.client.api.Runs.Cancel(ctx, id, tfe.RunCancelOptions{})
	if err != nil {
		if run, _ := w.Run(ctx, id); run != nil && run.planEnded() {
			return nil
		}
	}
	return w.client.failed("cancelling "+id, err)
}
