package kvs

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/runlog"
	"tfrepair/internal/terraform/tfplan"
)

var writesKeys = regexp.MustCompile(`\b(put-key|delete-key|update-keys)\b`)

// findWrongPlane reports the provisioners that the plan will run and that use the
// wrong etag. Either the provisioner writes keys with the control plane's etag, or
// the log shows that its etag was refused.
func findWrongPlane(_ context.Context, pass *detect.Pass) ([]detect.Finding, error) {
	refusals := lists.Where(logged(pass, saysLostWrite), func(d runlog.Diagnostic) bool {
		return d.Mentions("provisioner error")
	})
	var findings []detect.Finding
	for _, change := range pass.Plan.Changes {
		if !change.Action.Creates() {
			continue
		}
		errs := lists.Where(refusals, func(d runlog.Diagnostic) bool { return d.Concerns(change.Address.String()) })
		if f, ok := wrongPlane(pass, change.Address, errs); ok {
			f.Severity, f.Address = detect.Error, change.Address
			f.Covers, f.Explains = []addrs.Address{change.Address}, explaining(errs)
			if len(errs) > 0 {
				f.Evidence = append(f.Evidence, "the log says: "+saysLostWrite)
			}
			findings = append(findings, f)
		}
	}
	return findings, nil
}

const adviseDataETag = "Use an aws_cloudfrontkeyvaluestore_key resource, or make the command read the etag from `aws " +
	"cloudfront-keyvaluestore describe-key-value-store` just before it writes."

func wrongPlane(pass *detect.Pass, addr addrs.Address, errs []runlog.Diagnostic) (detect.Finding, bool) {
	// Evaluating provisioners is not free, and most roots have no store.
	if len(errs) == 0 && !hasStore(pass) {
		return detect.Finding{}, false
	}
	provisioners := pass.Provisioners(addr)
	for _, p := range provisioners {
		i := slices.IndexFunc(p.Flows, func(f eval.Flow) bool {
			return f.From.Type == storeType && f.Attribute == "etag"
		})
		// A command that asks the data plane for its etag may use the control plane's etag only as a trigger.
		if i >= 0 && (len(errs) > 0 || writesKeys.MatchString(p.Source) && !readsETag.MatchString(p.Source)) {
			return detect.Finding{
				Title:    "Provisioner uses the wrong etag",
				Location: p.Location,
				Summary: "its provisioner writes keys with the store's etag attribute, which the data plane always " +
					"refuses, so no retry helps",
				Evidence: []string{
					fmt.Sprintf("the provisioner is given %s.etag", p.Flows[i].From),
					"that is the control plane's etag; a key write needs the data plane's etag, " +
						"which is never in the state",
				},
				Advice: adviseDataETag,
			}, true
		}
	}
	if len(errs) == 0 || len(provisioners) == 0 {
		return detect.Finding{}, false
	}
	return detect.Finding{
		Title:    "Provisioner's write refused",
		Location: provisioners[0].Location,
		Summary:  "its provisioner wrote keys with an etag that the data plane refused",
		Evidence: []string{"the plan runs the provisioner again"},
		Advice: "If the etag comes from `aws cloudfront describe-key-value-store`, " +
			"it is the control plane's etag and no retry helps. " + adviseDataETag,
	}, true
}

var readsETag = regexp.MustCompile(`cloudfront-keyvaluestore\s+describe-key-value-store`)

func hasStore(pass *detect.Pass) bool {
	type key struct{}
	return detect.Memo(pass, key{}, func() bool {
		return slices.ContainsFunc(pass.Plan.Changes, func(c *tfplan.Change) bool {
			return c.Address.Type == storeType
		})
	})
}
