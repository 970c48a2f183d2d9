package failedrun

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
	"tfrepair/internal/words"
)

var inconsistentCall = regexp.MustCompile(`Call to function "(\w+)" failed: function returned an inconsistent result`)

// A changedFile is a file read whose result differed between the plan and the apply.
type changedFile struct {
	// block contains the expression. If the block is a resource, readers are its instances that are not applied yet.
	block   string
	readers []addrs.Address
	reads   []eval.FileRead
	errs    tfdiags.Diagnostics
}

func findChangedFiles(_ context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	changed := refusedCalls(pass, errs)
	// An engine that does not compare the results of a call sees only the provider's plan change.
	for _, c := range changedPlans(pass, errs) {
		expressions := c.expressions(pass)
		if reads := pass.FileReads(expressions); len(reads) > 0 {
			changed = append(changed, changedFile{c.addr.Block().String(), []addrs.Address{c.addr}, reads, c.errs})
		}
	}
	groups := lists.GroupBy(changed, func(c changedFile) string { return c.block })
	return lists.Map(groups, func(group []changedFile) detect.Finding {
		all := changedFile{block: group[0].block}
		for _, c := range group {
			all.readers = lists.Distinct(append(all.readers, c.readers...))
			all.reads = lists.Distinct(append(all.reads, c.reads...))
			all.errs = lists.Distinct(append(all.errs, c.errs...))
		}
		return all.finding(pass)
	})
}

// refusedCalls finds the calls whose two results the engine itself has compared.
func refusedCalls(pass *detect.Pass, errs tfdiags.Diagnostics) []changedFile {
	var changed []changedFile
	for _, d := range errs {
		match := inconsistentCall.FindStringSubmatch(d.Text())
		if match == nil {
			continue
		}
		expressions, _ := expressionsAt(pass, d.Location)
		for _, x := range expressions {
			c := changedFile{block: x.Block, errs: tfdiags.Diagnostics{d}}
			c.reads = lists.Where(pass.FileReads([]eval.Expression{x}), func(r eval.FileRead) bool {
				return r.Function == match[1]
			})
			for _, change := range pass.Plan.Changes {
				if change.Address.Block().String() == x.Block && isPending(pass, change.Address) {
					c.readers = append(c.readers, change.Address)
				}
			}
			addr, _ := addrs.ParseAddress(x.Block) // a local or a module call is no resource
			applied := len(c.readers) == 0 && pass.Config.Resource(addr) != nil || len(pass.Plan.Active()) == 0
			if len(c.reads) > 0 && (!applied || pass.Plan.Failed()) {
				changed = append(changed, c)
			}
		}
	}
	return changed
}

func (c changedFile) finding(pass *detect.Pass) detect.Finding {
	calls := words.Few(words.Of(c.reads), 3)
	f := detect.Finding{
		Subject: "file-changed:" + c.block, Location: c.reads[0].Location, FromLog: true, Severity: detect.Warning,
		Title: "File changed during the apply", Explains: detect.Explaining(c.errs...),
		Summary: fmt.Sprintf("%s gave different results in the plan and the apply, because the file changed in between",
			calls),
		Evidence: []string{
			fmt.Sprintf("%s takes a value from %s, which is read once for the plan and again for the apply",
				c.block, calls),
		},
	}
	if len(c.readers) == 1 {
		f.Address = c.readers[0]
	}
	if len(c.errs.Mentioning("bug in the provider")) > 0 {
		f.Evidence = append(f.Evidence, "the error blames the provider, which only passed on the new value")
	}
	const prevention = "To prevent this in future, build the file before Terraform runs, or take the value " +
		"from a resource or a data source that depends on the resource that writes the file. " +
		"A depends_on does not delay a function."
	var again []string
	for _, change := range pass.Plan.Changes {
		if writes, pending := c.isWrittenBy(pass, change); writes {
			when := ", and will not run again"
			if pending {
				again, when = append(again, change.Address.String()), ", and is in the plan"
			}
			f.Evidence = append(f.Evidence, change.Address.String()+" may write the file"+when)
		}
	}
	switch {
	case len(again) > 0:
		f.Severity, f.Summary = detect.Error, f.Summary+", and the resource that writes it will run again"
		f.Advice = fmt.Sprintf("The next apply runs %s again, and fails in the same way unless "+
			"the file gets exactly the same bytes. %s", words.Few(again, 3), prevention)
	case pass.Plan.Failed():
		f.Advice = "The plan fails, so it does not show whether the next apply will have this error. " + prevention
	default:
		f.Summary += "; a second apply should pass"
		f.Advice = "Make a new plan and apply again: no resource in the plan is known to write the file. " +
			"If you apply a saved plan, give the apply the same files as the plan. " + prevention
	}
	return f
}

// isWrittenBy reports whether a resource names the file as its output or in a
// provisioner, or has a provisioner that runs before the reader. pending is set if
// the resource writes again in the next apply.
func (c changedFile) isWrittenBy(pass *detect.Pass, change *tfplan.Change) (writes, pending bool) {
	addr := change.Address
	if addr.Data || addr.Block().String() == c.block {
		return false, false
	}
	names := func(text string) bool {
		return slices.ContainsFunc(c.reads, func(r eval.FileRead) bool {
			name := path.Base(strings.Trim(r.Path, `"`))
			return name != "." && strings.Contains(text, name)
		})
	}
	if provider := change.ProviderSource().Type; provider == "local" || provider == "archive" {
		writes = names(change.After().Get("filename").Text()) || names(change.After().Get("output_path").Text())
		return writes, writes && isPending(pass, addr)
	}
	for _, provisioner := range pass.Provisioners(addr) {
		if provisioner.Type == "local-exec" && !provisioner.OnDestroy {
			writes = writes || names(provisioner.Source+provisioner.Settings.Get("command").Text()) ||
				slices.ContainsFunc(c.readers, pass.DependsOn([]addrs.Address{addr}))
		}
	}
	return writes, writes && change.Action.Creates()
}
