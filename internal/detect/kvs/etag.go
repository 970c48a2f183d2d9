package kvs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/fix"
	"tfrepair/internal/lists"
	"tfrepair/internal/service/awsapi"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
)

var etagStale = detect.Rule{
	ID:       "kvs-etag-stale",
	Title:    "Stale etag",
	Severity: detect.Warning,
	Doc: "The etag in the state for a key-value store, or for another CloudFront resource, is not the live etag.\n\n" +
		"An update or a delete sends the stored etag, and fails with PreconditionFailed unless the plan refreshed " +
		"it. The finding is an error if a saved plan (`--plan`) would send a stale etag. Keys store no etag, and the " +
		"rule never compares the data plane's etag with the store's.\n\n" +
		"`refresh` saves the live etag, and writes only to the state. It is safe if only computed attributes " +
		"changed. If a configured attribute changed, the fix shows that change and needs review, " +
		"because the next apply reverts it.",
	Kinds: []fix.Kind{fix.KindRefresh},
	Run:   findStaleETags,
}

// computed lists the attributes that change together with an etag. A store's id
// changes from its name to a UUID when the provider is upgraded.
var computed = []string{
	"etag", "last_modified_time", "id", "status", "live_stage_etag", "in_progress_validation_batches",
}

const planAgain = "Discard the saved plan, and plan again."

// An etagged resource has up to three etags of the control plane: in the state, in the plan and in CloudFront.
type etagged struct {
	change               *tfplan.Change
	label                string
	stored, planned, now awsapi.ControlETag
	gone                 bool
	// edits are the changes made outside Terraform to attributes that are not computed.
	edits []attr.Difference
	// asked is set if now comes from AWS, and not from the plan's refresh.
	asked bool
}

func findStaleETags(ctx context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	stores := map[*tfplan.Change]*store{}
	for _, s := range lists.Where(loadStores(ctx, pass), func(s *store) bool { return !s.isNew }) {
		stores[s.change] = s
	}
	refusals := lists.Where(logged(pass, "PreconditionFailed", "InvalidIfMatchVersion"),
		func(d runlog.Diagnostic) bool { return d.Mentions("CloudFront") })
	var findings []detect.Finding
	for _, change := range pass.Plan.Changes {
		if !strings.HasPrefix(change.Address.Type, "aws_cloudfront_") || change.Address.Data || change.Deposed != "" ||
			change.Action == tfplan.Forget || etagOf(change.Before()) == "" {
			continue
		}
		e := compareETags(pass, change, stores[change])
		if f, ok := e.finding(pass, lists.Where(refusals, e.refused)); ok {
			findings = append(findings, f)
		}
	}
	return findings, ctx.Err()
}

func etagOf(object attr.Value) awsapi.ControlETag {
	return awsapi.ControlETag(object.Get("etag").Text())
}

// compareETags gathers a resource's etags. s is nil unless the resource is a store.
func compareETags(pass *detect.Pass, change *tfplan.Change, s *store) etagged {
	planned := change.Before()
	stored, now := planned, planned
	if drift := pass.Plan.Drifted(change.Address); drift != nil {
		stored = drift.Before()
	}
	e := etagged{change: change, label: change.Address.String(), stored: etagOf(stored), planned: etagOf(planned)}
	// The state may have been written after a saved plan, so its etag is preferred.
	if object := pass.State.Object(cmp.Or(change.MovedFrom, change.Address)); object != nil {
		e.stored = etagOf(object.Attributes())
	}
	if s != nil {
		e.label, e.gone, e.asked = s.String(), errors.Is(s.controlErr, awsapi.ErrNotFound), s.controlErr == nil
	}
	if e.asked {
		now = now.With("etag", attr.String(string(s.control.ETag))).
			With("arn", attr.String(s.control.ARN)).
			With("comment", s.liveComment())
	}
	e.now = etagOf(now)
	if pass.Plan.Stale && !e.asked {
		e.stored = e.now // the plan's refresh is older than the state, and proves nothing about the state
	}
	e.edits = lists.Where(attr.Diff(stored, now), func(d attr.Difference) bool {
		return len(d.Path) == 0 || !slices.Contains(computed, d.Path[0])
	})
	return e
}

func (e etagged) sends() bool {
	return e.change.Action == tfplan.Update || e.change.Action.Destroys()
}

