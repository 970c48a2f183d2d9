package failedrun

import (
	"context"
	"fmt"
	"slices"

	"tfrepair/internal/detect"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/words"
)

// findPartialImports gives one finding, because import blocks avoid all its errors. It
// never quotes an import ID, which for some types is the secret itself.
func findPartialImports(_ context.Context, pass *detect.Pass, errs tfdiags.Diagnostics) []detect.Finding {
	var targets []addrs.Address
	for _, text := range pass.Log.Importing() {
		addr, _ := addrs.ParseAddress(text) // a masked address matches no declared resource
		if pass.Config.Resource(addr) != nil && pass.State.Object(addr) == nil {
			targets = append(targets, addr)
		}
	}
	errs = errs.Where(func(d tfdiags.Diagnostic) bool {
		if len(targets) == 0 || !d.Address.IsZero() { // an error with an address comes from a provider
			return false
		}
		expressions, _ := expressionsAt(pass, d.Location)
		return d.Mentions("Invalid index", "cannot be determined until apply") || len(unrecorded(pass, expressions)) > 0
	})
	if len(errs) == 0 {
		return nil
	}
	f := detect.Finding{
		Subject: "import:" + targets[0].String(), Address: targets[0], FromLog: true, Severity: detect.Warning,
		Title: "Import command failed", Explains: detect.Explaining(errs...),
		Summary: fmt.Sprintf("the import of %s failed on an expression that needs objects which the state lacks; "+
			"a plan or an apply does not have this error", words.Few(words.Of(targets), 3)),
		Evidence: []string{"the import command evaluates the whole configuration with only the objects in the state"},
		Advice:   pass.AdviseImport(targets[0].Type, adviseOnImport(pass, targets[0])),
	}
	for _, same := range lists.GroupBy(errs, func(d tfdiags.Diagnostic) addrs.Location { return d.Location }) {
		expressions, at := expressionsAt(pass, same[0].Location)
		if f.Location.IsZero() {
			f.Location = at
		}
		if missing := unrecorded(pass, expressions); len(missing) > 0 {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s, at %s, needs instances that are not in the state yet: %s",
				expressions[0], at, words.Few(missing, detect.MaxListed)))
		}
	}
	return []detect.Finding{f}
}

// unrecorded lists the instances that the expressions refer to and that the plan creates.
func unrecorded(pass *detect.Pass, expressions []eval.Expression) []string {
	blocks := lists.Map(pass.InputsOf(expressions), func(need eval.Need) addrs.Address { return need.From.Block() })
	var missing []string
	for _, change := range pass.Plan.Active() {
		if slices.Contains(blocks, change.Address.Block()) && pass.State.Object(change.Address) == nil {
			missing = append(missing, change.Address.String())
		}
	}
	return missing
}

func adviseOnImport(pass *detect.Pass, target addrs.Address) string {
	const consequences = "Nothing was imported. The same command will fail again, " +
		"and a plain apply would create the object again. "
	if !pass.Engine.HasImportBlocks() {
		return consequences +
			"Until every object is imported, put the expression in try(..., null) or comment it out. " +
			"Terraform 1.5 has import blocks, which need neither."
	}
	return consequences + fmt.Sprintf("Write import blocks, one for each object that exists, and apply them: "+
		"a plan sees every instance.\n\nimport {\n  to = %s\n  id = \"ID\"\n}", target)
}
