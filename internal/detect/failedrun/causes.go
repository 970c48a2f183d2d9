// Package failedrun holds the causes of apply-failed that come from how the engine
// works, and so can occur with any provider. Each cause is confirmed against the
// configuration and the plan, so a log of another root gives no finding.
package failedrun

import (
	"path/filepath"
	"strings"

	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// Causes returns the causes, the most specific first.
func Causes() []detect.Cause {
	return []detect.Cause{
		{
			Doc: "**A file changed between the plan and the apply.** A function such as `filemd5` reads the file " +
				"during both. Terraform 1.5 and OpenTofu blame the provider for an inconsistent final plan. This is " +
				"an error if the next apply runs the resource that writes the file again.",
			Find: findChangedFiles,
		},
		{
			Doc: "**The provider changed its plan during the apply,** once it had the values that were not known " +
				"before. This is an error if some of those values are still not known.",
			Find: findChangedPlans,
		},
		{
			Doc: "**An object was missing right after its create.** The object probably exists, and the state lacks " +
				"it. This is an error, because the plan creates the object again. If another rule finds the object, " +
				"the logged error becomes evidence in that rule's finding.",
			Find: findAbsentObjects,
		},
		{
			Doc: "**The import command failed on an expression that a plan accepts.** That command sees only the " +
				"objects in the state, so an index, a `count` or a `for_each` can fail. " +
				"No apply is affected, and import blocks avoid it.",
			Find: findPartialImports,
		},
	}
}

// expressionsAt finds the expressions at a location in a log. The log may give the file's path on another machine.
func expressionsAt(pass *detect.Pass, at addrs.Location) ([]eval.Expression, addrs.Location) {
	if name, err := filepath.Rel(pass.Dir, at.File); err == nil {
		if here := (addrs.Location{File: filepath.ToSlash(name), Line: at.Line}); len(pass.ExpressionsAt(here)) > 0 {
			return pass.ExpressionsAt(here), here
		}
	}
	for at.File != "" {
		if found := pass.ExpressionsAt(at); len(found) > 0 {
			return found, at
		}
		_, at.File, _ = strings.Cut(at.File, "/")
	}
	return nil, addrs.Location{}
}

// isPending reports whether the next apply may have work to do on a declared instance.
func isPending(pass *detect.Pass, addr addrs.Address) bool {
	change := pass.Plan.Change(addr)
	if change == nil {
		return pass.Plan.Failed() && pass.Config.Resource(addr) != nil
	}
	return change.Action.Creates() || change.Action == tfplan.Update
}