// refused reports whether a logged error is about this resource, and its change
// is still pending. The error of a delete may have only a name or an ID.
func (e etagged) refused(d runlog.Diagnostic) bool {
	quoted := func(attribute string) bool { return d.Mentions("(" + e.change.Before().Get(attribute).Text() + ")") }
	return e.sends() && (d.Concerns(e.change.Address.String()) || d.Address == "" && (quoted("id") || quoted("name")))
}

func (e etagged) finding(pass *detect.Pass, refusals []runlog.Diagnostic) (detect.Finding, bool) {
	addr := e.change.Address
	f := detect.Finding{Severity: detect.Warning, Address: addr, Explains: explaining(refusals)}
	switch {
	case e.gone && pass.Plan.Saved && e.change.Action == tfplan.Update:
		f.Severity, f.Advice = detect.Error, planAgain
		f.Summary = e.label + " was deleted after the plan was made, so apply will fail"
		f.Evidence = []string{"the plan updates the store", "CloudFront has no store of that name"}
		return f, true
	case pass.Plan.Saved && e.sends() && e.planned != e.now:
		f.Severity, f.Advice = detect.Error, planAgain
		f.Summary = fmt.Sprintf(
			"the plan would send a stale etag for %s, so apply will fail with 412 PreconditionFailed", e.label)
		f.Evidence = []string{fmt.Sprintf("the plan would %s it with the etag %s", e.change.Action, e.planned)}
	case len(refusals) > 0 && pass.Plan.Saved && !e.asked:
		f.Severity, f.Advice = detect.Error, planAgain+" tfrepair cannot read the etag of this resource type, so "+
			"this finding relies on the log."
		f.Summary = fmt.Sprintf("the etag of %s was refused, and a saved plan sends the same etag each time", e.label)
	case e.stored != e.now && addr.Type == distributionType && len(e.edits)+len(refusals) == 0:
		// An ordinary apply causes this, and the provider reads the etag again if CloudFront refuses it.
		f.Severity = detect.Info
		f.Summary = fmt.Sprintf("the etag of %s has changed, "+
			"which is normal when one of its functions or policies changes", e.label)
	case e.stored != e.now:
		f.Summary = fmt.Sprintf("%s was changed outside Terraform, so the etag in the state is stale", e.label)
	case len(refusals) > 0:
		// This note has a separate subject, because it remains after a refresh.
		f.Severity, f.Subject, f.Advice = detect.Info, addr.String()+"/log", "Apply again."
		f.Summary = fmt.Sprintf("the etag of %s was stale in the logged run, and this plan has the live etag", e.label)
	default:
		return f, false
	}
	if len(refusals) > 0 {
		f.Evidence = append(f.Evidence, "in the log, CloudFront refused its etag")
	}
	if e.stored != e.now {
		e.offerRefresh(&f)
	}
	return f, true
}

func (e etagged) offerRefresh(f *detect.Finding) {
	addr := e.change.Address
	refresh := fix.Fix{
		Kind: fix.KindRefresh, Risk: fix.Safe, Title: "Save the live etag in the state", Basis: string(e.now),
		Steps: []fix.Step{fix.Refresh{Targets: []addrs.Address{addr}, Computed: computed}},
	}
	f.Evidence = append(f.Evidence, fmt.Sprintf("the state has the etag %s, and CloudFront has %s", e.stored, e.now))
	f.Attributes = []detect.Attribute{{Name: "etag", State: string(e.stored), Live: string(e.now)}}
	for _, edit := range e.edits {
		refresh.Risk, refresh.Title = fix.Review, "Save the live etag and the outside changes in the state"
		f.Evidence = append(f.Evidence, "changed outside Terraform: "+edit.String())
		f.Attributes = append(f.Attributes, detect.Attribute{
			Name: edit.Path.String(), Config: e.change.After().Get(edit.Path...).String(),
			State: edit.Before.String(), Live: edit.After.String(),
		})
		if edit.Path.String() == "arn" {
			f.Title = "Store created again"
			f.Summary = fmt.Sprintf(
				"%s was deleted and created again under its name, and a refresh would silently adopt the new store",
				e.label)
			f.Advice = "Check that the new store is yours. Functions that use the old ARN no longer find their keys."
		}
	}
	if len(e.edits) == 0 {
		f.Evidence = append(f.Evidence, "only computed attributes changed")
	} else if e.change.Action == tfplan.Update {
		refresh.Afterwards = "The next apply puts the configured values back. " +
			"To keep the outside changes, copy them into the configuration."
	}
	f.Fixes, f.Covers = []fix.Fix{refresh}, []addrs.Address{addr}
}
