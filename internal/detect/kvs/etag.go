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
	Doc: "The etag that state has for a key-value store, or for another CloudFront resource, is not the live one.\n\n" +
		"An update or a delete sends that etag, and fails with PreconditionFailed unless the plan refreshed it. It " +
		"is an error if a saved plan (`--plan`) would send it. Keys keep no etag, and the data plane's is never " +
		"compared with this one.\n\n" +
		"`refresh` saves the live etag, and writes only to state. It is safe if nothing but computed attributes " +
		"changed. If a configured one did, the change is shown and needs review, because the next apply reverts it.",
	Kinds: []fix.Kind{fix.KindRefresh},
	Run:   findStaleETags,
}

// computed lists the attributes that move along with an etag. A store's id
// changes from its name to a UUID when the provider is upgraded.
var computed = []string{
	"etag", "last_modified_time", "id", "status", "live_stage_etag", "in_progress_validation_batches",
}

const planAgain = "Discard the saved plan, and plan again."

// An etagged resource has up to three etags, all of the control plane.
type etagged struct {
	change               *tfplan.Change
	label                string
	stored, planned, now awsapi.ControlETag
	gone                 bool
	// edits are the outside changes to what is not computed.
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

// compareETags takes the store too, if the resource is one.
func compareETags(pass *detect.Pass, change *tfplan.Change, s *store) etagged {
	planned := change.Before()
	stored, now := planned, planned
	if drift := pass.Plan.Drifted(change.Address); drift != nil {
		stored = drift.Before()
	}
	e := etagged{change: change, label: change.Address.String(), stored: etagOf(stored), planned: etagOf(planned)}
	// A state that was written after a saved plan has the better word.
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
		e.stored = e.now // the plan's refresh is older than the state, and proves nothing about it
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
		f.Evidence = []string{"the plan updates it", "CloudFront has no store of that name"}
		return f, true
	case pass.Plan.Saved && e.sends() && e.planned != e.now:
		f.Severity, f.Advice = detect.Error, planAgain
		f.Summary = fmt.Sprintf(
			"the plan would send a stale etag for %s, so apply will fail with 412 PreconditionFailed", e.label)
		f.Evidence = []string{fmt.Sprintf("the plan would %s it with the etag %s", e.change.Action, e.planned)}
	case len(refusals) > 0 && pass.Plan.Saved && !e.asked:
		f.Severity, f.Advice = detect.Error, planAgain+" tfrepair cannot read this type's etag, so it goes by the log."
		f.Summary = fmt.Sprintf("the etag of %s was refused, and a saved plan sends the same one each time", e.label)
	case e.stored != e.now && addr.Type == distributionType && len(e.edits)+len(refusals) == 0:
		// An ordinary apply leaves this behind, and the provider reads the etag again when it is refused.
		f.Severity = detect.Info
		f.Summary = fmt.Sprintf("the etag of %s has moved, as it does when one of its functions or policies changes",
			e.label)
	case e.stored != e.now:
		f.Summary = fmt.Sprintf("%s was changed outside Terraform, so the etag in state is stale", e.label)
	case len(refusals) > 0:
		// A subject of its own, since this is also what remains after a refresh.
		f.Severity, f.Subject, f.Advice = detect.Info, addr.String()+"/log", "Apply again."
		f.Summary = fmt.Sprintf("the etag of %s was stale in the logged run, and this plan has the live one", e.label)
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
		Kind: fix.KindRefresh, Risk: fix.Safe, Title: "Save the live etag in state", Basis: string(e.now),
		Steps: []fix.Step{fix.Refresh{Targets: []addrs.Address{addr}, Computed: computed}},
	}
	f.Evidence = append(f.Evidence, fmt.Sprintf("state has the etag %s, and CloudFront has %s", e.stored, e.now))
	f.Attributes = []detect.Attribute{{Name: "etag", State: string(e.stored), Live: string(e.now)}}
	for _, edit := range e.edits {
		refresh.Risk, refresh.Title = fix.Review, "Save the live etag in state, with the outside changes"
		f.Evidence = append(f.Evidence, "changed outside Terraform: "+edit.String())
		f.Attributes = append(f.Attributes, detect.Attribute{
			Name: edit.Path.String(), Config: e.change.After().Get(edit.Path...).String(),
			State: edit.Before.String(), Live: edit.After.String(),
		})
		if edit.Path.String() == "arn" {
			f.Title = "Store created again"
			f.Summary = fmt.Sprintf(
				"%s was deleted and created again under its name, and refresh would adopt the new one without a word",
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
